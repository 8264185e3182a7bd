package x11

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

const (
	shellName = "GNOME Shell"
	// shellFadeTime is how long the shell may go on showing windows out of their
	// places, once it has let go of the keyboard or changed the workspace.
	shellFadeTime = 500 * time.Millisecond
)

// A shellWatch knows when GNOME Shell is modal: when its overview, Alt+Tab, or one
// of its menus or dialogs takes all input. No window, shape or property changes
// then. The one sign is that the keyboard is grabbed for the shell's stage.
//
// Its methods may be called from any goroutine, and on nil, which is any other desktop.
type shellWatch struct {
	conn *xconn.Conn
	// unmapped is a window that is never shown.
	unmapped   xproto.Window
	sent, seen atomic.Uint32

	mu    sync.Mutex
	state shellState
}

type shellState struct {
	// stage is the one window in which the shell draws everything, and overlay its parent.
	overlay, stage xproto.Window
	grabbed        bool
	// presumed stands for a grab that began before the watch, and may be the shell's.
	presumed bool
	// settled is when the last animation will have ended.
	settled time.Time
}

func (s shellState) modal() bool { return s.grabbed || s.presumed }

// watchShell returns nil if the window manager is not GNOME Shell.
func watchShell(address xconn.Address, f *windowFinder) (*shellWatch, error) {
	if _, ok := f.conn.Extension("Composite"); !ok || !managedByShell(f.conn) {
		return nil, nil
	}
	conn, err := xconn.Dial(address)
	if err != nil {
		return nil, err
	}
	s := &shellWatch{conn: conn}
	if s.unmapped, err = xproto.NewWindowId(conn.X); err != nil {
		conn.Close()
		return nil, err
	}
	xproto.CreateWindow(conn.X, 0, s.unmapped, conn.Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOnly, 0, 0, nil)
	composite.QueryVersion(conn.X, 0, 4)
	workspace := conn.Atom("_NET_CURRENT_DESKTOP")
	conn.OnEvent(func(event xgb.Event) { s.notice(event, workspace) })
	xproto.ChangeWindowAttributes(conn.X, conn.Root, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	s.catchUp()
	return s, nil
}

func managedByShell(c *xconn.Conn) bool {
	return c.Title(xproto.Window(c.Number(c.Root, "_NET_SUPPORTING_WM_CHECK"))) == shellName
}

func (s *shellWatch) stop() {
	if s != nil {
		s.conn.Close()
	}
}

func (s *shellWatch) now() shellState {
	if s == nil {
		return shellState{}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

func (s *shellWatch) change(f func(*shellState)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f(&s.state)
}

func (s *shellWatch) notice(event xgb.Event, workspace xproto.Atom) {
	switch e := event.(type) {
	case xproto.FocusInEvent:
		if e.Mode == xproto.NotifyModeGrab && e.Detail != xproto.NotifyDetailPointer {
			s.change(func(state *shellState) { state.grabbed, state.presumed = true, false })
		}
	case xproto.FocusOutEvent:
		if (e.Mode == xproto.NotifyModeGrab || e.Mode == xproto.NotifyModeUngrab) && e.Detail != xproto.NotifyDetailPointer {
			s.change((*shellState).release)
		}
	case xproto.PropertyNotifyEvent:
		if e.Atom == workspace {
			s.change(func(state *shellState) { state.settled = time.Now().Add(shellFadeTime) })
		}
	case xproto.ClientMessageEvent:
		s.seen.Add(1)
	}
}

func (s *shellState) release() {
	if s.modal() {
		s.grabbed, s.presumed, s.settled = false, false, time.Now().Add(shellFadeTime)
	}
}

// catchUp returns once now tells of all that has happened. It must not be called
// while another connection holds the server.
func (s *shellWatch) catchUp() {
	if s == nil {
		return
	}
	if state := s.now(); !s.conn.Viewable(state.stage) {
		s.findStage() // The shell can be restarted within a session.
	} else if state.presumed && !s.keyboardGrabbed() {
		s.change(func(state *shellState) { state.presumed = false })
	}
	number := s.sent.Add(1)
	xproto.SendEvent(s.conn.X, false, s.unmapped, 0, s.conn.Message(s.unmapped, "_CHAPERONE_SYNC"))
	if s.conn.Sync() == nil {
		screen.Poll(context.Background(), shortTimeout, func() bool { return s.seen.Load() >= number })
	}
}

func (s *shellWatch) findStage() {
	var found shellState
	// Asking for the overlay would create it, over all windows, if no compositor had.
	if managedByShell(s.conn) {
		if reply, err := composite.GetOverlayWindow(s.conn.X, s.conn.Root).Reply(); err == nil {
			if children := s.conn.Children(reply.OverlayWin); len(children) > 0 {
				found.overlay, found.stage = reply.OverlayWin, children[0]
			}
			composite.ReleaseOverlayWindow(s.conn.X, s.conn.Root)
		}
	}
	s.change(func(state *shellState) { *state = found })
	if found.stage == 0 {
		return
	}
	xproto.ChangeWindowAttributes(s.conn.X, found.stage, xproto.CwEventMask, []uint32{xproto.EventMaskFocusChange})
	if s.keyboardGrabbed() {
		s.change(func(state *shellState) { state.presumed = !state.grabbed })
	}
}

// keyboardGrabbed disturbs nobody: a grab for an unmapped window always fails,
// and the server first looks whether someone else has one.
func (s *shellWatch) keyboardGrabbed() bool {
	reply, err := xproto.GrabKeyboard(s.conn.X, false, s.unmapped, xproto.TimeCurrentTime, xproto.GrabModeAsync, xproto.GrabModeAsync).Reply()
	return err == nil && reply.Status == xproto.GrabStatusAlreadyGrabbed
}
