//go:build unix

package apps

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestMacOffersItsApplicationsButNotTheirHelpersNorChaperone(t *testing.T) {
	root := t.TempDir()
	for _, bundle := range []string{
		"Finder.app", "all/Notes.app", "all/Notes.app/Helper.app", "all/Utilities/Terminal.app", "all/Chaperone.app", "mine/Notes.app", "elsewhere/Safari.app",
	} {
		contents := filepath.Join(root, bundle, "Contents")
		if err := os.MkdirAll(contents, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(contents, "Info.plist"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"all/Safari.app": "../elsewhere/Safari.app", "all/Gone.app": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(root, link)); err != nil {
			t.Fatal(err)
		}
	}
	apps := bundlesAt(root+"/Finder.app", root+"/all", root+"/mine", root+"/none")
	var got []string
	for _, a := range apps {
		got = append(got, fmt.Sprint(a.Name, " ", a.Shell))
	}
	if want := []string{"Finder false", "Notes false", "Safari false", "Terminal true"}; !slices.Equal(got, want) {
		t.Fatalf("got %q", got)
	}
	if args := Named(apps, "notes")[0].Command().Args; !slices.Equal(args, []string{"/usr/bin/open", "-a", root + "/all/Notes.app"}) {
		t.Errorf("Notes is started by %q", args)
	}
	if name := NameFor(apps, "Safari"); name != "Safari" {
		t.Errorf("its windows belong to %q", name)
	}
}
