// Package xvfb runs the separate desktop: an X server with no screen, a window
// manager and a session bus, none of which outlives this process.
package xvfb

import (
	"bufio"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/jezek/xgb/xproto"

	"chaperone/internal/screen/xconn"
)

const (
	geometry   = "1280x800x24"
	background = 0x3b5368
	startLimit = time.Minute
)

//go:embed openbox.xml
var openboxConfig string

// A Desktop is a running separate desktop. It may be used from any goroutine.
type Desktop struct {
	// Display is the server's name, and Authority the file with its cookie.
	Display, Authority string
	// Bus is the address of its session bus.
	Bus string

	dir string

	mu    sync.Mutex
	group *group // nil once closed
}

// Start starts a desktop. The context bounds only the start.
func Start(ctx context.Context) (*Desktop, error) {
	if err := checkPrograms(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "chaperone-desktop-")
	if err != nil {
		return nil, fmt.Errorf("cannot start the separate desktop: %w", err)
	}
	d := &Desktop{dir: dir, Authority: filepath.Join(dir, "Xauthority"), Bus: "unix:path=" + filepath.Join(dir, "bus")}
	if d.group, err = startGroup(dir); err == nil {
		ctx, cancel := context.WithTimeout(ctx, startLimit)
		defer cancel()
		err = d.start(ctx)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start the separate desktop: %w", err), d.Close())
	}
	return d, nil
}

func checkPrograms() error {
	if runtime.GOOS != "linux" {
		return fmt.Errorf("the separate desktop exists only on Linux, not on %s", runtime.GOOS)
	}
	var programs, debian, fedora []string
	for _, p := range []struct{ program, debian, fedora string }{
		{"Xvfb", "xvfb", "xorg-x11-server-Xvfb"}, {"openbox", "openbox", "openbox"}, {"dbus-daemon", "dbus", "dbus-daemon"},
	} {
		if _, err := exec.LookPath(p.program); err != nil {
			programs, debian, fedora = append(programs, p.program), append(debian, p.debian), append(fedora, p.fedora)
		}
	}
	if len(programs) > 0 {
		return fmt.Errorf("the separate desktop needs %s; run `sudo apt install %s` (on Fedora, `sudo dnf install %s`)",
			strings.Join(programs, ", "), strings.Join(debian, " "), strings.Join(fedora, " "))
	}
	return nil
}

func (d *Desktop) start(ctx context.Context) error {
	cookie := make([]byte, 16)
	_, _ = rand.Read(cookie) // documented never to fail
	config, menu := filepath.Join(d.dir, "openbox.xml"), filepath.Join(d.dir, "menu.xml")
	if err := errors.Join(
		os.WriteFile(d.Authority, xconn.Authority(cookie), 0o600),
		os.WriteFile(menu, []byte(menuXML(installedApps())), 0o600),
		os.WriteFile(config, []byte(strings.Replace(openboxConfig, "MENU_FILE", escapeXML(menu), 1)), 0o600),
	); err != nil {
		return err
	}
	number, err := d.serve(ctx, "Xvfb", "-displayfd", "3", "-auth", d.Authority, "-nolisten", "tcp", "-noreset", "-screen", "0", geometry)
	if err != nil {
		return err
	}
	d.Display = ":" + number
	// With a bus of its own, an application that is also open on the user's
	// screen starts afresh here, instead of opening a window there.
	if _, err := d.serve(ctx, "dbus-daemon", "--session", "--nofork", "--address=unix:runtime=yes", "--print-address=3"); err != nil {
		return err
	}
	if err := d.group.serve(d.command("openbox", "--sm-disable", "--config-file", config)); err != nil {
		return err
	}

	conn, err := xconn.Dial(xconn.Address{Display: d.Display, Authority: d.Authority})
	if err != nil {
		return err
	}
	defer conn.Close()
	if !conn.AwaitManager(ctx, startLimit) {
		return errors.Join(errors.New("openbox did not start; check that it is installed with its themes"), ctx.Err())
	}
	// A model takes a black screen for a broken one.
	xproto.ChangeWindowAttributes(conn.X, conn.Root, xproto.CwBackPixel, []uint32{background})
	xproto.ClearArea(conn.X, false, conn.Root, 0, 0, 0, 0)
	return conn.Sync()
}

func (d *Desktop) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = d.environment(os.Environ())
	cmd.Dir, _ = os.UserHomeDir()
	if _, err := os.Stat(cmd.Dir); err != nil {
		cmd.Dir = ""
	}
	return cmd
}

// serve starts a server, and returns the line that it writes to descriptor 3
// once it is ready.
func (d *Desktop) serve(ctx context.Context, name string, args ...string) (string, error) {
	log, err := os.Create(filepath.Join(d.dir, name+".log"))
	if err != nil {
		return "", err
	}
	defer log.Close()
	ready, announce, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer ready.Close()
	cmd := d.command(name, args...)
	cmd.Stderr, cmd.ExtraFiles = log, []*os.File{announce}
	err = d.group.serve(cmd)
	announce.Close()
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, func() { ready.Close() })()
	line, err := bufio.NewReader(ready).ReadString('\n')
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		said, _ := os.ReadFile(log.Name())
		return "", fmt.Errorf("%s ended at once, saying: %.400s", name, strings.Join(strings.Fields(string(said)), " "))
	}
	return strings.TrimSpace(line), nil
}

// Start starts a program on the desktop. It is ended by Close.
func (d *Desktop) Start(cmd *exec.Cmd) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.group == nil {
		return ErrClosed
	}
	cmd.Env = d.environment(cmd.Environ())
	return d.group.start(cmd)
}

// ErrClosed reports the use of a desktop after Close.
var ErrClosed = errors.New("the separate desktop has been closed; start a new task")

// Use calls f while the desktop is certain to be up. Afterwards its number may
// be another display's.
func (d *Desktop) Use(f func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.group == nil {
		return ErrClosed
	}
	return f()
}

// Close ends the desktop and every program on it.
func (d *Desktop) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.group != nil {
		d.group.end()
		d.group = nil
	}
	return os.RemoveAll(d.dir)
}
