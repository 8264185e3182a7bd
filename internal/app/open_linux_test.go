package app

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"chaperone/computer/screen"
)

func TestOpenedProgramGetsTheAddressAndNoKey(t *testing.T) {
	dir := t.TempDir()
	opener := filepath.Join(dir, "xdg-open")
	if err := os.WriteFile(opener, []byte("#!/bin/sh\necho \"$1 [$ANTHROPIC_API_KEY]\" >\"$0.log\""), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir)
	t.Setenv("ANTHROPIC_API_KEY", "canary")
	if err := OpenFile("/a b"); err != nil {
		t.Fatal(err)
	}
	var got []byte
	screen.Poll(t.Context(), 30*time.Second, func() bool {
		got, _ = os.ReadFile(opener + ".log")
		return len(got) > 0
	})
	if string(got) != "file:///a%20b []\n" {
		t.Errorf("it got %q", got)
	}
}
