//go:build gnome

package screentest_test

import (
	"fmt"
	"image"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/gnometest"
	"chaperone/internal/testkit/screentest"
)

func TestWaylandDriverConformsOnGNOME(t *testing.T) {
	for _, scale := range []float64{1, 1.5, 2} {
		t.Run(fmt.Sprint("scale ", scale), func(t *testing.T) { screentest.Run(t, gnome(t, gnometest.Options{Scale: scale})) })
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
			f := gnome(t, gnometest.Options{Scale: scale, NoHelper: true})
			maps.Copy(f.Skip, map[string]string{
				"WindowUnderPoint": unplaced, "CoveredClick": unplaced, "ElementNames": unplaced, "Outline": unplaced, "Activate": unplaced, "Marks": unplaced,
				"FocusReturn": shielded, "OwnWindow": shielded, "OwnWindowLeftOut": shielded,
				"GuardedWindow": "another Chaperone's window stops all looking and input instead, which internal/e2e tests",
				"GlobalKeys":    unwatched, "UserWatch": unwatched, "WaitsForUser": unwatched,
				"Clipboard": "only the window with the focus may read it",
			})
			screentest.Run(t, f)
		})
	}
}

func gnome(t *testing.T, opts gnometest.Options) screentest.Fixture {
	desktop := gnometest.Start(t, opts)
	for _, entry := range desktop.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	permit := filepath.Join(t.TempDir(), "permit")
	return screentest.Fixture{
		Open:     func(t *testing.T) screen.Driver { return openShared(t, desktop.For(t), permit) },
		Monitors: []image.Rectangle{desktop.Monitor()},
		Scale:    opts.Scale,
		Show: func(t *testing.T, spec screentest.Spec) screentest.Target {
			probe := desktop.For(t).Probe(spec)
			return screentest.Target{Area: probe.Area, App: "Probe", Events: func() []screentest.Event { return probe.Events() }}
		},
		Form: func(t *testing.T, title string) map[string]image.Point { return desktop.For(t).Form(title, "") },
		Copy: func(t *testing.T, text string) { desktop.For(t).Form(text, text) },
		Hold: func(t *testing.T, chord string) func() { return desktop.For(t).Hold(chord) },
		Held: func(t *testing.T) []string {
			if mask := desktop.For(t).Modifiers(); mask != "0" {
				return []string{"mask " + mask}
			}
			return nil
		},
		Skip: map[string]string{"ForwardInput": "only the separate desktop gets forwarded input"},
	}
}

// openShared returns a driver that has taken the screen. A desktop that has given a permit must not ask again.
func openShared(t *testing.T, desktop *gnometest.Desktop, permit string) screen.Driver {
	_, unknown := os.Stat(permit)
	driver, err := native.Open(screen.Options{PermitFile: permit})
	if err != nil {
		t.Fatal(err)
	}
	taken := make(chan error, 1)
	go func() {
		_, err := driver.(screen.Taker).Take(t.Context())
		taken <- err
	}()
	if unknown != nil {
		desktop.Share(true)
	}
	if err := <-taken; err != nil {
		t.Fatal(err)
	}
	return driver
}
