package x11

import (
	"sync/atomic"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
)

// focused returns the window that a key pressed now would reach.
func (f *finder) focused() (window, error) {
	focus, err := f.conn.Focus()
	if err != nil {
		return window{}, err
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
func (f *finder) holderOf(focus xproto.Window) window {
	w := f.identify(f.conn.Top(focus))
	if w.class == "" && w.area.Dx() <= 1 {
		return window{} // where a window manager parks a focus that nobody has
	}
	return w
}

func (f *finder) followsPointer(focus xproto.Window) bool {
	return focus == xproto.InputFocusPointerRoot || focus == f.conn.Root
}

// A focusMemory knows which application the user was in before they turned to
// Chaperone.
type focusMemory struct {
	finder *finder
	last   atomic.Uint32 // a client window
	// hover, if set, tells when the focus has only followed the pointer.
	hover *hoverWatch
}

// driversFocus is the memory of this process's [Driver] on the user's display. A
// [Panel] starts from it, as its window has taken the focus before it can look.
var driversFocus atomic.Pointer[focusMemory]

// watch asks for the root window's events that notice needs, and any others.
func (m *focusMemory) watch(others uint32) {
	c := m.finder.conn
	xproto.ChangeWindowAttributes(c.X, c.Root, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange | others})
	_, _ = m.observe()
}

func (m *focusMemory) notice(event xgb.Event) {
	if e, ok := event.(xproto.PropertyNotifyEvent); ok && e.Atom == m.finder.conn.Atom("_NET_ACTIVE_WINDOW") {
		_, _ = m.observe()
	}
}

func (m *focusMemory) observe() (window, error) {
	w, err := m.finder.focused()
	if w.frame != 0 && w.owner == screen.Application {
		m.last.Store(uint32(w.client))
	}
	return w, err
}

// application returns the focused window or, in place of one of Chaperone's,
// the last to have the focus. If that is unknown or gone, the topmost will do.
// A window that the pointer has only passed over does not count.
func (m *focusMemory) application() (window, error) {
	if w := m.hover.origin(); w.frame != 0 {
		return w, nil
	}
	if w, err := m.observe(); w.owner == screen.Application {
		return w, err
	}
	windows, err := m.finder.stack()
	var topmost window
	for _, w := range windows {
		switch {
		case w.owner != screen.Application:
		case uint32(w.client) == m.last.Load():
			return w, err
		case m.finder.ordinary(w.client):
			topmost = w
		}
	}
	return topmost, err
}

// ordinary tells an application's window from a menu, a dock or the wallpaper.
func (f *finder) ordinary(client xproto.Window) bool {
	return f.conn.Number(client, "WM_STATE") != 0 &&
		(len(f.conn.Numbers(client, "_NET_WM_WINDOW_TYPE")) == 0 || f.conn.HasType(client, "NORMAL", "DIALOG"))
}

// giveBack moves the focus to the application, from a window of Chaperone's or
// one that the pointer has passed over.
func (m *focusMemory) giveBack() error {
	if w := m.hover.origin(); w.frame != 0 {
		return m.give(w)
	}
	if w, err := m.observe(); w.owner == screen.Application {
		return err
	}
	w, err := m.application()
	if w.frame == 0 || err != nil {
		return err
	}
	return m.give(w)
}

// give sets the focus itself, as the window manager would also raise the window.
func (m *focusMemory) give(w window) error {
	c := m.finder.conn
	xproto.SetInputFocus(c.X, xproto.InputFocusPointerRoot, w.client, xproto.TimeCurrentTime)
	return c.Sync()
}
