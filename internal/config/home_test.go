package config

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/adrg/xdg"
)

func TestChaperoneHomeHoldsEverythingAndIsNotCreated(t *testing.T) {
	root := filepath.Join(t.TempDir(), "home")
	t.Setenv("CHAPERONE_HOME", root)
	in := func(name string) string { return filepath.Join(root, name) }
	want := Home{Config: in("config.yaml"), Runs: in("runs"), Browser: in("browser"), Files: in("files")}
	want.Grants, want.Secrets, want.Desktop, want.Tasks = in("grants.json"), in("secrets.json"), in("desktop"), in("tasks")
	want.SelfTest, want.Permit = in("self-test.json"), in("screen-permit")
	if got, err := FindHome(); got != want || err != nil {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
	if _, err := os.Stat(root); err == nil {
		t.Error("the folder was created")
	}
}

func TestEachSystemUsesItsUsualFolders(t *testing.T) {
	user := t.TempDir()
	in := func(name string) string { return filepath.Join(user, name) }
	t.Setenv("XDG_CONFIG_HOME", user)
	t.Setenv("XDG_DATA_HOME", "relative/and/so/ignored")
	t.Setenv("AppData", in("Roaming"))
	t.Setenv("LocalAppData", in("Local"))
	if err := os.WriteFile(in("user-dirs.dirs"), []byte(`XDG_DOWNLOAD_DIR="$HOME/Téléchargements"`), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", user)
	xdg.Reload()
	const support = "Library/Application Support/Chaperone"
	for system, want := range map[string][3]string{
		"linux":   {"chaperone/config.yaml", ".local/share/chaperone/runs", "Téléchargements/Chaperone"},
		"darwin":  {support + "/config.yaml", support + "/runs", "Downloads/Chaperone"},
		"windows": {"Roaming/Chaperone/config.yaml", "Local/Chaperone/runs", "Downloads/Chaperone"},
	} {
		if got := systemHome(system, user); got.Config != in(want[0]) || got.Runs != in(want[1]) || got.Files != in(want[2]) {
			t.Errorf("%s: got %+v, want %q", system, got, want)
		}
	}
}
