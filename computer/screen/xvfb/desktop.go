// Package xvfb runs the separate desktop: an X server with no screen, and in
// a sandbox a window manager and a session bus. None of them outlives this process.
package xvfb

import (
	"bufio"
	"cmp"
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

	"chaperone/computer/internal/apps"
	"chaperone/computer/screen/xconn"
)

const (
	geometry   = "1280x800x24"
	background = 0x3b5368
	startLimit = time.Minute
)

//go:embed openbox.xml
var openboxConfig string

// noKeyring keeps the bus from starting a keyring, whose dialog for a new password
// would take the keyboard whenever a browser starts.
const noKeyring = "[D-BUS Service]\nName=org.freedesktop.secrets\nExec=/bin/false\n"

// Options say which files a desktop has.
type Options struct {
	// Home is its home folder. Left empty, it has one that ends with it.
	Home string
	// Shared are the folders of the user's that it may read and change.
	Shared []string
}

// A Desktop is a running separate desktop. It may be used from any goroutine.
type Desktop struct {
	// Display is the server's name, and Authority the file with its cookie.
	Display, Authority string
	// Bus is the address of its session bus.
	Bus string
	// Unconfined says why its programs can reach the user's files or display, if they can.
	Unconfined error

	// dir is removed at the end. Its programs have runDir, which lies in it.
	dir, runDir string
	// home is where its programs find their home folder.
	home    string
	sandbox *sandbox // It is nil if none could start.

	mu    sync.Mutex
	group *group // It is nil once closed.
}

// Start starts a desktop. The context bounds only the start.
func Start(ctx context.Context, opts Options) (*Desktop, error) {
	if err := checkPrograms(); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "chaperone-desktop-")
	if err != nil {
		return nil, fmt.Errorf("cannot start the separate desktop: %w", err)
	}
	run := filepath.Join(dir, "run")
	d := &Desktop{dir: dir, runDir: run, Authority: filepath.Join(run, "Xauthority"), Bus: "unix:path=" + filepath.Join(run, "bus")}
	if d.group, err = startGroup(dir); err == nil {
		ctx, cancel := context.WithTimeout(ctx, startLimit)
		defer cancel()
		err = d.start(ctx, newLayout(dir, cmp.Or(opts.Home, filepath.Join(dir, "home")), opts.Shared))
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

func (d *Desktop) start(ctx context.Context, files layout) error {
	cookie, services := make([]byte, 16), filepath.Join(d.runDir, "dbus-1", "services")
	_, _ = rand.Read(cookie) // It is documented never to fail.
	if err := errors.Join(
		os.Mkdir(d.runDir, 0o700), os.Mkdir(filepath.Join(d.dir, "tmp"), 0o700), os.MkdirAll(files.home, 0o700),
		os.WriteFile(d.Authority, xconn.Authority(cookie), 0o600), os.WriteFile(filepath.Join(d.dir, "bookmarks"), files.bookmarks(), 0o600),
		os.MkdirAll(services, 0o700), os.WriteFile(filepath.Join(services, "org.freedesktop.secrets.service"), []byte(noKeyring), 0o600),
	); err != nil {
		return err
	}
	d.home = files.home
	// Through shared memory the server would read the windows of the user's own programs for a client.
	number, err := d.serve(ctx, d.command("Xvfb", "-displayfd", "3", "-auth", d.Authority,
		"-nolisten", "tcp", "-noreset", "-extension", "MIT-SHM", "-screen", "0", geometry), nil)
	if err != nil {
		return err
	}
	d.Display = ":" + number
	if err := d.startBus(ctx, files); err != nil {
		return err
	}
	if err := d.startManager(); err != nil {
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

// startBus starts the session bus as the sandbox's first program, or else with no sandbox.
// With a bus of its own, an application that is also open on the user's screen
// starts afresh here, instead of opening a window there.
func (d *Desktop) startBus(ctx context.Context, files layout) error {
	serve := func(prepare func(*exec.Cmd)) error {
		_, err := d.serve(ctx, d.command("dbus-daemon", "--session", "--nofork", "--address=unix:runtime=yes", "--print-address=3"), prepare)
		return err
	}
	box, err := newSandbox(files)
	if err == nil {
		d.home, d.sandbox = files.userHome, box
		if err = box.open(serve); !errors.Is(err, errEnded) {
			d.Unconfined = d.group.unscoped
			return err
		}
	}
	d.home, d.sandbox, d.Unconfined = files.home, nil, err
	return serve(nil)
}

// Menu returns the applications that can be started here. It has no terminal, since
// input on this desktop runs unasked and a terminal would make that any command.
func (d *Desktop) Menu() (entries []apps.App) {
	for _, a := range apps.Installed() {
		if !a.Shell && (d.sandbox == nil || !a.OwnSandbox && d.sandbox.shows(a.Program)) {
			entries = append(entries, a.OnSeparateDesktop())
		}
	}
	return entries
}

func (d *Desktop) startManager() error {
	config, menu := filepath.Join(d.runDir, "openbox.xml"), filepath.Join(d.runDir, "menu.xml")
	if err := errors.Join(
		os.WriteFile(menu, []byte(menuXML(d.Menu())), 0o600),
		os.WriteFile(config, []byte(strings.Replace(openboxConfig, "MENU_FILE", escapeXML(menu), 1)), 0o600),
	); err != nil {
		return err
	}
	return d.group.serve(d.confined(d.command("openbox", "--sm-disable", "--config-file", config)))
}

func (d *Desktop) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Env = d.environment(os.Environ())
	return cmd
}

// confined puts a command into the sandbox, if there is one.
func (d *Desktop) confined(cmd *exec.Cmd) *exec.Cmd {
	if d.sandbox != nil {
		d.sandbox.confine(cmd)
	} else if cmd.Dir == "" {
		cmd.Dir = d.home
	}
	return cmd
}

var errEnded = errors.New("ended at once")

// serve starts a server, and returns the line that it writes to descriptor 3
// once it is ready. If set, prepare may rewrite the command.
func (d *Desktop) serve(ctx context.Context, cmd *exec.Cmd, prepare func(*exec.Cmd)) (string, error) {
	log, err := os.CreateTemp(d.dir, "*.log")
	if err != nil {
		return "", err
	}
	defer log.Close()
	ready, announce, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer ready.Close()
	cmd.Stderr, cmd.ExtraFiles = log, []*os.File{announce}
	if prepare != nil {
		prepare(cmd)
	}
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
		return "", fmt.Errorf("%s %w, saying: %.400s", cmd.Args[0], errEnded, strings.Join(strings.Fields(string(said)), " "))
	}
	return strings.TrimSpace(line), nil
}

// Start starts a program on the desktop. It is ended by Close.
func (d *Desktop) Start(cmd *exec.Cmd) error {
	return d.Use(func() error {
		cmd.Env = d.environment(cmd.Environ())
		return d.group.start(d.confined(cmd))
	})
}

// Use calls f while the desktop is certain to be up. Afterwards its number may
// be another display's.
func (d *Desktop) Use(f func() error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.group == nil {
		return errors.New("the separate desktop has been closed; start a new task")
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
	if d.sandbox != nil {
		d.sandbox.close()
	}
	return os.RemoveAll(d.dir)
}
