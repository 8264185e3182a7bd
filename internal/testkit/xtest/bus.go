package xtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// ShortTempDir returns a folder for sockets, for which a test's own folder can have too long a name.
func ShortTempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "session")
	Must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// session starts a session bus, and returns an environment with it and a HOME of its own.
func (d *Desktop) session() []string {
	d.t.Helper()
	home := ShortTempDir(d.t)
	socket := filepath.Join(home, "bus")
	env := append(d.Env(), "HOME="+home, "XDG_RUNTIME_DIR="+home, "DBUS_SESSION_BUS_ADDRESS=unix:path="+socket,
		"LC_ALL=C.UTF-8", "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local", "GTK_USE_PORTAL=0")

	bus := exec.Command("dbus-daemon", "--session", "--nofork", "--address=unix:path="+socket)
	bus.Env = env
	Spawn(d.t, bus)
	Eventually(d.t, "the session bus", func() bool {
		_, err := os.Stat(socket)
		return err == nil
	})
	return env
}

// Accessibility gives the desktop an accessibility bus, as a real session has.
// Applications that are started afterwards name their controls on it.
func (d *Desktop) Accessibility() {
	d.t.Helper()
	d.env = slices.DeleteFunc(d.env, func(entry string) bool { return entry == "NO_AT_BRIDGE=1" })
	ask := exec.CommandContext(d.t.Context(), "dbus-send", "--session", "--print-reply", "--dest=org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus.GetAddress")
	ask.Env = d.session()
	if out, err := ask.CombinedOutput(); err != nil {
		d.t.Fatalf("the accessibility bus did not start: %v\n%s", err, out)
	}
	Eventually(d.t, "the accessibility bus", func() bool { return d.Conn.Text(d.Conn.Root, "AT_SPI_BUS") != "" })
}
