package x11

import (
	"sync/atomic"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
)

// focused returns the window that a key pressed now would reach.
func (f *windowFinder) focused() (window, error) {
	focus, err := f.conn.Focus()
	if err != nil {
		return window{}, err
	}
	if w, ok := f.shellWithKeys(focus); ok {
		return w, nil
	}
	if f.followsPointer(focus) {
		p, err := f.conn.Pointer()
		if err != nil {
			return window{}, err
		}
		return f.at(p)
	}
	return f.holderOf(focus), nil
}

// holderOf returns the window that the server's focus window is part of.
func (f *windowFinder) holderOf(focus xproto.Window) window {
	w := f.identify(f.conn.Top(focus))
	if w.class == "" && w.area.Dx() <= 1 {
		return window{} // A window manager parks the focus there when nobody has it.
	}
	return w
}

func (f *windowFinder) followsPointer(focus xproto.Window) bool {
	return focus == xproto.InputFocusPointerRoot || focus == f.conn.Root
}

// A focusTracker knows which application the user was in before they turned to
// Chaperone.
type focusTracker struct {
	windowFinder *windowFinder
	last         atomic.Uint32 // It holds a client window.
	// hover, if set, tells when the focus has only followed the pointer.
	hover *hoverWatch
}

// driversFocus is the tracker of this process's [Driver] on the user's display. A
// [Panel] starts from it, as its window has taken the focus before it can look.
var driversFocus atomic.Pointer[focusTracker]

// watch asks for the root window's events that notice needs, and any others.
func (m *focusTracker) watch(others uint32) {
	c := m.windowFinder.conn
	xproto.ChangeWindowAttributes(c.X, c.Root, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange | others})
	_, _ = m.observe()
}

func (m *focusTracker) notice(event xgb.Event) {
	if e, ok := event.(xproto.PropertyNotifyEvent); ok && e.Atom == m.windowFinder.conn.Atom("_NET_ACTIVE_WINDOW") {
		w, _ := m.observe()
		m.undoFrameFocus(w)
	}
}

func (m *focusTracker) observe() (window, error) {
	w, err := m.windowFinder.focused()
	if w.frame != 0 && w.owner == screen.Application && w.shell == notShell {
		m.last.Store(uint32(w.client))
	}
	return w, err
}

// application returns the focused window or, in place of one of Chaperone's,
// the last to have the focus. If that is unknown or gone, the topmost will do.
// A window that the pointer has only passed over does not count.
func (m *focusTracker) application() (window, error) {
	if w := m.hover.origin(); w.frame != 0 && !m.windowFinder.shellIsModal() {
		return w, nil
	}
	if w, err := m.observe(); w.owner == screen.Application {
		return w, err
	}
	windows, err := m.windowFinder.stack()
	var topmost window
	for _, w := range windows {
		switch {
		case w.owner != screen.Application:
		case uint32(w.client) == m.last.Load():
			return w, err
		case m.windowFinder.ordinary(w.client):
			topmost = w
		}
	}
	return topmost, err
}

// ordinary tells an application's window from a menu, a dock or the wallpaper.
func (f *windowFinder) ordinary(client xproto.Window) bool {
	return f.conn.Number(client, "WM_STATE") != 0 &&
		(len(f.conn.Numbers(client, "_NET_WM_WINDOW_TYPE")) == 0 || f.conn.HasType(client, "NORMAL", "DIALOG"))
}

// restore moves the focus to the application, from a window of Chaperone's or
// one that the pointer has passed over.
func (m *focusTracker) restore() error {
	if w := m.hover.origin(); w.frame != 0 {
		return m.focusOn(w)
	}
	if w, err := m.observe(); w.owner == screen.Application {
		return err
	}
	w, err := m.application()
	if w.frame == 0 || err != nil {
		return err
	}
	return m.focusOn(w)
}

// focusOn sets the focus itself, as the window manager would also raise the window.
func (m *focusTracker) focusOn(w window) error {
	c := m.windowFinder.conn
	xproto.SetInputFocus(c.X, xproto.InputFocusPointerRoot, w.client, xproto.TimeCurrentTime)
	return c.Sync()
}
