package ui

import (
	"runtime"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"chaperone/agent/tool"
	"chaperone/internal/app"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/selftest"
)

func TestFirstRunOnAnUntriedSystemWaitsForAnAnswerToTheOffer(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the test chooses a Wayland desktop")
	}
	t.Setenv("CHAPERONE_HOME", t.TempDir())
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
	t.Setenv("XDG_SESSION_TYPE", "wayland")
	t.Setenv("XDG_CURRENT_DESKTOP", "Hyprland")
	a, posted := test.NewTempApp(t), make(chan func(), 4)
	a.Settings().SetTheme(kit.Theme{Zoom: 1})
	w := &mainWindow{Window: kit.Window{Main: a.NewWindow(""), Context: t.Context(), Do: func(f func()) { posted <- f }}}
	w.Main.Resize(fyne.NewSize(1200, 740))
	var started, cancelled int
	w.selfTest = selftest.Screen{Window: &w.Window, App: &app.App{}, Back: func(error) { cancelled++ }}
	start := func(opts app.Options) { w.offerSelfTest(opts, func() { started++ }) }
	answer := func(label string) {
		(<-posted)()
		for _, o := range test.LaidOutObjects(w.Main.Content()) {
			if button, ok := o.(*kit.Button); ok && button.Label == label {
				test.Tap(button)
				return
			}
		}
		t.Fatalf("there is no button %q", label)
	}
	want := func(when string, starts int) {
		if started != starts {
			t.Fatalf("%s, %d runs have started", when, started)
		}
	}

	start(app.Options{Browser: true})
	want("in a browser", 1)
	onHost := app.Options{Desktop: tool.Host}
	start(onHost)
	answer("Cancel")
	if want("after Cancel", 1); cancelled != 1 {
		t.Fatal("Cancel did not lead back")
	}
	start(onHost)
	answer("Go on without it")
	(<-posted)()
	want("after going on", 2)
	start(onHost)
	want("the next time", 3)
}
