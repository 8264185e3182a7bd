package xtest

import (
	"cmp"
	"image"
	"image/color"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen/xconn"
)

// ProbeOptions describe a probe window. The zero value works.
type ProbeOptions struct {
	// Title and Class are "Probe" unless given.
	Title, Class string
	// Area is the inside of the window.
	Area   image.Rectangle
	Colour color.RGBA
	// PID, unless zero, is the process that the window claims to belong to.
	PID int
}

// A Probe is a window of one colour that logs the input it receives.
type Probe struct {
	Window

	desktop *Desktop
	conn    *xconn.Conn
	keymap  *xconn.Keymap // It is nil when it has to be read again.
	marks   atomic.Int64

	mu     sync.Mutex
	events []Event
	last   time.Time
}

// Probe opens a probe window, on top and with the focus.
func (d *Desktop) Probe(opts ProbeOptions) *Probe {
	d.t.Helper()
	c := d.dial()
	id, err := xproto.NewWindowId(c.X)
	Must(d.t, err)
	p := &Probe{Window: Window{ID: id}, desktop: d, conn: c}
	area := cmp.Or(opts.Area, image.Rect(50, 50, 650, 450))
	colour := cmp.Or(opts.Colour, color.RGBA{R: 0xff, G: 0xff, B: 0xff})
	const input = xproto.EventMaskKeyPress | xproto.EventMaskKeyRelease |
		xproto.EventMaskButtonPress | xproto.EventMaskButtonRelease | xproto.EventMaskPointerMotion
	xproto.CreateWindow(c.X, 0, id, c.Root, int16(area.Min.X), int16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy()),
		0, xproto.WindowClassInputOutput, 0, xproto.CwBackPixel|xproto.CwEventMask,
		[]uint32{uint32(colour.R)<<16 | uint32(colour.G)<<8 | uint32(colour.B), input})

	class := cmp.Or(opts.Class, "Probe")
	c.SetText(id, "_NET_WM_NAME", "UTF8_STRING", cmp.Or(opts.Title, "Probe"))
	c.SetText(id, "WM_CLASS", "STRING", strings.ToLower(class)+"\x00"+class+"\x00")
	c.SetNumbers(id, "WM_PROTOCOLS", xproto.AtomAtom, uint32(c.Atom("_NET_WM_PING")))
	if opts.PID != 0 {
		c.SetNumbers(id, "_NET_WM_PID", xproto.AtomCardinal, uint32(opts.PID))
	}
	const userPosition, hasGravity = 1, 1 << 9
	hints := [18]uint32{0: userPosition | hasGravity, 17: xproto.GravityStatic}
	c.SetNumbers(id, "WM_NORMAL_HINTS", xproto.AtomWmSizeHints, hints[:]...)

	c.OnEvent(p.handle)
	xproto.MapWindow(c.X, id)
	Eventually(d.t, "the probe window", func() bool { return c.Viewable(id) })
	d.Activate(p.Window)
	p.Window = d.describe(id)
	return p
}

func (p *Probe) handle(event xgb.Event) {
	switch e := event.(type) {
	case xproto.MappingNotifyEvent:
		p.keymap = nil
	case xproto.ClientMessageEvent:
		if e.Type != p.conn.Atom("WM_PROTOCOLS") {
			p.marks.Add(1)
		} else if e.Data.Data32[0] == uint32(p.conn.Atom("_NET_WM_PING")) {
			p.conn.TellManager(p.conn.Root, "WM_PROTOCOLS", e.Data.Data32...)
		}
	case xproto.KeyPressEvent:
		p.logKey(KeyDown, e)
	case xproto.KeyReleaseEvent:
		p.logKey(KeyUp, xproto.KeyPressEvent(e))
	case xproto.ButtonPressEvent:
		p.log(Event{Kind: ButtonDown, Button: int(e.Detail)}, e.RootX, e.RootY, e.State)
	case xproto.ButtonReleaseEvent:
		p.log(Event{Kind: ButtonUp, Button: int(e.Detail)}, e.RootX, e.RootY, e.State)
	case xproto.MotionNotifyEvent:
		p.log(Event{Kind: Motion}, e.RootX, e.RootY, e.State)
	}
}

// logKey reads the keymap only when it needs it, as real toolkits do.
func (p *Probe) logKey(kind Kind, e xproto.KeyPressEvent) {
	if p.keymap == nil {
		var err error
		if p.keymap, err = p.conn.Keymap(); err != nil {
			return
		}
	}
	sym, text := decode(p.keymap[e.Detail], e.State)
	p.log(Event{Kind: kind, Keysym: sym, Time: e.Time, Text: text}, e.RootX, e.RootY, e.State)
}

func (p *Probe) log(e Event, x, y int16, state uint16) {
	e.At, e.Modifiers = image.Pt(int(x), int(y)), modifierNames(state)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events, p.last = append(p.events, e), time.Now()
}

// Last returns when the latest event arrived.
func (p *Probe) Last() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.last
}

// Sync returns once the probe has logged all input that the server has taken.
func (p *Probe) Sync() {
	p.desktop.t.Helper()
	p.desktop.Sync()
	seen := p.marks.Load()
	xproto.SendEvent(p.conn.X, false, p.ID, 0, p.conn.Message(p.ID, "PROBE_MARK"))
	Eventually(p.desktop.t, "the probe to catch up", func() bool { return p.marks.Load() > seen })
}

// Events syncs and returns the events of the given kinds, or of all kinds.
func (p *Probe) Events(kinds ...Kind) []Event {
	p.desktop.t.Helper()
	p.Sync()
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(p.events), func(e Event) bool {
		return len(kinds) > 0 && !slices.Contains(kinds, e.Kind)
	})
}

// Presses syncs and returns the presses of keys and buttons.
func (p *Probe) Presses() []Event { return p.Events(KeyDown, ButtonDown) }

// Text syncs and returns what has been typed into the window.
func (p *Probe) Text() string {
	p.desktop.t.Helper()
	var text strings.Builder
	for _, e := range p.Events(KeyDown) {
		text.WriteString(e.Text)
	}
	return text.String()
}

// Reset syncs and forgets the events so far.
func (p *Probe) Reset() {
	p.desktop.t.Helper()
	p.Sync()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.events = nil
}

// Close closes the window, as if its application had quit.
func (p *Probe) Close() {
	p.desktop.t.Helper()
	Must(p.desktop.t, xproto.DestroyWindowChecked(p.conn.X, p.ID).Check())
	p.desktop.Sync()
}
