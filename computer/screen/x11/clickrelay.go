package x11

import (
	"context"
	"image"
	"maps"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen/xconn"
)

const (
	// popupRetention covers the time between a click and its event from the recorder.
	popupRetention = 2 * time.Second
	// clickTolerance is how far a click may slip, in pixels.
	clickTolerance = 8
)

// A clickRelay gives a window the user's click that an open menu took instead.
// It does so only for a menu: a screen lock takes clicks too.
type clickRelay struct {
	*windowFinder
	window  xproto.Window
	senders senders

	position image.Point
	// click is a press of the main button that the window has not got, or nil.
	click *lostClick

	mu     sync.Mutex
	popups map[xproto.Window]popupWindow
}

type lostClick struct {
	at       image.Point
	released bool
}

type popupWindow struct {
	area image.Rectangle
	menu bool
	// closed is zero while it is open.
	closed time.Time
}

// start begins to relay clicks. The caller must pass the events about the root window's children to notice.
func (r *clickRelay) start() (stop func(), err error) {
	if r.senders, err = newSenders(r.conn); err != nil {
		return nil, err
	}
	if r.position, err = r.conn.Pointer(); err != nil {
		return nil, err
	}
	windows, err := r.stack()
	if err != nil {
		return nil, err
	}
	for _, w := range windows {
		if w.popup {
			r.notePopup(w.frame)
		}
	}
	return startRecorder(r.conn, listener{
		last: xproto.MotionNotify, input: r.follow, marked: r.deliver,
		pressed: func(w xproto.Window) {
			if w == r.window {
				r.click = nil
			}
		},
	})
}

func (r *clickRelay) notice(event xgb.Event) {
	switch e := event.(type) {
	case xproto.MapNotifyEvent:
		if e.OverrideRedirect {
			r.notePopup(e.Window)
		}
	case xproto.ConfigureNotifyEvent:
		r.changePopup(e.Window, func(p *popupWindow) { p.area = xconn.Rect(e.X, e.Y, e.Width, e.Height) })
	case xproto.UnmapNotifyEvent:
		r.changePopup(e.Window, func(p *popupWindow) { p.closed = time.Now() })
	}
}

func (r *clickRelay) notePopup(id xproto.Window) {
	if a, err := xproto.GetWindowAttributes(r.conn.X, id).Reply(); err != nil || a.Class == xproto.WindowClassInputOnly {
		return
	}
	w := r.identify(id)
	if w.popup = true; w.mark {
		return
	}
	p := popupWindow{area: w.area, menu: r.describe(w).Menu}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forgetPopups()
	r.popups[id] = p
}

func (r *clickRelay) changePopup(w xproto.Window, change func(*popupWindow)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if p, ok := r.popups[w]; ok && p.closed.IsZero() {
		change(&p)
		r.popups[w] = p
	}
}

func (r *clickRelay) forgetPopups() {
	maps.DeleteFunc(r.popups, func(_ xproto.Window, p popupWindow) bool {
		return !p.closed.IsZero() && time.Since(p.closed) > popupRetention
	})
}

// besideMenu reports whether a menu was open just now, and no popup lay over a point.
func (r *clickRelay) besideMenu(at image.Point) (menu bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.forgetPopups()
	for _, p := range r.popups {
		if at.In(p.area) {
			return false
		}
		menu = menu || p.menu
	}
	return menu
}

func (r *clickRelay) follow(e inputEvent) {
	switch e.kind {
	case xproto.MotionNotify:
		r.position = e.at
	case xproto.ButtonPress:
		r.click = nil
		if !r.besideMenu(r.position) || !r.isMain(e.detail) {
			return
		}
		// The agent's own clicks pass through the window, and must never reach it.
		if ours, known := r.senders.whose(e); known && !ours {
			r.click = &lostClick{at: r.position}
		}
	case xproto.ButtonRelease:
		c := r.click
		if c == nil || c.released {
			return
		}
		// The window manager may be holding the press back, and yet pass it on.
		// By the time that the mark is recorded, it has.
		c.released = r.position.In(image.Rectangle{c.at, c.at}.Inset(-clickTolerance)) && r.conn.SyncManager(context.Background(), shortTimeout)
		if !c.released {
			r.click = nil
			return
		}
		xproto.NoOperation(r.conn.X)
		_ = r.conn.Sync()
	}
}

func (r *clickRelay) isMain(button byte) bool {
	reply, err := xproto.GetPointerMapping(r.conn.X).Reply()
	return err == nil && button > 0 && int(button) <= len(reply.Map) && reply.Map[button-1] == xproto.ButtonIndex1
}

// deliver sends the click to the window itself, so that it can reach no other.
func (r *clickRelay) deliver() {
	c := r.click
	if c == nil || !c.released {
		return
	}
	r.click = nil
	area := r.conn.Area(r.window)
	if w, err := r.at(c.at); err != nil || w.client != r.window || !c.at.In(area) || !r.besideMenu(c.at) {
		return
	}
	within := c.at.Sub(area.Min)
	e := xproto.ButtonPressEvent{
		Root: r.conn.Root, Event: r.window, SameScreen: true,
		RootX: int16(c.at.X), RootY: int16(c.at.Y), EventX: int16(within.X), EventY: int16(within.Y),
	}
	for _, kind := range []byte{xproto.MotionNotify, xproto.ButtonPress, xproto.ButtonRelease} {
		data := e.Bytes() // The three have one layout.
		if data[0] = kind; kind != xproto.MotionNotify {
			data[1] = xproto.ButtonIndex1
		}
		xproto.SendEvent(r.conn.X, false, r.window, xproto.EventMaskNoEvent, string(data))
	}
	_ = r.conn.Sync()
}
