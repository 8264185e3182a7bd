package xtest

import (
	"image"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// A Window is a top-level window as it was when it was looked up.
type Window struct {
	ID    xproto.Window
	Title string
	// Class is the second part of WM_CLASS.
	Class string
	// Area is the inside of the window, and Frame includes its decorations.
	Area, Frame image.Rectangle
}

// Centre returns the middle of the window's inside.
func (w Window) Centre() image.Point { return w.Area.Min.Add(w.Area.Size().Div(2)) }

// Windows lists the managed windows that are on screen, from the bottom up.
func (d *Desktop) Windows() []Window {
	var windows []Window
	for _, id := range d.Conn.Numbers(d.Conn.Root, "_NET_CLIENT_LIST_STACKING") {
		if d.Conn.Viewable(xproto.Window(id)) {
			windows = append(windows, d.describe(xproto.Window(id)))
		}
	}
	return windows
}

func (d *Desktop) describe(id xproto.Window) Window {
	_, class, _ := strings.Cut(strings.TrimRight(d.Conn.Text(id, "WM_CLASS"), "\x00"), "\x00")
	return Window{ID: id, Title: d.Conn.Title(id), Class: class, Area: d.Conn.Area(id), Frame: d.Conn.Area(d.Conn.Top(id))}
}

// Find returns the window on screen with this title or, failing that, the
// topmost one whose title contains it.
func (d *Desktop) Find(title string) (found Window, ok bool) {
	for _, w := range d.Windows() {
		if w.Title == title {
			return w, true
		}
		if strings.Contains(w.Title, title) {
			found, ok = w, true
		}
	}
	return found, ok
}

// Await waits until Find finds a window.
func (d *Desktop) Await(title string) Window {
	d.t.Helper()
	var w Window
	Eventually(d.t, "a window titled "+title, func() (ok bool) {
		w, ok = d.Find(title)
		return ok
	})
	d.Sync()
	return d.describe(w.ID)
}

// Focused returns the window that has the keyboard focus, or the zero Window.
func (d *Desktop) Focused() Window {
	d.t.Helper()
	focus, err := d.Conn.Focus()
	Must(d.t, err)
	top := d.Conn.Top(focus)
	for _, w := range d.Windows() {
		if d.Conn.Top(w.ID) == top {
			return w
		}
	}
	return Window{}
}

// Activate raises a window and gives it the focus, without any input.
func (d *Desktop) Activate(w Window) {
	d.t.Helper()
	d.Conn.TellManager(w.ID, "_NET_ACTIVE_WINDOW", fromPager)
	Eventually(d.t, "the focus on "+w.Title, func() bool { return d.Focused().ID == w.ID })
	d.Sync()
}

// Place moves and resizes a window so that its inside is area.
func (d *Desktop) Place(w Window, area image.Rectangle) Window {
	d.t.Helper()
	const allFour = 0xf << 8
	d.Conn.TellManager(w.ID, "_NET_MOVERESIZE_WINDOW", xproto.GravityStatic|allFour|fromPager<<12,
		uint32(area.Min.X), uint32(area.Min.Y), uint32(area.Dx()), uint32(area.Dy()))
	d.Sync()
	return d.describe(w.ID)
}

// fromPager marks a request as the user's, which a window manager always obeys.
const fromPager = 2

// MenuOpen reports whether an application shows a menu.
func (d *Desktop) MenuOpen() bool {
	return slices.ContainsFunc(d.Conn.Children(d.Conn.Root), func(w xproto.Window) bool {
		return d.Conn.HasType(w, "POPUP_MENU", "DROPDOWN_MENU") && d.Conn.Viewable(w)
	})
}

// Overlay lays a window that draws nothing and takes the pointer's input over
// an area, until remove is called. That reports how many presses it took.
func (d *Desktop) Overlay(area image.Rectangle) (remove func() (presses int)) {
	d.t.Helper()
	c := d.dial()
	id, err := xproto.NewWindowId(c.X)
	Must(d.t, err)
	var presses atomic.Int32
	gone := make(chan struct{})
	c.OnEvent(func(event xgb.Event) {
		switch event.(type) {
		case xproto.ButtonPressEvent:
			presses.Add(1)
		case xproto.DestroyNotifyEvent:
			close(gone)
		}
	})
	xproto.CreateWindow(c.X, 0, id, c.Root, int16(area.Min.X), int16(area.Min.Y), uint16(area.Dx()), uint16(area.Dy()), 0,
		xproto.WindowClassInputOnly, 0, xproto.CwOverrideRedirect|xproto.CwEventMask,
		[]uint32{1, xproto.EventMaskButtonPress | xproto.EventMaskStructureNotify})
	Must(d.t, xproto.MapWindowChecked(c.X, id).Check())
	return func() int {
		d.t.Helper()
		Must(d.t, xproto.DestroyWindowChecked(c.X, id).Check())
		<-gone
		return int(presses.Load())
	}
}
