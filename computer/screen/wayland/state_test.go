package wayland

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/godbus/dbus/v5"

	"chaperone/computer/screen"
)

// desk has two monitors, the right one at twice the scale, and these windows from the top down.
func desk(t *testing.T, windows string, hidden ...string) *view {
	t.Helper()
	var s state
	if err := json.Unmarshal(fmt.Appendf(nil, `{"monitors": [{"area": [0, 0, 800, 600], "zoom": 1, "scale": 1},
		{"area": [800, 0, 500, 400], "zoom": 2, "scale": 2}], "windows": [%s]}`, windows), &s); err != nil {
		t.Fatal(err)
	}
	r := rules{hidden: new(screen.HiddenApps)}
	r.hidden.Hide(hidden)
	v, ok := viewOf(s, image.Pt(800, 0), r)
	if _, gone := viewOf(s, image.Pt(0, 600), r); !ok || gone {
		t.Fatal("the monitor is not known by its corner")
	}
	return v
}

const vault = `{"id": 9, "pid": 90, "classes": ["org.keepassxc.KeePassXC"], "title": "Bank", "frame": [810, 10, 100, 100], "shown": %v}`

func TestPlacesCountInPixelsFromTheSharedMonitorsCorner(t *testing.T) {
	v := desk(t, `{"id": 1, "pid": 10, "classes": ["org.gnome.TextEditor"], "frame": [810.5, 20, 100, 50], "surface": [800, 10, 120, 70], "shown": true}`)
	w := v.stack[0]
	if v.area() != image.Rect(0, 0, 1000, 800) || w.Area != image.Rect(21, 40, 221, 140) || w.Content != w.Area || w.App != "TextEditor" || !w.Editor {
		t.Errorf("on %v there is %+v", v.area(), w)
	}
	if back := v.monitor.units(w.Area); back != (box{810.5, 20, 100, 50}) {
		t.Errorf("in the desktop's units it is at %v", back)
	}
}

func TestAllThatCouldShowAPrivateApplicationIsPrivate(t *testing.T) {
	others := `{"id": 1, "pid": 90, "kind": "menu", "shown": true},
		{"id": 2, "pid": 20, "classes": ["xdg-desktop-portal-gnome"], "title": "Open", "parent": 9, "shown": true},
		{"id": 3, "pid": 30, "kind": "previews", "shown": true}, {"id": 4, "pid": 30, "kind": "notice", "shown": true},
		{"id": 5, "pid": 30, "kind": "bar", "shown": true}, {"id": 6, "pid": -1, "parent": 6, "shown": true}, `
	for _, shown := range []bool{true, false} {
		v := desk(t, others+fmt.Sprintf(vault, shown), "KeePassXC")
		if !slices.Equal(v.allowed(), []uint64{5, 6}) || slices.ContainsFunc(v.all, func(w screen.Window) bool { return w.Private && w.App+w.Title != "" }) {
			t.Errorf("the windows are %+v", v.all)
		}
	}
	if v := desk(t, others+fmt.Sprintf(vault, true)); len(v.allowed()) != len(v.all) {
		t.Errorf("with nothing hidden the windows are %+v", v.all)
	}
}

func TestKeysAndClicksKeepAwayFromChaperonesWindows(t *testing.T) {
	v := desk(t, fmt.Sprintf(`{"id": 1, "pid": %d, "classes": ["Chaperone"], "frame": [800, 0, 10, 10], "shown": true},
		{"id": 2, "pid": 1, "classes": ["Chaperone"], "frame": [810, 0, 10, 10], "shown": true},
		{"id": 3, "pid": 30, "kind": "still", "frame": [820, 0, 10, 10], "shown": true},
		{"id": 4, "pid": 40, "frame": [800, 0, 99, 99], "shown": true}, {"id": 5, "pid": 50}`, os.Getpid()))
	v.Focus, v.Recent = 1, []uint64{1, 2, 5, 4}
	for x := 5; x < 60; x += 20 {
		if err := v.refusalAt(image.Pt(x, 5), nil); !errors.Is(err, screen.ErrGuarded) {
			t.Errorf("at %d: %v", x, err)
		}
	}
	if meant := v.application(); meant.ID != 4 || v.refusalAt(image.Pt(70, 5), &meant) != nil || v.refusalAt(image.Pt(300, 5), &meant) == nil {
		t.Errorf("keys are meant for %+v", meant)
	}
	if v.Focus = 0; v.application().ID != 4 {
		t.Errorf("with no focus, keys are meant for %+v", v.application())
	}
}

func TestWindowsOfTheProgramThatStartedChaperoneAreGuarded(t *testing.T) {
	s := state{Monitors: []monitor{{Zoom: 1}}, Windows: []window{
		{ID: 1, PID: os.Getppid(), Kind: kindMenu},
		{ID: 2, PID: os.Getppid(), Kind: kindNormal, Title: "~"},
		{ID: 3, PID: -1, Kind: kindPreviews},
		{ID: 4, PID: -1, Kind: kindNormal, Title: "Letter"},
	}}
	if v, _ := viewOf(s, image.Point{}, rules{new(screen.HiddenApps), findTerminal(s.Windows)}); !slices.Equal(v.allowed(), []uint64{4}) {
		t.Errorf("the windows are %+v", v.all)
	}
}

func TestHiddenWindowIsBlackButForWhatLiesAboveIt(t *testing.T) {
	v := desk(t, `{"id": 1, "pid": 10, "frame": [800, 0, 30, 30], "shown": true}, `+fmt.Sprintf(vault, true), "keepassxc")
	picture := image.NewRGBA(v.area())
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	blacken(picture, v.stack, func(w screen.Window) bool { return w.Private }, func(w screen.Window) bool { return !w.Private })
	for p, black := range map[image.Point]bool{{30, 30}: false, {60, 30}: true, {219, 219}: true, {220, 219}: false} {
		if got := picture.RGBAAt(p.X, p.Y); (got == color.RGBA{A: 0xff}) != black {
			t.Errorf("at %v there is %v", p, got)
		}
	}
	if v.hiddenAreStill() {
		t.Error("a window that has only just moved counts as still")
	}
}

func TestExtensionIsInstalledInTheFormThatTheShellLoads(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "extension")
	for _, c := range []struct {
		version int
		entry   string
	}{{43, "extension43.js"}, {48, "extension.js"}} {
		if err := InstallExtension(folder, c.version); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(filepath.Join(folder, "extension.js"))
		want, err := os.ReadFile("../../../assets/desktops/gnome/" + c.entry)
		m := readMetadata(os.DirFS(folder), "metadata.json")
		if err != nil || !slices.Equal(got, want) || !slices.Contains(m.Shells, fmt.Sprint(c.version)) || m.Version != builtIn().Version {
			t.Errorf("for GNOME %d it is %+v (%v)", c.version, m, err)
		}
	}
}

func TestPermitIsOfferedOnceAndOnlyIfItIsWhole(t *testing.T) {
	const token = "0b9f3a52-7c1e-4d6a-9f00-5e2d8c7b1a43"
	p := &portal{permitFile: filepath.Join(t.TempDir(), "new", "permit")}
	for _, kept := range []string{token, "\x00" + token} {
		p.keepPermit(options{"restore_token": dbus.MakeVariant(kept)})
		if first, second := p.deviceOptions()["restore_token"], p.deviceOptions()["restore_token"]; (first.Value() == kept) != (kept == token) || second.Value() != nil {
			t.Errorf("%q is offered as %v, and then as %v", kept, first, second)
		}
	}
}
