// Package x11 is the screen driver for the X Window System.
package x11

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"chaperone/computer/screen"
	"chaperone/computer/screen/atspi"
	"chaperone/computer/screen/xconn"
)

// How long others may keep the driver waiting.
const (
	appTimeout     = 10 * time.Second
	managerTimeout = 3 * time.Second
	shortTimeout   = time.Second
)

// signature is sent with each key in two fields that the server ignores for
// keys. By it WatchKeys knows this process's input from anyone else's.
var signature = rand.Uint32() | 1

// A Driver is a [screen.Driver] for one X display.
type Driver struct {
	*windowFinder
	*atspi.Reader
	focus    focusTracker
	capturer *capturer
	cleaner  *cleaner
	xkb      byte // It is the extension's opcode, or 0.

	lastPing atomic.Uint32
	pings    sync.Map // Its keys are the numbers of the pings that await an answer.

	// delivered has the answers of the selections' owners.
	delivered      chan xproto.SelectionNotifyEvent
	forwardedInput forwardedInput
}

// Open connects to a display. It captures nothing and sends no input.
func Open(opts screen.Options) (*Driver, error) {
	address := xconn.Address{Display: opts.Display, Authority: opts.Authority}
	f, err := dialWindowFinder(address)
	if err != nil {
		return nil, err
	}
	opcode, ok := f.conn.Extension("XTEST")
	if !ok || !f.hasShape {
		f.conn.Close()
		return nil, errors.New("this X server lacks the XTEST or the SHAPE extension, which input needs; " +
			"turn them on, or use the separate desktop")
	}
	if _, ok := f.conn.Extension("XWAYLAND"); ok && !opts.Private {
		f.conn.Close()
		return nil, errors.New("this X display holds only some windows of a Wayland desktop; set WAYLAND_DISPLAY, " +
			"or use the separate desktop")
	}
	if opts.GuardTerminal {
		f.terminal = f.findTerminal()
	}
	if f.shell, err = watchShell(address, f); err != nil {
		f.conn.Close()
		return nil, err
	}
	d := &Driver{windowFinder: f, focus: focusTracker{windowFinder: f}, xkb: useXKB(f.conn)}
	if d.capturer, err = openCapturer(address, f, !opts.Private); err != nil {
		f.shell.stop()
		f.conn.Close()
		return nil, err
	}
	d.Reader = atspi.NewReader(func(ctx context.Context) string { return d.accessibilityBus(ctx, opts) })
	d.delivered = make(chan xproto.SelectionNotifyEvent, 8)
	d.lastPing.Store(rand.Uint32() >> 1)
	d.conn.OnEvent(func(event xgb.Event) {
		d.focus.notice(event)
		d.noticePong(event)
		d.noticeDelivery(event)
	})
	// GTK answers a ping to those who watch the root window's children, and Qt
	// to those who watch the root window itself.
	d.focus.watch(xproto.EventMaskSubstructureNotify | xproto.EventMaskStructureNotify)
	if !opts.Private { // The separate desktop ends with this process, and its focus follows clicks.
		d.cleaner = &cleaner{conn: d.conn, xtest: opcode, xkb: d.xkb}
		focused, _ := d.focus.application()
		if d.focus.hover, err = watchHover(f, focused.client); err != nil {
			slog.Warn("if the focus follows your mouse, approve typing with the keyboard", "error", err)
		}
		if opts.Display == "" {
			driversFocus.Store(&d.focus)
		}
	}
	return d, nil
}

