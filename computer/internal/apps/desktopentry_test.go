//go:build !windows && !darwin

package apps

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/adrg/xdg"
)

func TestInstalledApplicationsAreListedWithTerminalsMarkedAndNoChaperone(t *testing.T) {
	user, system := t.TempDir(), t.TempDir()
	t.Setenv("XDG_DATA_HOME", user)
	t.Setenv("XDG_DATA_DIRS", system)
	xdg.Reload()
	write := func(dir, name, lines string) {
		folder := filepath.Join(dir, "applications")
		entry := "[Desktop Entry]\nType=Application\nName=" + name + "\nExec=sh %F\n" + lines
		if err := os.MkdirAll(folder, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name+".desktop"), []byte(entry), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for name, lines := range map[string]string{
		"Writer": "[Desktop Action new]\nName=New\nExec=false", "calculator": "", "Removed": "", "Chaperone": "",
		"Console": "Categories=System;TerminalEmulator;", "Vim": "Terminal=true",
		"Helper": "NoDisplay=true", "Missing": "TryExec=/nowhere/missing",
	} {
		write(system, name, lines)
	}
	write(user, "Removed", "Hidden=true")
	var got []string
	for _, a := range Installed() {
		got = append(got, fmt.Sprint(a.Name, a.Args, a.Shell))
	}
	if !slices.Equal(got, []string{"calculator[sh] false", "Console[sh] true", "Writer[sh] false"}) {
		t.Errorf("got %s", got)
	}
}

func TestExecLineIsSplitWithoutItsFieldCodes(t *testing.T) {
	for line, want := range map[string][]string{
		`mousepad %U`:                    {"mousepad"},
		`"/opt/my app/run"  --zoom=50%%`: {"/opt/my app/run", "--zoom=50%"},
		`sh -c "echo \"\$1\"" ""`:        {"sh", "-c", `echo "$1"`, ""},
		`sh -c 'a "b"; c'`:               {"sh", "-c", `a "b"; c`},
		`run "open`:                      nil,
	} {
		if got := splitExec(line); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
