package browsertest

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"chaperone/internal/testkit/xtest"
)

// A Keyring is a real gnome-keyring, on a session bus and in a home of its own.
type Keyring struct {
	// Env leads a program to it, as on a GNOME desktop.
	Env  []string
	Home string

	t    testing.TB
	bus  *dbus.Conn
	env  []string
	stop func()
}

const secretService = "org.freedesktop.secrets"

// StartKeyring starts the service, with no keyring made yet. Its password dialogs
// go to the display that env names, if any.
func StartKeyring(t testing.TB, env []string) *Keyring {
	t.Helper()
	k, base := &Keyring{Home: xtest.ShortTempDir(t), t: t, stop: func() {}}, append([]string{"PATH=" + os.Getenv("PATH")}, env...)
	k.env, k.bus = xtest.SessionBus(t, k.Home, append(base, "XDG_CURRENT_DESKTOP=GNOME")...)
	k.Env = k.env[len(base):]
	k.serve("")
	return k
}

// Unlock unlocks the keyring as signing in does, and makes it if there is none.
func (k *Keyring) Unlock() { k.serve("login password", "--unlock") }

// Lock leaves the keyring as after an automatic sign-in.
func (k *Keyring) Lock() { k.serve("") }

// Asked reports whether the program that shows password dialogs is running.
func (k *Keyring) Asked() bool { return k.owned("org.gnome.keyring.SystemPrompter") }

func (k *Keyring) serve(password string, args ...string) {
	k.t.Helper()
	k.stop()
	xtest.Eventually(k.t, "the end of gnome-keyring", func() bool { return !k.owned(secretService) })
	cmd := exec.Command("gnome-keyring-daemon", append(args, "--foreground", "--components=secrets")...)
	cmd.Env, cmd.Stdin = k.env, strings.NewReader(password)
	k.stop = xtest.Spawn(k.t, cmd)
	xtest.Eventually(k.t, "gnome-keyring", func() bool { return k.owned(secretService) })
}

func (k *Keyring) owned(name string) (owned bool) {
	k.t.Helper()
	xtest.Must(k.t, k.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned))
	return owned
}
