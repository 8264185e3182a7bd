package browser_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/browser/guard"
)

func TestPageStartsNoOtherProgram(t *testing.T) {
	programs := t.TempDir()
	started := filepath.Join(programs, "started")
	for _, name := range []string{"xdg-email", "xdg-open"} {
		must(t, os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\necho \"$@\" >>"+started+"\n"), 0o700))
	}
	t.Setenv("PATH", programs+":"+os.Getenv("PATH"))
	r := ownRig(t, options(guard.Rules{}))
	r.handle("hop", func(w http.ResponseWriter, req *http.Request) {
		http.Redirect(w, req, "mailto:c@d.test", http.StatusFound)
	})
	r.open(`<a href="mailto:a@b.test">Mail</a> <a href="tel:123">Call</a> <button onclick="tell('alive')">Ping</button> <a href=hop>Hop</a>`)
	r.has(r.click("Mail").Text, "another program")
	r.has(r.click("Call").Text, "another program")
	r.click("Ping")
	r.wantHeard("alive")
	if text := r.click("Hop").Text; strings.Contains(text, "Nothing visibly changed") {
		t.Errorf("the redirect was not stopped:\n%s", text)
	}
	must(t, r.set.Close())
	if addresses, err := os.ReadFile(started); err == nil {
		t.Errorf("a program was started for %s", addresses)
	}
}
