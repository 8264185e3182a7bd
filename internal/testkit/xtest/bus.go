package xtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/godbus/dbus/v5"
)

// ShortTempDir returns a folder for sockets, for which a test's own folder can have too long a name.
func ShortTempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "session")
	Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// SessionBus starts a bus with a home of its own. It returns env with the
// variables that lead a program to both, and a connection.
func SessionBus(t testing.TB, home string, env ...string) (_ []string, conn *dbus.Conn) {
	t.Helper()
	address := "unix:path=" + filepath.Join(home, "bus")
	bus := exec.Command("dbus-daemon", "--session", "--nofork", "--address="+address)
	bus.Env = append(env, "HOME="+home, "XDG_RUNTIME_DIR="+home, "DBUS_SESSION_BUS_ADDRESS="+address, "LC_ALL=C.UTF-8", "GIO_USE_VFS=local")
	Spawn(t, bus)
	Eventually(t, "the session bus", func() bool {
		conn, _ = dbus.Connect(address)
		return conn != nil
	})
	t.Cleanup(func() { conn.Close() })
	return bus.Env, conn
}

func (d *Desktop) session() ([]string, *dbus.Conn) {
	return SessionBus(d.t, ShortTempDir(d.t), append(d.Env(), "GSETTINGS_BACKEND=memory", "GTK_USE_PORTAL=0")...)
}

// Accessibility gives the desktop an accessibility bus, as a real session has.
// Applications that are started afterwards name their controls on it.
func (d *Desktop) Accessibility() {
	d.t.Helper()
	d.env = slices.DeleteFunc(d.env, func(entry string) bool { return entry == "NO_AT_BRIDGE=1" })
	_, bus := d.session()
	Must(d.t, bus.Object("org.a11y.Bus", "/org/a11y/bus").Call("org.a11y.Bus.GetAddress", 0).Err)
	Eventually(d.t, "the accessibility bus", func() bool { return d.Conn.Text(d.Conn.Root, "AT_SPI_BUS") != "" })
}

// OneSession gives all that is started afterwards one home and one session bus, with
// accessibility installed and off, as on most desktops. isOn asks whether it is on.
func (d *Desktop) OneSession() (home string, isOn func() bool) {
	d.t.Helper()
	d.env = slices.DeleteFunc(d.env, func(entry string) bool { return entry == "NO_AT_BRIDGE=1" })
	home = ShortTempDir(d.t)
	env, bus := SessionBus(d.t, home, append(d.Env(), "GSETTINGS_BACKEND=memory", "GTK_USE_PORTAL=0", "SAL_USE_VCLPLUGIN=gtk3")...)
	d.env = env
	PrepareCalc(d.t, filepath.Join(home, ".config", "libreoffice", "4"))
	isOn = func() (on bool) {
		Must(d.t, bus.Object("org.a11y.Bus", "/org/a11y/bus").StoreProperty("org.a11y.Status.IsEnabled", &on))
		return on
	}
	isOn() // A desktop starts the service with the session.
	return home, isOn
}
