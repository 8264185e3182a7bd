package browser_test

import (
	"os"
	"testing"
)

func TestDownloadIsMarkedAsFromTheInternet(t *testing.T) {
	r := newRig(t)
	r.attachment("setup", "setup.exe", "MZ")
	r.open(`<a href=setup>Get it</a>`)
	result := r.click("Get it")
	equal(t, "the file", r.saved(result), "MZ")
	zone, err := os.ReadFile(result.Files[0] + ":Zone.Identifier")
	must(t, err)
	equal(t, "its zone", string(zone), "[ZoneTransfer]\r\nZoneId=3\r\n")
}
