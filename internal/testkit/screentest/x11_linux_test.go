package screentest_test

import (
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/computer/screen/xconn"
	"chaperone/internal/testkit/screentest"
	"chaperone/internal/testkit/xtest"
)

func TestX11DriverConforms(t *testing.T) {
	desktop := xtest.Start(t, 800, 600)
	desktop.Accessibility()
	desktop.Run("sh", "-c", "echo 'Xft.dpi: 120' | xrdb -nocpp -merge")
	screentest.Run(t, x11Fixture(t, desktop, 1.25))
}

func x11Fixture(t *testing.T, desktop *xtest.Desktop, scale float64) screentest.Fixture {
	t.Setenv("DISPLAY", desktop.Display)
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("XDG_SESSION_TYPE", "x11")
	// What a case opens ends with that case.
	on := func(t *testing.T) *xtest.Desktop { return xtest.Attach(t, desktop.Env()) }

	return screentest.Fixture{
		Open: func(t *testing.T) screen.Driver {
			driver, err := native.Open(screen.Options{})
			if err != nil {
				t.Fatal(err)
			}
			return driver
		},
		Monitors: []image.Rectangle{image.Rect(0, 0, 800, 600)},
		Scale:    scale,
		Show:     func(t *testing.T, spec screentest.Spec) screentest.Target { return showProbe(on(t), spec) },
		Form: func(t *testing.T, title string) map[string]image.Point {
			form := on(t).Form(title, "Name", "Password")
			return map[string]image.Point{"Name": form.At("Name"), "Password": form.At("Password"), "Back": form.At("Back"), "Pay": form.At("Pay")}
		},
		Copy: func(t *testing.T, text string) { on(t).Form(text, "Name").Copy("CLIPBOARD", text) },
		Hold: func(t *testing.T, chord string) func() { return on(t).User().Hold(chord) },
		Held: func(*testing.T) []string { return desktop.Held() },
	}
}

func showProbe(d *xtest.Desktop, spec screentest.Spec) screentest.Target {
	opts := xtest.ProbeOptions{Title: spec.Title, Area: spec.Area, Colour: spec.Colour}
	if spec.Owner != screen.Application {
		opts.Class = screen.Class
	}
	if spec.Owner == screen.Own {
		opts.PID = os.Getpid()
	}
	probe := d.Probe(opts)
	return screentest.Target{Area: probe.Area, App: "Probe", Events: func() (events []screentest.Event) {
		for _, e := range probe.Events() {
			events = append(events, screentest.Event{
				Kind: screentest.Kind(e.Kind), At: e.At, Button: screen.Button(e.Button), Key: keyName(e), Text: e.Text, Modifiers: e.Modifiers,
			})
		}
		return events
	}}
}

func keyName(e xtest.Event) string {
	for _, name := range []string{"ctrl", "alt", "shift", "super", "enter", "left", "f5", "f9"} {
		if slices.Contains(xconn.Keysyms(name), e.Keysym) {
			return name
		}
	}
	if letter := e.Keysym | 0x20; letter >= 'a' && letter <= 'z' {
		return strings.ToLower(string(rune(letter)))
	}
	return ""
}
