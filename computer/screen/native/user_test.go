package native_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/xtest"
)

// asUser sends input from another process, since this one's is the agent's.
func asUser(d *xtest.Desktop, commands string) { d.Run("xdotool", strings.Fields(commands)...) }

// clickAsUser stays connected for a while, as a device does.
func clickAsUser(d *xtest.Desktop, p image.Point, button int) {
	d.Launch("xdotool", strings.Fields(fmt.Sprintf("mousemove %d %d mousedown %d mouseup %[3]d sleep 60", p.X, p.Y, button))...)
}

func openDriver(t *testing.T) screen.Driver {
	driver, err := native.Open(screen.Options{})
	must(t, err)
	t.Cleanup(func() { driver.Close() })
	return driver
}

func TestOnlyTheUsersInputOnTheirOwnApplicationsCounts(t *testing.T) {
	d := startDesktop(t)
	own := d.Probe(xtest.ProbeOptions{Title: "Own", Class: screen.Class, PID: os.Getpid(), Area: image.Rect(500, 200, 700, 500)})
	app := d.Probe(xtest.ProbeOptions{Area: image.Rect(50, 50, 400, 400)})
	watch(t, d)
	driver := openDriver(t)
	var count atomic.Int32
	stopWatching, err := native.WatchUser(func() { count.Add(1) })
	must(t, err)
	defer stopWatching()
	// expect checks the count since it was last called. One turn of the wheel marks the end.
	expect := func(what string, want int32) {
		t.Helper()
		app.Sync()
		before := count.Load()
		asUser(d, "click 5")
		xtest.Eventually(t, what, func() bool { return count.Load() > max(before, want) })
		if got := count.Swap(0) - 1; got != want {
			t.Errorf("%s counted %d times, want %d", what, got, want)
		}
	}

	for _, stroke := range []screen.Stroke{
		{Path: []image.Point{{100, 100}}},
		{Path: []image.Point{{300, 100}}, Button: 1, Clicks: 2, Modifiers: tool.Chord{"ctrl"}},
		{Path: []image.Point{{300, 300}}, Button: 4, Clicks: 3},
		{Path: []image.Point{{100, 300}, {200, 200}}, Button: 1},
	} {
		must(t, driver.Point(t.Context(), stroke))
	}
	_, err = driver.Press(t.Context(), []tool.Chord{{"a"}, {"ctrl", "b"}}, 0)
	must(t, err)
	expect("the agent's input", 0)

	asUser(d, "mousemove_relative 2 2 key ctrl key shift key "+stop)
	expect("a bump, modifiers and a global key", 0)
	asUser(d, "key x click 1 mousemove_relative 50 0")
	expect("a key, a click and a move", 3)

	asUser(d, "mousemove 600 300 click 1")
	xtest.Eventually(t, "our window to have the focus", func() bool { return d.Focused().ID == own.ID })
	asUser(d, "key x mousemove_relative 30 0")
	must(t, driver.Point(t.Context(), screen.Stroke{Path: []image.Point{{100, 100}}}))
	expect("input on our window", 0)
}

func TestPanelGetsTheUsersClickThatAMenuSwallowsAndNoOther(t *testing.T) {
	d := startDesktop(t)
	editor := d.Place(d.Mousepad(filepath.Join(t.TempDir(), "notes.txt")), image.Rect(10, 30, 790, 590))
	_, window := openPanel(t, d)
	d.Conn.TellManager(window.ID, "_NET_WM_STATE", 1, uint32(d.Conn.Atom("_NET_WM_STATE_ABOVE")))
	driver, user := openDriver(t), d.User()
	openMenu := func() {
		user.Click(editor.Area.Min.Add(image.Pt(20, 12)))
		xtest.Eventually(t, "the File menu", d.MenuOpen)
	}
	menuCloses := func() {
		t.Helper()
		xtest.Eventually(t, "the menu to close", func() bool { return !d.MenuOpen() })
	}
	// expect ends with a click that a menu swallows, which comes after all others.
	expect := func(what string, want int) {
		t.Helper()
		last := window.Centre().Add(image.Pt(0, 100))
		openMenu()
		clickAsUser(d, last, 1)
		xtest.Eventually(t, "the swallowed click", func() bool {
			presses, ups := window.Events(xtest.ButtonDown), window.Events(xtest.ButtonUp)
			return len(presses) > 0 && presses[len(presses)-1].At == last && len(ups) >= len(presses)
		})
		menuCloses()
		if presses := window.Events(xtest.ButtonDown); len(presses) != want+1 {
			t.Errorf("after %s the panel got %+v", what, presses)
		}
		window.Reset()
	}
	expect("nothing", 0)

	clickAsUser(d, window.Centre(), 1)
	xtest.Eventually(t, "the plain click", func() bool { return len(window.Events(xtest.ButtonUp)) > 0 })
	expect("a click just after a menu", 1)

	openMenu()
	must(t, driver.Point(t.Context(), screen.Stroke{Path: []image.Point{window.Centre()}, Button: 1, Clicks: 1}))
	user.Click(window.Centre())
	menuCloses()
	expect("clicks from this process", 0)

	openMenu()
	clickAsUser(d, window.Centre(), 3)
	menuCloses()
	expect("a right click", 0)

	window.Window = d.Place(window.Window, image.Rect(60, 60, 700, 500))
	openMenu()
	asUser(d, "sleep 0.6")                                   // GTK ignores a click in a menu's first half second
	clickAsUser(d, editor.Area.Min.Add(image.Pt(80, 40)), 1) // New, which lies over the panel
	menuCloses()
	expect("a click on the menu", 0)
}

func TestPanelGetsNoClickThatALockSwallows(t *testing.T) {
	d := startDesktop(t)
	_, window := openPanel(t, d)
	const async = xproto.GrabModeAsync
	_, err := xproto.GrabPointer(d.Conn.X, false, d.Conn.Root, xproto.EventMaskButtonPress, async, async, 0, 0, 0).Reply()
	must(t, err)
	locked := window.Centre()
	clickAsUser(d, locked, 1)
	xtest.Eventually(t, "the click", func() bool { return d.Pointer() == locked })
	asUser(d, "click --repeat 2 --delay 100 1")
	must(t, xproto.UngrabPointerChecked(d.Conn.X, 0).Check())
	clickAsUser(d, locked.Add(image.Pt(0, 50)), 1)
	xtest.Eventually(t, "the click after the lock", func() bool { return len(window.Events(xtest.ButtonUp)) > 0 })
	if presses := window.Events(xtest.ButtonDown); len(presses) != 1 || presses[0].At == locked {
		t.Errorf("the panel got %+v", presses)
	}
}
