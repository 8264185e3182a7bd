package win32

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"chaperone/computer/screen"
)

const (
	stallTimeout = 10 * time.Second
	shortTimeout = time.Second
)

func isDown(code key) bool {
	return int16(call(getAsyncKeyState, uintptr(code))) < 0 || code == keySuper && isDown(keyRightSuper)
}

// awaitUser may be called only while the driver itself holds nothing.
func awaitUser(ctx context.Context) error {
	return screen.AwaitUser(ctx, func() bool {
		for code := range key(0xff) {
			if code.isHeldByHand() && isDown(code) {
				return false
			}
		}
		return true
	})
}

// awaitApplication waits until a window's thread reads its messages, or the window is gone.
// A ghost answers, though its application does not.
func awaitApplication(ctx context.Context, window win.HWND, limit time.Duration) error {
	const abortIfHung, milliseconds = 2, 100
	if !screen.Poll(ctx, limit, func() bool {
		return !windows.IsWindow(windows.HWND(window)) ||
			classOf(window) != ghostClass && call(sendMessageTimeout, uintptr(window), win.WM_NULL, 0, 0, abortIfHung, milliseconds, 0) != 0
	}) {
		return cmp.Or(ctx.Err(), screen.ErrStalled)
	}
	return nil
}

// awaitMove lets the application at a point see the pointer arrive before anything
// is pressed. So a hung one gets no click to act on later.
func awaitMove(ctx context.Context, at image.Point) error {
	return cmp.Or(screen.Sleep(ctx, 4*eventInterval), awaitApplication(ctx, win.HWND(hitAt(at)), stallTimeout))
}

// activate gives a window the keyboard, if Windows allows it.
func activate(ctx context.Context, window win.HWND) {
	if !win.SetForegroundWindow(window) {
		// The program that sent the last input may, even if that was empty.
		_ = send(mouseEvent(0, image.Point{}, 0))
		win.SetForegroundWindow(window)
	}
	screen.Poll(ctx, shortTimeout, func() bool { return win.GetForegroundWindow() == window })
}

// Activate implements [screen.Activator].
func (d *Driver) Activate(ctx context.Context, w screen.Window) error {
	s, err := d.desktopState(ctx)
	if err = cmp.Or(err, s.refusal(w)); err != nil {
		return err
	}
	// A window that has a dialog open takes no input, so the dialog gets the focus.
	window := win.HWND(w.ID)
	if !win.IsWindowEnabled(window) {
		window = win.HWND(call(lastActivePopup, uintptr(win.GetAncestor(window, win.GA_ROOTOWNER))))
	}
	if activate(ctx, window); window == 0 || win.GetForegroundWindow() != window {
		return cmp.Or(ctx.Err(), errors.New("the desktop did not give it the focus"))
	}
	return nil
}

// Prepare implements [screen.Driver]. If the focus will not go back, keys are refused later.
func (d *Driver) Prepare(ctx context.Context) error {
	if err := awaitUser(ctx); err != nil {
		return err
	}
	s, err := d.desktopState(ctx)
	if w := s.focus(); w.ID != 0 && w.ID != s.front.ID {
		activate(ctx, win.HWND(w.ID))
	}
	return err
}

// Drain implements [screen.Driver]. A thread answers a message ahead of its input, so that is given a moment more.
func (*Driver) Drain(ctx context.Context) {
	if awaitApplication(ctx, win.GetForegroundWindow(), shortTimeout) == nil {
		_ = screen.Sleep(ctx, 10*eventInterval)
	}
}