// accessibilityBus finds the bus of this display's applications, and starts none.
func (d *Driver) accessibilityBus(ctx context.Context, opts screen.Options) string {
	if opts.Private {
		return atspi.Address(ctx, opts.Bus)
	}
	// The user's session bus says nothing about a display other than theirs.
	if address := d.conn.Text(d.conn.Root, "AT_SPI_BUS"); address != "" || opts.Display != "" {
		return address
	}
	return atspi.Address(ctx, os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
}

// Close disconnects, which also ends the redirection of windows.
func (d *Driver) Close() error {
	driversFocus.CompareAndSwap(&d.focus, nil)
	d.Reader.Close()
	d.focus.hover.stop()
	d.cleaner.stop()
	d.shell.stop()
	d.capturer.conn.Close()
	d.conn.Close()
	return nil
}

// Focus implements [screen.Driver].
func (d *Driver) Focus() (screen.Window, error) {
	d.shell.catchUp()
	w, err := d.focus.application()
	return d.describe(w), err
}

// Activate implements [screen.Activator].
func (d *Driver) Activate(ctx context.Context, w screen.Window) error {
	d.focus.hover.catchUp()
	d.conn.TellManager(xproto.Window(w.ID), "_NET_ACTIVE_WINDOW", fromPager, xproto.TimeCurrentTime)
	// A window that has a dialog open passes the focus on to that.
	if !screen.Poll(ctx, managerTimeout, func() bool {
		now, _ := d.focus.observe()
		return now.frame != 0 && (uint64(now.client) == w.ID || uint64(d.conn.Number(now.client, "WM_TRANSIENT_FOR")) == w.ID)
	}) {
		return cmp.Or(ctx.Err(), errors.New("the desktop did not give it the focus"))
	}
	return nil
}

// Prepare implements [screen.Driver].
func (d *Driver) Prepare(ctx context.Context) error {
	if err := d.awaitUser(ctx); err != nil {
		return err
	}
	// The click that approved may still be on its way to moving the focus.
	d.conn.SyncManager(ctx, managerTimeout)
	if err := ctx.Err(); err != nil {
		return err
	}
	return d.focus.restore()
}

func (d *Driver) awaitUser(ctx context.Context) error {
	var failure error
	err := screen.AwaitUser(ctx, func() bool {
		keys, buttons, err := d.conn.Held()
		failure = err
		return len(keys)+len(buttons) == 0
	})
	return cmp.Or(err, failure)
}

// Drain implements [screen.Driver].
func (d *Driver) Drain(ctx context.Context) {
	d.conn.SyncManager(ctx, managerTimeout)
	if w, err := d.focused(); err == nil && d.answersPings(w.client) {
		d.ping(ctx, w.client, shortTimeout)
	}
}

func (d *Driver) answersPings(client xproto.Window) bool {
	return d.conn.HasAtom(client, "WM_PROTOCOLS", "_NET_WM_PING")
}

// ping reports whether, within the limit, a window has read all that was sent
// to it or has closed.
func (d *Driver) ping(ctx context.Context, client xproto.Window, limit time.Duration) bool {
	number := d.sendPing(client)
	defer d.pings.Delete(number)
	return screen.Poll(ctx, limit, func() bool { return !d.awaitsPong(number) || !d.conn.Viewable(client) })
}

func (d *Driver) sendPing(client xproto.Window) (number uint32) {
	number = d.lastPing.Add(1)
	d.pings.Store(number, true)
	xproto.SendEvent(d.conn.X, false, client, 0,
		d.conn.Message(client, "WM_PROTOCOLS", uint32(d.conn.Atom("_NET_WM_PING")), number, uint32(client)))
	return number
}

func (d *Driver) awaitsPong(number uint32) bool {
	_, waiting := d.pings.Load(number)
	return waiting
}

func (d *Driver) noticePong(event xgb.Event) {
	if e, ok := event.(xproto.ClientMessageEvent); ok && e.Type == d.conn.Atom("WM_PROTOCOLS") {
		d.pings.Delete(e.Data.Data32[1])
	}
}

func (d *Driver) sendKey(kind byte, code xproto.Keycode) {
	xtest.FakeInput(d.conn.X, kind, byte(code), 0, 0, int16(signature), int16(signature>>16), 0)
}
