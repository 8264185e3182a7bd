package run

import (
	"strings"
	"testing"
)

func TestAddressStressesTheRealHost(t *testing.T) {
	for address, want := range map[string]string{
		"https://shop.example.com/checkout?x=1":                     "https://|shop.example.com|/checkout?x=1",
		"https://bank.example@other.test/":                          "https://|other.test|",
		"https://bank.example." + strings.Repeat("a", 60) + ".test": "https://|…" + strings.Repeat("a", 38) + ".test|",
		"about:blank": "||about:blank",
	} {
		if before, host, after := splitAddress(address); before+"|"+host+"|"+after != want {
			t.Errorf("%s is shown as %s|%s|%s, want %s", address, before, host, after, want)
		}
	}
}
