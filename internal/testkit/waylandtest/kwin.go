package waylandtest

import (
	"encoding/json"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"chaperone/internal/testkit/xtest"
)

// A KWin is a session of KWin 6 in the window of an X display, on which its user sits.
type KWin struct {
	session
	outer *xtest.Desktop
	// told has what scripts report.
	told     reports
	stopCast func()
}

type reports chan string

// Report is called by a script.
func (r reports) Report(text string) *dbus.Error {
	r <- text
	return nil
}

// StartKWin starts a session in which the user has allowed remote control for good.
func StartKWin(t *testing.T, scale float64) *KWin {
	t.Helper()
	size := times(Size, scale)
	d := &KWin{outer: xtest.StartUnder(t, "", size.X, size.Y), told: make(reports, 1)}
	d.session = newSession(t, scale, "KDE", "KDE_SESSION_VERSION=6", "QT_QPA_PLATFORM=wayland")
	xtest.Must(t, d.bus.Export(d.told, "/test", "app.chaperone.Test"))
	d.Write(".config/kcminputrc", "[Mouse]\ncursorTheme=none\n")
	d.serveCastFrom(d.outer)

	// KWin knows the portal by a desktop's menu of applications, which this session lacks.
	kwin := exec.Command("kwin_wayland", "--x11-display", d.outer.Display, "--no-lockscreen", "--xwayland", "--socket", "wayland-0",
		"--width", fmt.Sprint(size.X), "--height", fmt.Sprint(size.Y),
		"sh "+d.Write("session", "echo DISPLAY=$DISPLAY XAUTHORITY=$XAUTHORITY >$HOME/display"))
	kwin.Env = slices.Concat(d.outer.Env(), d.env, []string{"WAYLAND_DISPLAY=", "KWIN_WAYLAND_NO_PERMISSION_CHECKS=1"})
	xtest.Spawn(t, kwin)
	d.awaitFile("wayland-0")
	xtest.Eventually(t, "KWin", func() bool {
		return d.bus.Object("org.kde.KWin", "/Scripting").Call("org.kde.kwin.Scripting.isScriptLoaded", 0, "").Err == nil
	})
	xtest.Eventually(t, "Xwayland", func() bool {
		text, _ := os.ReadFile(filepath.Join(d.home, "display"))
		if strings.HasSuffix(string(text), "\n") {
			d.env = append(d.env, strings.Fields(string(text))...)
		}
		return strings.HasSuffix(string(text), "\n")
	})
	rescale := exec.Command("kscreen-doctor", fmt.Sprint("output.1.scale.", scale))
	rescale.Env = d.env
	xtest.Must(t, rescale.Run())
	d.outer.User().Move(size.Sub(image.Pt(10, 10)))
	const store = "org.freedesktop.impl.portal.PermissionStore"
	xtest.Must(t, d.bus.Object(store, "/org/freedesktop/impl/portal/PermissionStore").
		Call(store+".SetPermission", 0, "kde-authorized", true, "remote-desktop", "", []string{"yes"}).Err)
	return d
}

// For returns the same desktop for a subtest, with which its windows end.
func (d *KWin) For(t *testing.T) *KWin {
	other := *d
	other.t, other.outer = t, xtest.Attach(t, d.outer.Env())
	return &other
}

// Screenshot returns what the user sees.
func (d *KWin) Screenshot() image.Image { return d.outer.Screenshot() }

// Hold implements [Desktop].
func (d *KWin) Hold(chord string) (release func()) { return d.outer.User().Hold(chord) }

// Move moves the pointer as the user.
func (d *KWin) Move(p image.Point) { d.outer.User().Move(p) }

// HasScript reports whether Chaperone's is loaded.
func (d *KWin) HasScript() (loaded bool) {
	xtest.Must(d.t, d.bus.Object("org.kde.KWin", "/Scripting").Call("org.kde.kwin.Scripting.isScriptLoaded", 0, "chaperone").Store(&loaded))
	return loaded
}

// A kwinWindow is in logical pixels.
type kwinWindow struct {
	Open, Active    bool
	Inside, Surface struct{ X, Y, Width, Height float64 }
}

// with runs a script on w, the topmost window whose title has some words, and describes that.
func (d *KWin) with(title, script string) (w kwinWindow) {
	d.t.Helper()
	const scripting = "org.kde.kwin.Scripting."
	name := fmt.Sprint("test", time.Now().UnixNano())
	file := d.Write("script.js", fmt.Sprintf(`const w = workspace.stackingOrder.filter(w => !w.deleted && w.caption.includes(%q)).pop();
		const box = r => ({x: r.x, y: r.y, width: r.width, height: r.height});
		if (w) { %s }
		callDBus(%q, "/test", "app.chaperone.Test", "Report", JSON.stringify(w ? {open: true, active: w.active, inside: box(w.clientGeometry),
			surface: box(w.clientGeometry.height < w.frameGeometry.height ? w.clientGeometry : w.bufferGeometry)} : {}));`, title, script, d.bus.Names()[0]))
	kwin := d.bus.Object("org.kde.KWin", "/Scripting")
	xtest.Must(d.t, kwin.Call(scripting+"loadScript", 0, file, name).Err)
	xtest.Must(d.t, kwin.Call(scripting+"start", 0).Err)
	select {
	case text := <-d.told:
		xtest.Must(d.t, json.NewDecoder(strings.NewReader(text)).Decode(&w))
	case <-time.After(xtest.Timeout):
		d.t.Fatal("KWin did not run the script " + script)
	}
	xtest.Must(d.t, kwin.Call(scripting+"unloadScript", 0, name).Err)
	return w
}

func (d *KWin) pixel(x, y float64) image.Point {
	return image.Pt(int(x*d.scale+0.5), int(y*d.scale+0.5))
}

// Place implements [Desktop].
func (d *KWin) Place(title string, corner image.Point) (area image.Rectangle) {
	d.t.Helper()
	to := times(corner, 0.5/d.scale).Mul(2)
	xtest.Eventually(d.t, title+" in its place", func() bool {
		w := d.with(title, fmt.Sprintf(`const f = w.frameGeometry, c = w.clientGeometry;
			w.frameGeometry = Object.assign(box(f), {x: %d + f.x - c.x, y: %d + f.y - c.y}); workspace.activeWindow = w`, to.X, to.Y))
		area = d.inside(w)
		return w.Active && area.Min == times(to, d.scale)
	})
	return area
}

func (d *KWin) inside(w kwinWindow) image.Rectangle {
	return image.Rectangle{d.pixel(w.Inside.X, w.Inside.Y), d.pixel(w.Inside.X+w.Inside.Width, w.Inside.Y+w.Inside.Height)}
}

// Find returns the inside of a window.
func (d *KWin) Find(title string) (area image.Rectangle, ok bool) {
	w := d.with(title, "")
	return d.inside(w), w.Open
}

// Click clicks as the user.
func (d *KWin) Click(p image.Point) {
	d.Move(p.Add(image.Pt(1, 1)))
	d.outer.User().Click(p)
}

func (d *KWin) isOpen(title string) bool { return d.with(title, "").Open }

func (d *KWin) surface(title string) image.Point {
	w := d.with(title, "")
	return d.pixel(w.Surface.X, w.Surface.Y)
}
