package waylandtest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/godbus/dbus/v5"

	"chaperone/computer/screen/wayland"
	"chaperone/internal/testkit/xtest"
)

// A GNOME is a session of GNOME Shell with no screen. Its places are in physical pixels.
type GNOME struct {
	session
	// Version is GNOME's.
	Version int
	// zoom is the number of physical pixels to one of the shell's.
	zoom      float64
	stopShell func()
	// saved has the tests whose screen was saved, which the first to see them fail does.
	saved *sync.Map
}

// Options say how a GNOME is set up.
type Options struct {
	// Scale is the monitor's. Zero is 1. As on users' desktops, only a fractional
	// one has the shell count in logical pixels.
	Scale float64
	// NoHelper leaves Chaperone's extension out.
	NoHelper bool
}

const settingsFile = ".config/glib-2.0/settings/keyfile"

const settings = `[org/gnome/mutter]
experimental-features=[%s]
[org/gnome/desktop/notifications]
show-banners=false
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
enabled-extensions=[%s]
`

// devices gives the shell's scripts the user's mouse and keyboard. It also turns on
// the animations, which the shell drops where there is no graphics card.
const devices = `const {Clutter} = imports.gi, seat = Clutter.get_default_backend().get_default_seat();
global.mouse = seat.create_virtual_device(Clutter.InputDeviceType.POINTER_DEVICE);
global.keyboard = seat.create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE);
global.keyboard.notify_keyval(0, Clutter.KEY_Shift_L, 1); global.keyboard.notify_keyval(0, Clutter.KEY_Shift_L, 0);
global.mouse.notify_absolute_motion(0, global.stage.width - 10, global.stage.height - 10);
imports.gi.St.Settings.get().uninhibit_animations();
Main.messageTray.bannerBlocked = true; Main.messageTray._bannerBin.hide(); Main.overview.hide(); true`

// Extension is the name of Chaperone's.
const Extension = "helper@chaperone.app"

// GNOMEVersion returns that of the shell that is installed.
func GNOMEVersion(t *testing.T) (version int) {
	text, err := exec.Command("gnome-shell", "--version").Output()
	xtest.Must(t, err)
	_, err = fmt.Sscanf(string(text), "GNOME Shell %d", &version)
	xtest.Must(t, err)
	return version
}

// StartGNOME starts a session, with Xwayland.
func StartGNOME(t *testing.T, opts Options) *GNOME {
	t.Helper()
	d := &GNOME{session: newSession(t, cmp.Or(opts.Scale, 1), "GNOME"), Version: GNOMEVersion(t), zoom: 1, saved: new(sync.Map)}
	home := d.home

	var features, enabled string
	if d.scale != math.Round(d.scale) {
		d.zoom, features = d.scale, "'scale-monitor-framebuffer'"
		if d.Version >= 47 {
			features += ", 'xwayland-native-scaling'"
		}
	}
	if !opts.NoHelper {
		enabled = "'" + Extension + "'"
		xtest.Must(t, wayland.InstallExtension(filepath.Join(home, ".local/share/gnome-shell/extensions", Extension), d.Version))
	}
	d.Write(settingsFile, fmt.Sprintf(settings, features, enabled))
	xtest.PrepareCalc(t, filepath.Join(home, ".config/libreoffice/4"))
	d.LogIn()
	return d
}

// LogIn starts the shell, in place of any that is running.
func (d *GNOME) LogIn() {
	d.t.Helper()
	if d.stopShell != nil {
		d.stopShell()
	}
	d.env = slices.DeleteFunc(d.env, func(entry string) bool {
		return strings.HasPrefix(entry, "DISPLAY=") || strings.HasPrefix(entry, "XAUTHORITY=")
	})
	size := d.Monitor().Max
	// Only the unsafe mode lets the test run scripts in the shell.
	shell := exec.Command("gnome-shell", "--headless", "--wayland", "--unsafe-mode", "--virtual-monitor", fmt.Sprintf("%dx%d", size.X, size.Y))
	log := filepath.Join(d.home, "shell.log")
	file, err := os.Create(log)
	xtest.Must(d.t, err)
	defer file.Close()
	shell.Env, shell.Stderr = d.env, file
	d.stopShell = xtest.Spawn(d.t, shell)
	d.t.Cleanup(func() {
		if text, _ := os.ReadFile(log); bytes.Contains(text, []byte(Extension)) {
			d.t.Errorf("the shell has complained of the extension: %s", text)
		}
	})
	xtest.Eventually(d.t, "GNOME Shell", func() bool {
		result, err := d.try("Main.layoutManager._startingUp")
		return err == nil && result == "false"
	})
	d.setScale()
	d.For(d.t).await("the user's devices", devices)
	d.await("the overview to close", "!Main.overview.visible")
	for _, name := range []string{"DISPLAY", "XAUTHORITY"} {
		d.env = append(d.env, name+"="+strings.Trim(d.eval(fmt.Sprintf("imports.gi.GLib.getenv(%q)", name)), `"`))
	}
}

func (d *GNOME) setScale() {
	type (
		properties = map[string]dbus.Variant
		monitor    struct {
			Connector, Mode string
			Properties      properties
		}
		logical struct {
			X, Y      int32
			Scale     float64
			Transform uint32
			Primary   bool
			Monitors  []monitor
		}
	)
	const name, untilLogout = "org.gnome.Mutter.DisplayConfig", uint32(1)
	config := d.bus.Object(name, "/org/gnome/Mutter/DisplayConfig")
	state := config.Call(name+".GetCurrentState", 0)
	xtest.Must(d.t, state.Err)
	size := d.Monitor().Max
	xtest.Must(d.t, config.Call(name+".ApplyMonitorsConfig", 0, state.Body[0], untilLogout, []logical{{
		Scale: d.scale, Primary: true, Monitors: []monitor{{"Meta-0", fmt.Sprintf("%dx%d@60.000", size.X, size.Y), properties{}}},
	}}, properties{}).Err)
	d.await("the scale", fmt.Sprint("global.display.get_monitor_scale(0) == ", d.scale))
}

