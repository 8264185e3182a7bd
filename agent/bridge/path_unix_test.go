//go:build unix

package bridge

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestServerOfAnAppFromTheFinderIsFoundOnTheLoginShellsPath(t *testing.T) {
	home := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	// Like npx, the server needs the PATH itself too.
	write("server", "#!/usr/bin/env interpreter\n")
	write("interpreter", "#!/bin/sh\necho started$ANTHROPIC_API_KEY\n")
	write(".bash_profile", `printf 'Welcome\n/not/this'; case $- in *i*) PATH=$HOME:$PATH;; esac`)
	t.Setenv("HOME", home)
	t.Setenv("SHELL", "/bin/bash")
	t.Setenv("PATH", "/usr/bin:/bin:/usr/sbin:/sbin")
	t.Setenv("ANTHROPIC_API_KEY", "secret")

	if out, err := commandOn(loginPath("darwin", time.Minute), Source{Command: "server"}).Output(); string(out) != "started\n" {
		t.Errorf("the server said %q, %v", out, err)
	}
	if err := commandOn(loginPath("linux", time.Minute), Source{Command: "server"}).Run(); err == nil {
		t.Error("the shell was asked on Linux")
	}
	write(".bash_profile", "sleep 600")
	if path := loginPath("darwin", 50*time.Millisecond); path != "" {
		t.Errorf("a shell that hangs gave %q", path)
	}
	write(".bash_profile", "")
	t.Setenv("PATH", "/opt/homebrew/bin:/usr/bin")
	if path := loginPath("darwin", time.Minute); path != "" {
		t.Errorf("a terminal's PATH was replaced by %q", path)
	}
}
