//go:build gnome

package screentest_test

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/screentest"
	"chaperone/internal/testkit/waylandtest"
)

func TestWaylandDriverConformsOnGNOME(t *testing.T) {
	for _, scale := range []float64{1, 1.5, 2} {
		t.Run(fmt.Sprint("scale ", scale), func(t *testing.T) { screentest.Run(t, gnome(t, waylandtest.Options{Scale: scale})) })
	}
}

func TestWaylandDriverConformsWithNoHelper(t *testing.T) {
	const (
		unplaced  = "Wayland does not tell where a window is"
		shielded  = "Chaperone's windows leave the screen instead, which internal/e2e tests"
		unwatched = "Wayland keeps the user's input to itself"
	)
	for _, scale := range []float64{1, 1.5} {
		t.Run(fmt.Sprint("scale ", scale), func(t *testing.T) {
			f := gnome(t, waylandtest.Options{Scale: scale, NoHelper: true})
			maps.Copy(f.Skip, map[string]string{
				"WindowUnderPoint": unplaced, "CoveredClick": unplaced, "ElementNames": unplaced, "Outline": unplaced, "Activate": unplaced, "Marks": unplaced,
				"FocusReturn": shielded, "OwnWindow": shielded, "OwnWindowLeftOut": shielded,
				"GuardedWindow": "another Chaperone's window stops all looking and input instead, which internal/e2e tests",
				"GlobalKeys":    unwatched, "UserWatch": unwatched, "WaitsForUser": unwatched,
			})
			if waylandtest.GNOMEVersion(t) < 45 {
				f.Skip["Clipboard"] = "there is no portal for it"
			}
			screentest.Run(t, f)
		})
	}
}

func TestWaylandDriverConformsOnKWin(t *testing.T) {
	for _, scale := range []float64{1, 1.5, 2} {
		t.Run(fmt.Sprint("scale ", scale), func(t *testing.T) {
			desktop := waylandtest.StartKWin(t, scale)
			f := onWayland(t, desktop.Env(), func(t *testing.T) waylandtest.Desktop { return desktop.For(t) })
			f.Monitors, f.Scale = []image.Rectangle{desktop.Monitor()}, scale
			f.Open = func(t *testing.T) screen.Driver { return openShared(t, "", func() {}) }
			maps.Copy(f.Skip, map[string]string{
				"OwnWindowLeftOut": "a script cannot change what KWin draws, so our window is black",
				"Marks":            "they would be in the pictures",
				"Clipboard":        "KDE has the portal for it from 6.4",
				"UserWatch":        "a script hears only of the pointer, which internal/e2e tests",
			})
			screentest.Run(t, f)
		})
	}
}

func onWayland(t *testing.T, env []string, desktop func(*testing.T) waylandtest.Desktop) screentest.Fixture {
	t.Setenv("DISPLAY", "")
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return screentest.Fixture{
		Show: func(t *testing.T, spec screentest.Spec) screentest.Target {
			probe := waylandtest.OpenProbe(desktop(t), spec)
			return screentest.Target{Area: probe.Area, App: "Probe", Events: func() []screentest.Event { return probe.Events() }}
		},
		Form: func(t *testing.T, title string) map[string]image.Point {
			return waylandtest.OpenForm(desktop(t), title, "")
		},
		Copy: func(t *testing.T, text string) { waylandtest.OpenForm(desktop(t), text, text) },
		Hold: func(t *testing.T, chord string) func() { return desktop(t).Hold(chord) },
		Skip: map[string]string{"ForwardInput": "only the separate desktop gets forwarded input"},
	}
}

func gnome(t *testing.T, opts waylandtest.Options) screentest.Fixture {
	desktop, permit := waylandtest.StartGNOME(t, opts), filepath.Join(t.TempDir(), "permit")
	f := onWayland(t, desktop.Env(), func(t *testing.T) waylandtest.Desktop { return desktop.For(t) })
	f.Monitors, f.Scale = []image.Rectangle{desktop.Monitor()}, opts.Scale
	f.Open = func(t *testing.T) screen.Driver {
		_, unknown := os.Stat(permit)
		return openShared(t, permit, func() {
			if unknown != nil { // A desktop that has given a permit must not ask again.
				desktop.For(t).Share(true)
			}
		})
	}
	f.Held = func(t *testing.T) []string {
		if mask := desktop.For(t).Modifiers(); mask != "0" {
			return []string{"mask " + mask}
		}
		return nil
	}
	return f
}

// openShared returns a driver that has taken the screen.
func openShared(t *testing.T, permit string, answer func()) screen.Driver {
	driver, err := native.Open(screen.Options{PermitFile: permit})
	if err != nil {
		t.Fatal(err)
	}
	taken := make(chan error, 1)
	go func() {
		_, err := driver.(screen.Taker).Take(t.Context())
		taken <- err
	}()
	answer()
	if err := <-taken; err != nil {
		t.Fatal(errors.Join(err, driver.Close()))
	}
	return driver
}