// For returns the same desktop for a subtest, with which its windows end. If it
// fails, the screen is saved in the folder E2E_SCREENSHOTS, if that is set.
func (d *GNOME) For(t *testing.T) *GNOME {
	other := *d
	other.t = t
	t.Cleanup(func() {
		if dir := os.Getenv("E2E_SCREENSHOTS"); dir != "" && t.Failed() {
			if _, later := d.saved.LoadOrStore(t.Name(), true); !later {
				other.shoot(filepath.Join(dir, filepath.Base(t.Name())+".png"))
			}
		}
	})
	return &other
}

// try runs a script in the shell, and returns its value as JSON.
func (d *GNOME) try(script string) (result string, err error) {
	var ok bool
	err = d.bus.Object("org.gnome.Shell", "/org/gnome/Shell").Call("org.gnome.Shell.Eval", dbus.FlagNoAutoStart, script).Store(&ok, &result)
	if err == nil && !ok {
		err = fmt.Errorf("%s: %s", script, result)
	}
	return result, err
}

func (d *GNOME) eval(script string) string {
	d.t.Helper()
	result, err := d.try(script)
	xtest.Must(d.t, err)
	return result
}

func (d *GNOME) await(what, script string) {
	d.t.Helper()
	xtest.Eventually(d.t, what, func() bool { return d.eval(script) == "true" })
}

// Screenshot returns what the user sees.
func (d *GNOME) Screenshot() image.Image {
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

func (d *GNOME) shoot(path string) {
	xtest.Must(d.t, d.bus.Object("org.gnome.Shell.Screenshot", "/org/gnome/Shell/Screenshot").
		Call("org.gnome.Shell.Screenshot.Screenshot", 0, false, false, path).Err)
}

// titled is a script for the topmost window whose title has some words, or undefined.
func titled(title string) string {
	return fmt.Sprintf("global.get_window_actors().reverse().find(a => a.meta_window?.title?.toLowerCase().includes(%q.toLowerCase()))", title)
}

// Find returns the place of a window that has finished opening.
func (d *GNOME) Find(title string) (area image.Rectangle, ok bool) {
	d.t.Helper()
	var box []int
	xtest.Must(d.t, json.Unmarshal([]byte(d.eval(`const a = `+titled(title)+`, r = a?.meta_window.get_frame_rect();
		a?.visible && !Main.wm._mapping.has(a) && r.width > 0 ? [r.x, r.y, r.x + r.width, r.y + r.height] : []`)), &box))
	if len(box) == 0 {
		return area, false
	}
	return image.Rectangle{times(image.Pt(box[0], box[1]), d.zoom), times(image.Pt(box[2], box[3]), d.zoom)}, true
}

// Await waits for a window, and returns its place.
func (d *GNOME) Await(title string) (area image.Rectangle) {
	d.t.Helper()
	xtest.Eventually(d.t, "the window "+title, func() (ok bool) {
		area, ok = d.Find(title)
		return ok
	})
	return area
}

// Place implements [Desktop].
func (d *GNOME) Place(title string, corner image.Point) (area image.Rectangle) {
	d.t.Helper()
	d.Await(title)
	to := times(corner, 0.5/d.zoom).Mul(2) // At a scale of 1.5, only an even place is on a whole pixel.
	xtest.Eventually(d.t, title+" in its place", func() bool {
		d.eval(fmt.Sprintf("const w = %s.meta_window; w.move_frame(true, %d, %d); Main.activateWindow(w)", titled(title), to.X, to.Y))
		area = d.Await(title)
		return area.Min == times(to, d.zoom) && d.Focused(title)
	})
	return area
}

// Focused reports whether a window has the focus.
func (d *GNOME) Focused(title string) bool {
	return d.eval(titled(title)+"?.meta_window.has_focus()") == "true"
}

func (d *GNOME) isOpen(title string) bool { return d.eval("!"+titled(title)) != "true" }

func (d *GNOME) surface(title string) (corner image.Point) {
	d.t.Helper()
	_, err := fmt.Sscanf(d.eval("const r = "+titled(title)+".meta_window.get_buffer_rect(); [r.x, r.y]"), "[%d,%d]", &corner.X, &corner.Y)
	xtest.Must(d.t, err)
	return times(corner, d.zoom)
}

// Settings returns the text of the user's.
func (d *GNOME) Settings() string {
	text, _ := os.ReadFile(filepath.Join(d.home, settingsFile))
	return string(text)
}

// SwitchOffExtension does that as the user would.
func (d *GNOME) SwitchOffExtension() {
	d.t.Helper()
	state := fmt.Sprintf("Main.extensionManager.lookup(%q).state", Extension)
	d.await("the extension to be on", state+" == 1")
	d.eval(fmt.Sprintf("Main.extensionManager.disableExtension(%q)", Extension))
	d.await("the extension to be off", state+" == 2")
}

// OverviewIsOpen reports whether the shell shows all windows in small.
func (d *GNOME) OverviewIsOpen() bool {
	return d.eval("Main.overview.visible && !Main.overview.animationInProgress") == "true"
}
