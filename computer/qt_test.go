package computer_test

import (
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"chaperone/computer"
	"chaperone/computer/screen"
	"chaperone/internal/testkit/xtest"
)

func featherPadRig(t *testing.T, named bool) (r *rig, path string) {
	d, path := xtest.Start(t, 800, 600), filepath.Join(t.TempDir(), "notes.txt")
	if named {
		d.Accessibility()
	}
	d.Place(d.FeatherPad(path), image.Rect(10, 30, 710, 530))
	return openHost(t, d, computer.Options{}), path
}

func TestLongTextArrivesInAQtApplication(t *testing.T) {
	t.Parallel()
	r, path := featherPadRig(t, false)
	want := strings.Repeat("Twenty-five characters ü ", 10) + "日本語\n"
	r.do("type", text(want))
	r.save(path, want)
}

func TestItemOfAQtMenuIsChosenAfterApprovingClosedIt(t *testing.T) {
	t.Parallel()
	r, path := featherPadRig(t, true)
	r.do("type", text("figures\n"))
	r.menuItem("File").approve()
	save := r.menuItem("Save")
	r.closeMenus()
	equal(t, "restores", save.approve(), 1)
	xtest.Eventually(t, "the saved file", func() bool {
		saved, _ := os.ReadFile(path)
		return string(saved) == "figures\n"
	})

	r.menuItem("Options").approve()
	r.menuItem("Encoding").approve()
	nested := r.menuItem("Windows Arabic (CP1256)")
	r.closeMenus()
	equal(t, "restores of a submenu", nested.approve(), 1)
	xtest.Eventually(t, "the status bar to show the encoding", func() bool {
		texts, _ := r.eyes().TextsIn(t.Context(), r.stack().At(image.Pt(100, 400)))
		return !r.MenuOpen() && slices.ContainsFunc(texts, func(text screen.Text) bool { return strings.Contains(text.Name, "CP1256") })
	})
}
