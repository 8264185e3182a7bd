// Package waylandtest gives tests real Wayland desktops, GNOME and KWin, with their
// portals, windows that log their input, and a user. Everything ends with the test.
// A missing program fails the test.
package waylandtest

import (
	"image"
	"math"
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

// A session is what a desktop runs in: a home, a bus and PipeWire.
type session struct {
	t *testing.T
	// scale is the number of physical pixels to one of an application's.
	scale float64
	home  string
	env   []string
	bus   *dbus.Conn
}

// A Desktop is a GNOME or a KWin. Its places are in physical pixels.
type Desktop interface {
	// Place moves a window's corner, and gives the window the focus.
	Place(title string, corner image.Point) (area image.Rectangle)
	// Hold presses a chord as the user, until release is called.
	Hold(chord string) (release func())

	base() *session
	isOpen(title string) bool
	// surface returns the corner from which a window's application counts.
	surface(title string) image.Point
}

func newSession(t *testing.T, scale float64, desktop string, env ...string) session {
	d := session{t: t, scale: scale, home: xtest.ShortTempDir(t)}
	d.env, d.bus = xtest.SessionBus(t, d.home, append(env, "PATH="+os.Getenv("PATH"), "DBUS_SYSTEM_BUS_ADDRESS=unix:path="+filepath.Join(d.home, "bus"),
		"XDG_CURRENT_DESKTOP="+desktop, "XDG_SESSION_TYPE=wayland", "WAYLAND_DISPLAY=wayland-0", "GSETTINGS_BACKEND=keyfile", "GSK_RENDERER=cairo")...)
	d.Launch("pipewire")
	d.awaitFile("pipewire-0")
	d.Launch("wireplumber")
	return d
}

func (d *session) base() *session { return d }

func (d *session) awaitFile(name string) {
	xtest.Eventually(d.t, name, func() bool {
		_, err := os.Stat(filepath.Join(d.home, name))
		return err == nil
	})
}

// Write writes a file in the home, and returns its path.
func (d *session) Write(name, text string) string {
	path := filepath.Join(d.home, name)
	xtest.Must(d.t, os.MkdirAll(filepath.Dir(path), 0o700))
	xtest.Must(d.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Monitor returns the monitor's place.
func (d *session) Monitor() image.Rectangle { return image.Rectangle{Max: times(Size, d.scale)} }

func times(p image.Point, by float64) image.Point {
	return image.Pt(int(math.Round(float64(p.X)*by)), int(math.Round(float64(p.Y)*by)))
}

// Env returns a whole environment for a program on this desktop.
func (d *session) Env() []string { return slices.Clone(d.env) }

// Launch starts a program on the desktop, until the test ends.
func (d *session) Launch(name string, args ...string) {
	cmd := exec.Command(name, args...)
	cmd.Env = d.env
	xtest.Spawn(d.t, cmd)
}

// Home returns the user's folder.
func (d *session) Home() string { return d.home }

// Bus returns a connection to the session bus.
func (d *session) Bus() *dbus.Conn { return d.bus }
