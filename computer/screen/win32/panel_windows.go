package win32

import (
	"context"
	"errors"
	"image"
	"os"
	"sync"

	"github.com/lxn/win"
)

const (
	// clickThrough are the styles that together let clicks through a window.
	clickThrough = win.WS_EX_LAYERED | win.WS_EX_TRANSPARENT
	byAlpha      = 2
)

// styling keeps a panel and a gesture from undoing each other's change.
var styling sync.Mutex

// restyle turns extended styles of one of our windows on or off. It waits for the window's thread.
func restyle(window win.HWND, styles int32, on bool) {
	styling.Lock()
	defer styling.Unlock()
	now := win.GetWindowLong(window, win.GWL_EXSTYLE) &^ styles
	if on {
		now |= styles
	}
	win.SetWindowLong(window, win.GWL_EXSTYLE, now)
}

// A Panel is a native.Panel. Windows keeps it on one virtual desktop.
type Panel struct{ window win.HWND }

// NewPanel takes an HWND of this process.
func NewPanel(window uintptr) (Panel, error) {
	p := Panel{win.HWND(window)}
	if pidOf(p.window) != os.Getpid() {
		return Panel{}, errors.New("the panel's window has closed")
	}
	p.ReturnFocus()
	return p, nil
}

// Dock implements native.Panel.
func (p Panel) Dock(monitor image.Rectangle, left bool) {
	work := rectangle(monitorInfo(monitorOf(monitor)).RcWork)
	for range 2 { // On a monitor of another scale, the first move changes its size.
		var outer win.RECT
		win.GetWindowRect(p.window, &outer)
		to := docked(rectangle(outer), frameOf(p.window), work)
		if left {
			to.X -= work.Dx() - frameOf(p.window).Dx()
		}
		win.SetWindowPos(p.window, win.HWND_TOPMOST, int32(to.X), int32(to.Y), 0, 0, win.SWP_NOSIZE|win.SWP_NOACTIVATE)
	}
}

// TakeFocus implements native.Panel.
func (p Panel) TakeFocus() {
	restyle(p.window, win.WS_EX_NOACTIVATE, false)
	activate(context.Background(), p.window)
}

// ReturnFocus implements native.Panel.
func (p Panel) ReturnFocus() {
	restyle(p.window, win.WS_EX_NOACTIVATE, true)
	s, _ := ownerRules{self: os.Getpid()}.snapshot() // If the windows cannot be listed, the focus stays.
	if w := s.focus(); w.ID != 0 && s.front.PID == os.Getpid() {
		activate(context.Background(), win.HWND(w.ID))
	}
}

// Close implements native.Panel.
func (p Panel) Close() { restyle(p.window, win.WS_EX_NOACTIVATE, false) }

// Visible reports whether an HWND is on the user's screen.
func Visible(window uintptr) bool { return onScreen(win.HWND(window)) && checkDesktop() == nil }
