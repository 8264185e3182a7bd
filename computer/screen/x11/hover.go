package x11

import (
	"context"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
)

// hoverDelay is how long after the pointer's last move over a window the
// window manager may yet give it the focus for that.
const hoverDelay = 1500 * time.Millisecond

// A hoverWatch notices when the focus has only followed the pointer, as it does
// on the user's way to Approve. Nobody chose the window that has it then. The
// watch reads moves, presses and changes of the focus in the server's order.
type hoverWatch struct {
	*windowFinder
	stopRecorder func()
	marks        atomic.Uint64
	// from is the client window that the focus has left by following the pointer, or 0.
	from   atomic.Uint32
	inputs screen.InputCounts

	// The rest is the recorder's alone.
	down     keyState
	position image.Point
	// entered says when the pointer last moved in each frame that it has entered since the last press.
	entered map[xproto.Window]time.Time
	// chosen is the client that last got the focus in any other way, and holder the application's that has it.
	chosen, holder xproto.Window
}

func watchHover(f *windowFinder, focused xproto.Window) (_ *hoverWatch, err error) {
	h := &hoverWatch{windowFinder: f, entered: map[xproto.Window]time.Time{}, chosen: focused, holder: focused}
	if h.position, err = f.conn.Pointer(); err != nil {
		return nil, err
	}
	if h.stopRecorder, err = startRecorder(f.conn, listener{
		last: xproto.MotionNotify, input: h.follow, focused: h.noticeFocus, marked: func() { h.marks.Add(1) },
	}); err != nil {
		return nil, err
	}
	return h, nil
}

func (h *hoverWatch) stop() {
	if h != nil {
		h.stopRecorder()
	}
}

// catchUp waits until the watch has read all input so far. The server must not be held.
func (h *hoverWatch) catchUp() {
	if h == nil {
		return
	}
	seen := h.marks.Load()
	xproto.NoOperation(h.conn.X)
	// The server sends the recording along with its other answers.
	screen.Poll(context.Background(), shortTimeout, func() bool { return h.conn.Sync() != nil || h.marks.Load() > seen })
}

// origin catches up, and returns the window that the focus has left by following the pointer if
// that is still on screen.
func (h *hoverWatch) origin() window {
	if h == nil {
		return window{}
	}
	h.catchUp()
	if client := xproto.Window(h.from.Load()); client != 0 && h.conn.Viewable(client) {
		return h.identify(h.conn.Top(client))
	}
	return window{}
}

func (h *hoverWatch) follow(e inputEvent) {
	switch e.kind {
	case xproto.MotionNotify:
		// A window that opens under the pointer has not been entered.
		frame := h.frameAt(e.at)
		if _, again := h.entered[frame]; again || frame != h.frameAt(h.position) {
			h.entered[frame] = time.Now()
		}
		h.position = e.at
	case xproto.ButtonPress, xproto.ButtonRelease:
		if e.detail > xproto.ButtonIndex3 {
			return
		}
		if w, _ := h.at(h.position); w.owner == screen.Application {
			if e.kind == xproto.ButtonPress && e.sender != h.conn.Setup.ResourceIdBase && h.position.In(h.conn.Area(w.client)) {
				h.inputs.Of(uint64(w.client)).Add(1)
			}
			clear(h.entered)
			if w.client == h.holder {
				h.choose(w.client)
			}
		}
	case xproto.KeyPress, xproto.KeyRelease:
		if !h.down.note(e) || e.signed && len(h.entered) == 0 && h.from.Load() == 0 || !h.chooses(e) {
			return
		}
		if w, _ := h.focused(); w.owner == screen.Application {
			if !e.signed && !h.isManagerChord() {
				h.inputs.Of(uint64(w.client)).Add(1)
			}
			clear(h.entered)
			h.choose(h.holder)
		}
	}
}

// chooses reports whether a key's press accepts the focused window, or may pick
// another. The agent's keys go on while the user's hand moves, so of those only
// a window manager's chord counts.
func (h *hoverWatch) chooses(e inputEvent) bool {
	if !e.signed {
		return h.isOrdinary(e, &h.down)
	}
	return h.isManagerChord()
}

// isManagerChord reports whether Alt or Super is down, as on the way to another window.
func (h *hoverWatch) isManagerChord() bool {
	mapping, err := xproto.GetModifierMapping(h.conn.X).Reply()
	if err != nil {
		return false
	}
	const alt, super = 3, 6
	each := int(mapping.KeycodesPerModifier)
	return slices.ContainsFunc(slices.Concat(mapping.Keycodes[alt*each:][:each], mapping.Keycodes[super*each:][:each]),
		func(code xproto.Keycode) bool { return h.down[code] })
}

func (h *hoverWatch) noticeFocus(focus xproto.Window) {
	w := h.holderOf(focus)
	if w.owner != screen.Application {
		return
	}
	again := w.client == h.holder && h.from.Load() != 0 // A toolkit passes the focus on within its window.
	h.holder = w.client
	// Keys that are sent to the window behind a modal dialog go to the dialog.
	modal := h.conn.HasAtom(w.client, "_NET_WM_STATE", "_NET_WM_STATE_MODAL")
	switch hovered := time.Since(h.entered[w.frame]) < hoverDelay; {
	case w.frame == 0 && (!hovered || h.from.Load() != 0):
		// The window manager parks the focus between two windows.
	case w.client != h.chosen && (again || hovered && !modal) && h.conn.Viewable(h.chosen):
		h.from.Store(uint32(h.chosen))
	default:
		h.choose(w.client)
	}
}

func (h *hoverWatch) choose(client xproto.Window) {
	h.chosen = client
	h.from.Store(0)
}
