package x11

import (
	"image"
	"slices"
	"sync"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// A userWatch tells when the user works their own applications.
type userWatch struct {
	*windowFinder
	senders senders
	active  func()

	down keyState
	// position is where the pointer is, and rest where it was after its last move beyond [screen.Jitter].
	position, rest image.Point
}

// WatchUser calls active, on one goroutine, for the keys, buttons and moves that
// are not this process's and not meant for Chaperone.
func WatchUser(active func()) (stop func(), err error) {
	f, err := dialWindowFinder(xconn.Address{})
	if err != nil {
		return nil, err
	}
	w := &userWatch{windowFinder: f, active: active}
	stopRecorder, err := w.start()
	if err != nil {
		f.conn.Close()
		return nil, err
	}
	return sync.OnceFunc(func() {
		stopRecorder()
		f.conn.Close()
	}), nil
}

func (w *userWatch) start() (stop func(), err error) {
	if w.senders, err = newSenders(w.conn); err != nil {
		return nil, err
	}
	if err := w.down.read(w.conn); err != nil {
		return nil, err
	}
	if w.position, err = w.conn.Pointer(); err != nil {
		return nil, err
	}
	w.rest = w.position
	return startRecorder(w.conn, listener{last: xproto.MotionNotify, input: w.notice})
}

func (w *userWatch) notice(e inputEvent) {
	var reached window
	var err error
	switch e.kind {
	case xproto.KeyPress, xproto.KeyRelease:
		if !w.down.note(e) || e.signed || !w.isOrdinary(e, &w.down) {
			return
		}
		reached, err = w.focused()
	case xproto.MotionNotify:
		w.position = e.at
		ours, _ := w.senders.whose(e)
		if !ours && e.at.In(image.Rectangle{w.rest, w.rest}.Inset(-screen.Jitter)) {
			return
		}
		if w.rest = e.at; ours {
			return
		}
		reached, err = w.at(e.at)
	case xproto.ButtonPress:
		if ours, _ := w.senders.whose(e); ours {
			return
		}
		reached, err = w.at(w.position)
	default:
		return
	}
	if err == nil && reached.owner == screen.Application {
		w.active()
	}
}

// isOrdinary reports whether a key is no modifier, and ends no global chord. The
// pause key would otherwise pause twice, and so resume.
func (f *windowFinder) isOrdinary(e inputEvent, down *keyState) bool {
	code := xproto.Keycode(e.detail)
	modifiers, err := xproto.GetModifierMapping(f.conn.X).Reply()
	return err == nil && !slices.Contains(modifiers.Keycodes, code) && !isWatched(code, down)
}

// UserInput implements [screen.InputCounter].
func (d *Driver) UserInput(w screen.Window) uint64 {
	h := d.focus.hover
	if h == nil {
		return 0
	}
	h.catchUp()
	return h.inputs.Of(w.ID).Load()
}
