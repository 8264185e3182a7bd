// Package gnometest gives tests a real Wayland desktop: GNOME Shell with no
// screen, its portals, windows that log their input, and a user. Everything ends
// with the test. A missing program fails the test.
package gnometest

import (
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/godbus/dbus/v5"

	"chaperone/internal/testkit/xtest"
)

// Size is the monitor's, in logical pixels.
var Size = image.Pt(1280, 800)

// A Desktop is a GNOME session. Its places are in physical pixels.
type Desktop struct {
	t     *testing.T
	scale int
	home  string
	env   []string
	bus   *dbus.Conn
}

const settings = `[org/gnome/mutter]
experimental-features=['scale-monitor-framebuffer']
[org/gnome/desktop/interface]
scaling-factor=uint32 %d
[org/gnome/desktop/notifications]
show-banners=false
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
`

// devices gives the shell's scripts the user's mouse and keyboard. It also turns on
// the animations, which the shell drops where there is no graphics card.
const devices = `const {Clutter} = imports.gi, seat = Clutter.get_default_backend().get_default_seat();
global.mouse = seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE);
global.keyboard = seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE);
global.keyboard.notify_keyval(0, Clutter.KEY_Shift_L, 1); global.keyboard.notify_keyval(0, Clutter.KEY_Shift_L, 0);
global.mouse.notify_absolute_motion(0, 1270, 790);
imports.gi.St.Settings.get().uninhibit_animations();
Main.messageTray.bannerBlocked = true; Main.overview.hide(); true`

// Start starts a session whose monitor has a whole scale.
func Start(t *testing.T, scale int) *Desktop {
	t.Helper()
	home := xtest.ShortTempDir(t)
	keyfile := filepath.Join(home, ".config/glib-2.0/settings/keyfile")
	xtest.Must(t, os.MkdirAll(filepath.Dir(keyfile), 0o700))
	xtest.Must(t, os.WriteFile(keyfile, fmt.Appendf(nil, settings, scale), 0o600))
	d := &Desktop{t: t, scale: scale, home: home}
	d.env, d.bus = xtest.SessionBus(t, home, "PATH="+os.Getenv("PATH"), "DBUS_SYSTEM_BUS_ADDRESS=unix:path="+filepath.Join(home, "bus"),
		"XDG_CURRENT_DESKTOP=GNOME", "XDG_SESSION_TYPE=wayland", "WAYLAND_DISPLAY=wayland-0", "GSETTINGS_BACKEND=keyfile", "GSK_RENDERER=cairo")
	d.launch("pipewire")
	xtest.Eventually(t, "PipeWire", func() bool {
		_, err := os.Stat(filepath.Join(home, "pipewire-0"))
		return err == nil
	})
	d.launch("wireplumber")
	// Only the unsafe mode lets the test run scripts in the shell.
	d.launch("gnome-shell", "--headless", "--wayland", "--no-x11", "--unsafe-mode",
		"--virtual-monitor", fmt.Sprintf("%dx%d", Size.X*scale, Size.Y*scale))
	xtest.Eventually(t, "GNOME Shell", func() bool {
		result, err := d.try("Main.layoutManager._startingUp")
		return err == nil && result == "false"
	})
	d.For(t).await("the user's devices", devices)
	d.await("the overview to close", "!Main.overview.visible")
	return d
}

// For returns the same desktop for a subtest, with which its windows end. If it
// fails, the screen is saved in the folder E2E_SCREENSHOTS, if that is set.
func (d *Desktop) For(t *testing.T) *Desktop {
	other := *d
	other.t = t
	t.Cleanup(func() {
		if dir := os.Getenv("E2E_SCREENSHOTS"); dir != "" && t.Failed() {
			other.shoot(filepath.Join(dir, filepath.Base(t.Name())+".png"))
		}
	})
	return &other
}

// Env returns a whole environment for a program on this desktop.
func (d *Desktop) Env() []string { return slices.Clone(d.env) }

func (d *Desktop) launch(name string, args ...string) {
	cmd := exec.Command(name, args...)
	cmd.Env = d.env
	xtest.Spawn(d.t, cmd)
}

// try runs a script in the shell, and returns its value as JSON.
func (d *Desktop) try(script string) (result string, err error) {
	var ok bool
	err = d.bus.Object("org.gnome.Shell", "/org/gnome/Shell").Call("org.gnome.Shell.Eval", dbus.FlagNoAutoStart, script).Store(&ok, &result)
	if err == nil && !ok {
		err = fmt.Errorf("%s: %s", script, result)
	}
	return result, err
}

func (d *Desktop) eval(script string) string {
	d.t.Helper()
	result, err := d.try(script)
	xtest.Must(d.t, err)
	return result
}

func (d *Desktop) await(what, script string) {
	d.t.Helper()
	xtest.Eventually(d.t, what, func() bool { return d.eval(script) == "true" })
}

// Screenshot returns what the user sees.
func (d *Desktop) Screenshot() image.Image {
	d.t.Helper()
	path := filepath.Join(d.home, "screen.png")
	d.shoot(path)
	file, err := os.Open(path)
	xtest.Must(d.t, err)
	defer file.Close()
	picture, err := png.Decode(file)
	xtest.Must(d.t, err)
	return picture
}

func (d *Desktop) shoot(path string) {
	xtest.Must(d.t, d.bus.Object("org.gnome.Shell.Screenshot", "/org/gnome/Shell/Screenshot").
		Call("org.gnome.Shell.Screenshot.Screenshot", 0, false, false, path).Err)
}

// titled is a script for the topmost window with a title, or undefined.
func titled(title string) string {
	return fmt.Sprintf("global.get_window_actors().reverse().find(a => a.meta_window?.title?.toLowerCase() == %q.toLowerCase())", title)
}

// Find returns the place of a window that has finished opening.
func (d *Desktop) Find(title string) (area image.Rectangle, ok bool) {
	d.t.Helper()
	var box []int
	xtest.Must(d.t, json.Unmarshal([]byte(d.eval(`const a = `+titled(title)+`, r = a?.meta_window.get_frame_rect();
		a?.visible && !Main.wm._mapping.has(a) && r.width > 0 ? [r.x, r.y, r.x + r.width, r.y + r.height] : []`)), &box))
	if len(box) == 0 {
		return area, false
	}
	return image.Rect(box[0]*d.scale, box[1]*d.scale, box[2]*d.scale, box[3]*d.scale), true
}

// Await waits for a window, and returns its place.
func (d *Desktop) Await(title string) (area image.Rectangle) {
	d.t.Helper()
	xtest.Eventually(d.t, "the window "+title, func() (ok bool) {
		area, ok = d.Find(title)
		return ok
	})
	return area
}
