package browsertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"
)

// A Keyring is a real gnome-keyring, on a session bus and in a home of its own.
type Keyring struct {
	// Env leads a program to it, as on a GNOME desktop.
	Env []string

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
	home, err := os.MkdirTemp("", "keyring") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	address := "unix:path=" + filepath.Join(home, "bus")
	k := &Keyring{t: t, Env: []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "XDG_CURRENT_DESKTOP=GNOME", "DBUS_SESSION_BUS_ADDRESS=" + address}}
	k.env = slices.Concat([]string{"PATH=" + os.Getenv("PATH")}, env, k.Env)
	t.Cleanup(k.launch("", "dbus-daemon", "--session", "--nofork", "--address="+address))
	k.await("the session bus", func() bool {
		k.bus, err = dbus.Connect(address)
		return err == nil
	})
	k.serve("")
	t.Cleanup(func() {
		k.stop()
		k.bus.Close()
	})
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
	if k.stop != nil {
		k.stop()
		k.await("the end of gnome-keyring", func() bool { return !k.owned(secretService) })
	}
	k.stop = k.launch(password, "gnome-keyring-daemon", append(args, "--foreground", "--components=secrets")...)
	k.await("gnome-keyring", func() bool { return k.owned(secretService) })
}

func (k *Keyring) launch(input, name string, args ...string) (stop func()) {
	k.t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stdin = k.env, strings.NewReader(input)
	kill := confine(cmd)
	if err := cmd.Start(); err != nil {
		k.t.Fatal(err)
	}
	return func() {
		kill()
		_ = cmd.Wait() // it was killed
	}
}

func (k *Keyring) owned(name string) (owned bool) {
	k.t.Helper()
	if err := k.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned); err != nil {
		k.t.Fatal(err)
	}
	return owned
}

func (k *Keyring) await(what string, holds func() bool) {
	k.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			k.t.Fatalf("gave up waiting for %s", what)
		}
	}
}
