package e2e

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"chaperone/internal/testkit/xtest"
)

// A bus is a session bus that starts no service by itself.
type bus struct {
	*dbus.Conn
	t   *testing.T
	env []string
}

// joinBus gives the program a session bus of its own.
func (p *program) joinBus() *bus {
	dir, err := os.MkdirTemp("", "bus") // a socket's path must be short
	must(p.t, err)
	p.t.Cleanup(func() { _ = os.RemoveAll(dir) })
	address := "unix:path=" + filepath.Join(dir, "socket")
	p.env = append(p.env, "DBUS_SESSION_BUS_ADDRESS="+address)
	b := &bus{t: p.t, env: append([]string{}, p.env...)}
	b.env = append(b.env, "XDG_RUNTIME_DIR="+dir)
	b.launch("", io.Discard, "dbus-daemon", "--nofork", "--config-file", p.write("bus.conf", `<busconfig><type>session</type><listen>`+address+`</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`))
	xtest.Eventually(p.t, "the session bus", func() bool {
		b.Conn, err = dbus.Connect(address)
		return err == nil
	})
	p.t.Cleanup(func() { _ = b.Close() })
	return b
}

func (b *bus) launch(input string, out io.Writer, name string, args ...string) {
	cmd := exec.CommandContext(b.t.Context(), name, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout = b.env, strings.NewReader(input), out
	must(b.t, cmd.Start())
	b.t.Cleanup(func() { _ = cmd.Wait() })
}

func (b *bus) await(name string) {
	b.t.Helper()
	xtest.Eventually(b.t, name, func() (owned bool) {
		return b.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned) == nil && owned
	})
}

func (b *bus) startKeyring() {
	b.launch("login password", io.Discard, "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	b.await("org.freedesktop.secrets")
}

// again returns another start of the program, with the same home.
func (p *program) again() *program {
	return &program{t: p.t, home: p.home, env: p.env, command: p.command, exited: make(chan struct{})}
}

// do runs a command to its end, and returns what it printed.
func (p *program) do(input string, status int, args ...string) string {
	p.t.Helper()
	other := p.again()
	other.start(args...)
	other.answer(input)
	other.wantExit(status)
	return other.stdout.String() + other.stderr.String()
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}
