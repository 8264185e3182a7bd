package waylandtest

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"chaperone/computer/screen"
	"chaperone/internal/testkit/screentest"
	"chaperone/internal/testkit/xtest"
)

//go:embed probe.py
var probeSource string

// A Probe is a native Wayland window of the GTK application "probe".
type Probe struct {
	Area image.Rectangle

	stdin  io.Writer
	mu     sync.Mutex
	events []screentest.Event
}

// OpenProbe waits until it is in its place and has the focus.
func OpenProbe(on Desktop, spec screentest.Spec) *Probe {
	d := on.base()
	d.t.Helper()
	// At a scale of 1.5, only an even size is one of whole pixels.
	size, c, name := times(spec.Area.Size(), 0.5/d.scale).Mul(2), spec.Colour, "probe"
	if spec.Owner != screen.Application {
		name = screen.Class
	}
	cmd := d.python(probeSource, name, spec.Title, fmt.Sprintf("rgb(%d,%d,%d)", c.R, c.G, c.B), fmt.Sprint(size.X), fmt.Sprint(size.Y))
	if spec.Owner == screen.Own { // A window belongs to the process that has connected.
		conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: filepath.Join(d.home, "wayland-0")})
		xtest.Must(d.t, err)
		defer conn.Close()
		socket, err := conn.File()
		xtest.Must(d.t, err)
		defer socket.Close()
		cmd.ExtraFiles, cmd.Env = []*os.File{socket}, append(cmd.Env, "WAYLAND_SOCKET=3")
	}
	log, err := cmd.StdoutPipe()
	xtest.Must(d.t, err)
	p := &Probe{}
	p.stdin, err = cmd.StdinPipe()
	xtest.Must(d.t, err)
	closeAtEnd(on, spec.Title)
	xtest.Spawn(d.t, cmd)
	p.Area = on.Place(spec.Title, spec.Area.Min)
	go p.read(log, d.scale)
	xtest.Eventually(d.t, "the probe to have the focus", func() bool {
		return slices.ContainsFunc(p.all(), func(e screentest.Event) bool { return e.Kind == focused })
	})
	return p
}

// python uses the system's own, as only that has the bindings to GTK.
func (d *session) python(source string, args ...string) *exec.Cmd {
	cmd := exec.Command("/usr/bin/python3", append([]string{"-c", source}, args...)...)
	cmd.Env, cmd.Stderr = append(d.Env(), "GDK_BACKEND=wayland"), os.Stderr
	return cmd
}

// closeAtEnd has the test wait, as it ends, until a window that is opened after this call has closed.
func closeAtEnd(on Desktop, title string) {
	t := on.base().t
	t.Cleanup(func() {
		screen.Poll(context.Background(), xtest.Timeout, func() bool { return t.Failed() || !on.isOpen(title) }) // The test's context has ended.
	})
}

// OpenForm opens the window of an [xtest.Form] with the fields Name and Password. If copied is set,
// it puts that on the clipboard. It returns the middle of each control.
func OpenForm(on Desktop, title, copied string) map[string]image.Point {
	d := on.base()
	d.t.Helper()
	cmd := d.python(xtest.FormSource, title, "Name", "Password")
	commands, err := cmd.StdinPipe()
	xtest.Must(d.t, err)
	out, err := cmd.StdoutPipe()
	xtest.Must(d.t, err)
	closeAtEnd(on, title)
	xtest.Spawn(d.t, cmd)
	on.Place(title, times(image.Pt(80, 80), d.scale))
	answers := json.NewDecoder(out)
	send := func(command ...string) image.Point {
		var state struct{ Box image.Rectangle }
		xtest.Must(d.t, errors.Join(json.NewEncoder(commands).Encode(command), answers.Decode(&state)))
		return on.surface(title).Add(times(state.Box.Min.Add(state.Box.Max), d.scale/2))
	}
	places := map[string]image.Point{}
	for _, name := range []string{"Name", "Password", "Back", "Pay"} {
		places[name] = send("", name, "")
	}
	if copied != "" {
		on.Hold("shift")() // An application may copy only in answer to input.
		send("copy", "CLIPBOARD", copied)
	}
	return places
}

// focused is the probe's own kind of event.
const focused screentest.Kind = "focused"

func (p *Probe) read(log io.Reader, scale float64) {
	for lines := json.NewDecoder(log); ; {
		var e struct {
			screentest.Event
			X, Y float64
		}
		if lines.Decode(&e) != nil {
			return
		}
		e.At = p.Area.Min.Add(image.Pt(int(math.Round(e.X*scale)), int(math.Round(e.Y*scale))))
		p.mu.Lock()
		p.events = append(p.events, e.Event)
		p.mu.Unlock()
	}
}

func (p *Probe) all() []screentest.Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.events)
}

// Events returns the input that it has received, of these kinds or of all.
func (p *Probe) Events(kinds ...screentest.Kind) []screentest.Event {
	return slices.DeleteFunc(p.all(), func(e screentest.Event) bool {
		return e.Kind == focused || kinds != nil && !slices.Contains(kinds, e.Kind)
	})
}

// Text returns all that has been entered.
func (p *Probe) Text() (text string) {
	for _, e := range p.Events(screentest.Text) {
		text += e.Text
	}
	return text
}

// Show has the window draw a text, in black.
func (p *Probe) Show(text string) { _, _ = fmt.Fprintln(p.stdin, text) }
