package native_test

import (
	"image"
	"os"
	"testing"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/xtest"
)

func openPanel(t *testing.T, d *xtest.Desktop) (native.Panel, *xtest.Probe) {
	window := d.Probe(xtest.ProbeOptions{Title: "Panel", Class: screen.Class, PID: os.Getpid(), Area: image.Rect(500, 200, 700, 500)})
	panel, err := native.NewPanel(uintptr(window.ID))
	must(t, err)
	t.Cleanup(panel.Close)
	return panel, window
}

func TestPanelTakesClicksButTheFocusOnlyWhenItAsks(t *testing.T) {
	d := startDesktop(t)
	app := d.Probe(xtest.ProbeOptions{Area: image.Rect(50, 50, 400, 400)})
	panel, window := openPanel(t, d)
	user := d.User()
	typeText := func(text string) {
		d.Sync()
		user.Type(text)
	}
	typeText("a")
	user.Click(window.Centre())
	typeText("b")
	panel.TakeFocus()
	typeText("c")
	user.Click(window.Centre())
	typeText("d")
	panel.ReturnFocus()
	typeText("e")
	panel.Close()
	user.Click(window.Centre())
	typeText("f")

	if app.Text() != "abe" || window.Text() != "cdf" || len(window.Events(xtest.ButtonDown)) != 3 {
		t.Errorf("the application got %q; the panel got %q and %d clicks", app.Text(), window.Text(), len(window.Events(xtest.ButtonDown)))
	}
}

func TestPanelDocksInTheWorkAreaAndFollowsTheUserToOtherWorkspaces(t *testing.T) {
	d := startDesktop(t)
	bar := d.Probe(xtest.ProbeOptions{Title: "Bar"})
	d.Conn.SetNumbers(bar.ID, "_NET_WM_STRUT", xproto.AtomCardinal, 0, 0, 30, 0)
	d.Sync()
	panel, window := openPanel(t, d)
	for _, monitor := range []image.Rectangle{image.Rect(0, 0, 800, 600), image.Rect(0, 0, 400, 600)} {
		panel.Dock(monitor, false)
		if frame := d.Await("Panel").Frame; frame.Max.X != monitor.Max.X || frame.Min.Y != 30 {
			t.Errorf("on %v the panel is at %v", monitor, frame)
		}
	}

	d.Conn.TellManager(d.Conn.Root, "_NET_CURRENT_DESKTOP", 1)
	xtest.Eventually(t, "another workspace", func() bool { return !d.Conn.Viewable(bar.ID) })
	if !native.Visible(uintptr(window.ID)) {
		t.Error("the panel stayed behind")
	}
	const iconic = 3
	d.Conn.TellManager(window.ID, "WM_CHANGE_STATE", iconic)
	xtest.Eventually(t, "the minimised panel not to count as visible", func() bool { return !native.Visible(uintptr(window.ID)) })
}
