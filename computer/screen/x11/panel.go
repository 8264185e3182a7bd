package x11

import (
	"context"
	"errors"
	"image"
	"log/slog"
	"slices"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// Numbers of the ICCCM and the EWMH.
const (
	hintsLength   = 9
	hintsHasInput = 1
	allWorkspaces = 0xffffffff
	fromPager     = 2 // A request on the user's behalf is always obeyed.
	iconicState   = 3
	stateRemove   = 0
	stateAdd      = 1
	moveXAndY     = 3 << 8
)

// A Panel is a window of ours that can be clicked without taking the focus.
type Panel struct {
	conn    *xconn.Conn
	focus   focusTracker
	id      xproto.Window
	closing sync.Once
	// stopRelay is nil if the [clickRelay] could not start.
	stopRelay func()
	// mouse is nil where the mouse cannot be held.
	mouse *mouseHold
	// protocols are the window's own, to be put back.
	protocols []uint32
	// returnFocus is set under Xwayland, which does not know all the windows.
	returnFocus func()
}

// NewPanel makes a panel of a window that has just been shown.
func NewPanel(id uintptr) (*Panel, error) { return NewXwaylandPanel(id, nil) }

// NewXwaylandPanel is [NewPanel] on a Wayland desktop, given its way to return the focus.
func NewXwaylandPanel(id uintptr, returnFocus func()) (*Panel, error) {
	f, err := dialWindowFinder(xconn.Address{})
	if err != nil {
		return nil, err
	}
	p := &Panel{conn: f.conn, focus: focusTracker{windowFinder: f}, id: xproto.Window(id), returnFocus: returnFocus}
	if p.conn.Top(p.id) == 0 {
		p.conn.Close()
		return nil, errors.New("the window is not on the X display; show it before making it a panel")
	}
	if known := driversFocus.Load(); known != nil {
		p.focus.last.Store(known.last.Load())
	}
	relay := &clickRelay{windowFinder: f, window: p.id, popups: map[xproto.Window]popupWindow{}}
	p.conn.OnEvent(func(event xgb.Event) {
		p.focus.notice(event)
		relay.notice(event)
		p.noticeState(event)
	})
	p.focus.watch(xproto.EventMaskSubstructureNotify)
	if p.stopRelay, err = relay.start(); err != nil {
		slog.Warn("while a menu is open, the panel's buttons will take two clicks", "error", err)
	}
	if returnFocus == nil { // A Wayland desktop's mouse is not Xwayland's to hold.
		if p.mouse, err = openMouseHold(p.conn); err != nil {
			slog.Warn("a click on Approve will count a moment later", "error", err)
		}
	}

	// Until the window manager has taken the window on, it ignores requests
	// about it, and is yet to give it the focus.
	screen.Poll(context.Background(), shortTimeout, func() bool { return p.conn.Viewable(p.id) })
	p.protocols = p.conn.Numbers(p.id, "WM_PROTOCOLS")
	p.configure(0, slices.DeleteFunc(slices.Clone(p.protocols), func(protocol uint32) bool {
		return protocol == uint32(p.conn.Atom("WM_TAKE_FOCUS"))
	}), allWorkspaces)
	xproto.ChangeWindowAttributes(p.conn.X, p.id, xproto.CwEventMask, []uint32{xproto.EventMaskPropertyChange})
	if returnFocus != nil { // A click on any other kind of window takes the focus from a Wayland application.
		p.setType("DOCK")
	}
	p.showInTaskBar(false)
	p.ReturnFocus()
	return p, nil
}

func (p *Panel) configure(input uint32, protocols []uint32, workspace uint32) {
	hints := make([]uint32, hintsLength)
	copy(hints, p.conn.Numbers(p.id, "WM_HINTS"))
	hints[0], hints[1] = hints[0]|hintsHasInput, input
	p.conn.SetNumbers(p.id, "WM_PROTOCOLS", xproto.AtomAtom, protocols...)
	p.conn.SetNumbers(p.id, "WM_HINTS", xproto.AtomWmHints, hints...)
	p.conn.TellManager(p.id, "_NET_WM_DESKTOP", workspace, fromPager)
	p.conn.SyncManager(context.Background(), managerTimeout)
}

func (p *Panel) setType(name string) {
	p.conn.SetNumbers(p.id, "_NET_WM_WINDOW_TYPE", xproto.AtomAtom, uint32(p.conn.Atom("_NET_WM_WINDOW_TYPE_"+name)))
}

// noticeState lists the panel while it is minimised, so that the user can get it back.
func (p *Panel) noticeState(event xgb.Event) {
	if e, ok := event.(xproto.PropertyNotifyEvent); ok && e.Window == p.id && e.Atom == p.conn.Atom("WM_STATE") {
		p.showInTaskBar(p.conn.Number(p.id, "WM_STATE") == iconicState)
	}
}

// showInTaskBar says whether task bars and window switchers show the panel. There
// the agent could see a thumbnail of it, and click on it.
func (p *Panel) showInTaskBar(show bool) {
	action := uint32(stateAdd)
	if show {
		action = stateRemove
	}
	p.conn.TellManager(p.id, "_NET_WM_STATE", action,
		uint32(p.conn.Atom("_NET_WM_STATE_SKIP_TASKBAR")), uint32(p.conn.Atom("_NET_WM_STATE_SKIP_PAGER")), fromPager)
}

// Dock moves the panel to the top right of a monitor's work area, or to the top left.
func (p *Panel) Dock(monitor image.Rectangle, left bool) {
	p.conn.SyncManager(context.Background(), managerTimeout) // A resize may be on its way.
	area := monitor
	workspace := int(p.conn.Number(p.conn.Root, "_NET_CURRENT_DESKTOP"))
	if areas := p.conn.Numbers(p.conn.Root, "_NET_WORKAREA"); len(areas) >= 4*(workspace+1) {
		a := areas[4*workspace:]
		if work := xconn.Rect(int16(a[0]), int16(a[1]), uint16(a[2]), uint16(a[3])); work.Overlaps(monitor) {
			area = work.Intersect(monitor)
		}
	}
	frame := p.conn.Top(p.id)
	corner := image.Pt(max(area.Min.X, area.Max.X-p.conn.Area(frame).Dx()), area.Min.Y)
	if left {
		corner = area.Min
	}
	p.move(corner)
	// i3 puts the inside there, and so the title bar off the screen.
	if inside := p.conn.Area(p.id).Min; inside == corner {
		p.move(corner.Add(inside.Sub(p.conn.Area(frame).Min)))
	}
}

func (p *Panel) move(to image.Point) {
	p.conn.TellManager(p.id, "_NET_MOVERESIZE_WINDOW", xproto.GravityNorthWest|moveXAndY|fromPager<<12, uint32(to.X), uint32(to.Y))
	p.conn.SyncManager(context.Background(), managerTimeout)
}

// TakeFocus gives the panel the keyboard.
func (p *Panel) TakeFocus() {
	_, _ = p.focus.observe()
	xproto.SetInputFocus(p.conn.X, xproto.InputFocusPointerRoot, p.id, xproto.TimeCurrentTime)
	_ = p.conn.Sync()
}

// ReturnFocus gives the keyboard back to the user's application, if a window of
// Chaperone's has it.
func (p *Panel) ReturnFocus() {
	if p.returnFocus != nil {
		p.returnFocus()
	} else {
		_ = p.focus.restore()
	}
}

// Close makes the window, if it still exists, an ordinary one again.
func (p *Panel) Close() {
	p.closing.Do(func() {
		if p.stopRelay != nil {
			p.stopRelay()
		}
		if p.returnFocus != nil {
			p.setType("NORMAL")
		}
		p.showInTaskBar(true)
		p.configure(1, p.protocols, p.conn.Number(p.conn.Root, "_NET_CURRENT_DESKTOP"))
		if p.mouse != nil {
			p.mouse.close()
		}
		p.conn.Close()
	})
}

// Visible reports whether a window on the user's display is mapped and not minimised.
func Visible(id uintptr) bool {
	conn, err := xconn.Dial(xconn.Address{})
	if err != nil {
		return false
	}
	defer conn.Close()
	return conn.Viewable(xproto.Window(id)) && !conn.HasAtom(xproto.Window(id), "_NET_WM_STATE", "_NET_WM_STATE_HIDDEN")
}
