//go:build gnome

package screentest_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/gnometest"
	"chaperone/internal/testkit/screentest"
)

func TestWaylandDriverConforms(t *testing.T) {
	for _, scale := range []int{1, 2} {
		t.Run(fmt.Sprint("scale ", scale), func(t *testing.T) { screentest.Run(t, gnome(t, scale)) })
	}
}

func gnome(t *testing.T, scale int) screentest.Fixture {
	desktop := gnometest.Start(t, scale)
	for _, entry := range desktop.Env() {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	const (
		unplaced  = "Wayland does not tell where a window is"
		shielded  = "Chaperone's windows leave the screen instead, which internal/e2e tests"
		unwatched = "Wayland keeps the user's input to itself"
	)
	return screentest.Fixture{
		Open:     func(t *testing.T) screen.Driver { return openShared(t, desktop.For(t)) },
		Monitors: []image.Rectangle{{Max: gnometest.Size.Mul(scale)}},
		Scale:    float64(scale),
		Show: func(t *testing.T, spec screentest.Spec) screentest.Target {
			probe := desktop.For(t).Probe(spec.Title, spec.Area, spec.Colour)
			return screentest.Target{Area: probe.Area, App: "Probe", Events: func() []screentest.Event { return probe.Events() }}
		},
		Held: func(t *testing.T) []string {
			if mask := desktop.For(t).Modifiers(); mask != "0" {
				return []string{"mask " + mask}
			}
			return nil
		},
		Skip: map[string]string{
			"WindowUnderPoint": unplaced, "CoveredClick": unplaced, "ElementNames": unplaced, "Outline": unplaced, "Activate": unplaced, "Marks": unplaced,
			"FocusReturn": shielded, "OwnWindow": shielded, "OwnWindowLeftOut": shielded,
			"GuardedWindow": "another Chaperone's window stops all looking and input instead, which internal/e2e tests",
			"GlobalKeys":    unwatched, "UserWatch": unwatched, "WaitsForUser": unwatched,
			"Clipboard":    "only the window with the focus may read it",
			"ForwardInput": "only the separate desktop gets forwarded input",
		},
	}
}

// openShared returns a driver that has taken the screen.
func openShared(t *testing.T, desktop *gnometest.Desktop) screen.Driver {
	driver, err := native.Open(screen.Options{})
	if err != nil {
		t.Fatal(err)
	}
	taken := make(chan error, 1)
	go func() {
		_, err := driver.(screen.Taker).Take(t.Context())
		taken <- err
	}()
	desktop.Share(true)
	if err := <-taken; err != nil {
		t.Fatal(err)
	}
	return driver
}
