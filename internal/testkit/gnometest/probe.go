package gnometest

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"sync"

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

// Probe opens one, and waits until it is in its place and has the focus.
func (d *Desktop) Probe(title string, area image.Rectangle, c color.RGBA) *Probe {
	d.t.Helper()
	size, corner := area.Size().Div(d.scale), area.Min.Div(d.scale)
	// Only the system's own Python has the bindings to GTK.
	cmd := exec.Command("/usr/bin/python3", "-c", probeSource, title, fmt.Sprintf("rgb(%d,%d,%d)", c.R, c.G, c.B), fmt.Sprint(size.X), fmt.Sprint(size.Y))
	cmd.Env, cmd.Stderr = append(d.Env(), "GDK_BACKEND=wayland"), os.Stderr
	log, err := cmd.StdoutPipe()
	xtest.Must(d.t, err)
	p := &Probe{Area: area}
	p.stdin, err = cmd.StdinPipe()
	xtest.Must(d.t, err)
	d.t.Cleanup(func() {
		for gone := false; !gone && !d.t.Failed(); { // The test's context has ended.
			gone = d.eval("!"+titled(title)) == "true"
		}
	})
	xtest.Spawn(d.t, cmd)
	go p.read(log, float64(d.scale))

	d.Await(title)
	d.eval(fmt.Sprintf("const w = %s.meta_window; w.move_frame(true, %d, %d); Main.activateWindow(w)", titled(title), corner.X, corner.Y))
	xtest.Eventually(d.t, "the probe in its place", func() bool { return d.Await(title) == area })
	xtest.Eventually(d.t, "the probe to have the focus", func() bool {
		return slices.ContainsFunc(p.all(), func(e screentest.Event) bool { return e.Kind == focused })
	})
	return p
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
