// Package xtest gives tests a real X desktop: a server with a window manager,
// windows that log their input, and a user at the keyboard and the mouse.
// Everything ends with the test. A missing program fails the test.
package xtest

import (
	"bufio"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// Timeout bounds every wait. It is long because only a failing test uses it up.
const Timeout = 30 * time.Second

// A Desktop is an X server with a window manager. Its methods fail the test, so
// they are called from the test's goroutine.
type Desktop struct {
	// Display is the server's name, such as ":3".
	Display string
	// Conn is the test's own connection, for what the methods do not cover.
	Conn *xconn.Conn
	// Server is Xvfb, if Start started it.
	Server *os.Process

	t       testing.TB
	address xconn.Address
	env     []string
	manager *os.Process
}

// Start starts Xvfb, with any further arguments, and openbox.
func Start(t testing.TB, width, height int, xvfbArgs ...string) *Desktop {
	t.Helper()
	return StartUnder(t, Openbox, width, height, xvfbArgs...)
}

// StartUnder is Start with a choice of window manager. The empty one is none.
func StartUnder(t testing.TB, manager Manager, width, height int, xvfbArgs ...string) *Desktop {
	t.Helper()
	d := startServer(t, width, height, xvfbArgs...)
	d.startManager(manager, t.TempDir())
	return d
}

func startServer(t testing.TB, width, height int, xvfbArgs ...string) *Desktop {
	t.Helper()
	home := t.TempDir()
	ready, announce, err := os.Pipe()
	Must(t, err)
	defer ready.Close()
	server := exec.Command("Xvfb", append([]string{
		"-displayfd", "3", "-nolisten", "tcp", "-noreset", "-screen", "0", fmt.Sprintf("%dx%dx24", width, height),
	}, xvfbArgs...)...)
	server.ExtraFiles = []*os.File{announce}
	Spawn(t, server)
	announce.Close()
	_ = ready.SetReadDeadline(time.Now().Add(Timeout))
	number, err := bufio.NewReader(ready).ReadString('\n')
	if err != nil {
		t.Fatalf("Xvfb did not start: %v", err)
	}

	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return slices.ContainsFunc(sessionVariables, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	d := Attach(t, append(env,
		"DISPLAY=:"+strings.TrimSpace(number), "XAUTHORITY="+filepath.Join(home, ".Xauthority"), "HOME="+home,
		"XDG_SESSION_TYPE=x11", "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(home, "no-bus"), "NO_AT_BRIDGE=1"))
	d.Server = server.Process
	return d
}

// sessionVariables would lead a program to the developer's own desktop.
var sessionVariables = []string{
	"DISPLAY=", "XAUTHORITY=", "HOME=", "WINDOWID=", "SESSION_MANAGER=", "TMUX=", "STY=",
	"AT_SPI_", "WAYLAND_", "XDG_", "DBUS_", "GDK_", "GTK_", "QT_", "I3SOCK=", "XMODIFIERS=",
}

// Attach joins the desktop that an environment's DISPLAY and XAUTHORITY name.
func Attach(t testing.TB, env []string) *Desktop {
	t.Helper()
	d := &Desktop{t: t, env: env}
	for _, entry := range env {
		switch name, value, _ := strings.Cut(entry, "="); name {
		case "DISPLAY":
			d.Display, d.address.Display = value, value
		case "XAUTHORITY":
			d.address.Authority = value
		}
	}
	if d.Display == "" {
		t.Fatal("the environment names no display")
	}
	d.Conn = d.dial()
	return d
}

func (d *Desktop) dial() *xconn.Conn {
	d.t.Helper()
	conn, err := xconn.Dial(d.address)
	Must(d.t, err)
	d.t.Cleanup(conn.Close)
	return conn
}

// Env returns a whole environment for a program on this desktop, with a private
// HOME and no session bus.
func (d *Desktop) Env() []string { return slices.Clone(d.env) }

// Run runs a program on the desktop to its end, and returns what it printed.
func (d *Desktop) Run(name string, args ...string) string {
	d.t.Helper()
	cmd := exec.CommandContext(d.t.Context(), name, args...)
	cmd.Env = d.Env()
	out, err := cmd.CombinedOutput()
	if err != nil {
		d.t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// Launch starts a program on the desktop. It is ended with the test.
func (d *Desktop) Launch(name string, args ...string) *os.Process {
	d.t.Helper()
	cmd := exec.Command(name, args...)
	cmd.Env = d.Env()
	Spawn(d.t, cmd)
	return cmd.Process
}

// Spawn starts a program that is ended with the test, or earlier by stop.
func Spawn(t testing.TB, cmd *exec.Cmd) (stop func()) {
	t.Helper()
	endWithParent(cmd)
	started, ended := make(chan error), make(chan struct{})
	t.Cleanup(func() { close(ended) })
	go func() {
		// The parent is the thread, and one that is left free can be ended by other code.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		started <- cmd.Start()
		<-ended
	}()
	if err := <-started; err != nil {
		t.Fatalf("%v; `make test` installs the programs that the tests need", err)
	}
	stop = sync.OnceFunc(func() {
		// Xvfb removes its socket only when it is asked to end.
		_ = cmd.Process.Signal(syscall.SIGTERM)
		kill := time.AfterFunc(5*time.Second, func() { _ = cmd.Process.Kill() })
		defer kill.Stop()
		_ = cmd.Wait()
	})
	t.Cleanup(stop)
	return stop
}

// Screenshot returns what the user sees on the whole desktop.
func (d *Desktop) Screenshot() image.Image {
	d.t.Helper()
	picture, err := d.Conn.Picture(xproto.Drawable(d.Conn.Root), d.Conn.Area(d.Conn.Root), false)
	Must(d.t, err)
	return picture
}

// Held lists the keys and buttons that are down, as "key 50" and "button 1".
func (d *Desktop) Held() []string {
	d.t.Helper()
	keys, buttons, err := d.Conn.Held()
	Must(d.t, err)
	var held []string
	for _, key := range keys {
		held = append(held, fmt.Sprint("key ", key))
	}
	for _, button := range buttons {
		held = append(held, fmt.Sprint("button ", button))
	}
	return held
}

// Pointer returns where the pointer is.
func (d *Desktop) Pointer() image.Point {
	d.t.Helper()
	p, err := d.Conn.Pointer()
	Must(d.t, err)
	return p
}

// Sync returns once the window manager has passed on all earlier input.
func (d *Desktop) Sync() {
	d.t.Helper()
	// The manager holds back each press of a triple click in turn.
	for range 4 {
		if !d.Conn.SyncManager(d.t.Context(), Timeout) {
			d.t.Fatal("the window manager does not answer")
		}
	}
}

// Eventually waits until cond holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, cond func() bool) {
	t.Helper()
	if !screen.Poll(t.Context(), Timeout, cond) {
		t.Fatalf("gave up waiting for: %s", what)
	}
}

// Must fails the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
