package win32

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"github.com/lxn/win"

	"chaperone/computer/screen"
)

// dragStep is how many pixels of a drag one event covers.
const dragStep = 8

// Point implements [screen.Driver].
func (d *Driver) Point(ctx context.Context, s screen.Stroke) (err error) {
	k, err := layout(currentLayout).keystroke(s.Modifiers)
	if err != nil {
		return err
	}
	if err := awaitUser(ctx); err != nil {
		return err
	}
	now, err := d.desktopState(ctx)
	if err != nil {
		return err
	}
	if err := now.refusalOf(s); err != nil {
		return err
	}
	defer stepAside(now.stack, s.Path)()

	var h inputSender
	defer func() { err = cmp.Or(err, h.releaseAll()) }()
	if err := h.move(s.Path[0]); err != nil || s.Button == 0 {
		return err
	}
	if err := awaitMove(ctx, s.Path[0]); err != nil {
		return err
	}
	if err := h.hold(k.all()); err != nil {
		return err
	}
	if len(s.Path) > 1 {
		return d.drag(ctx, &h, s)
	}
	for i, on := 0, s.On; i < s.Clicks; i, on = i+1, nil {
		if err := d.pressAt(ctx, &h, s, on); err != nil {
			return err
		}
		_ = screen.Sleep(ctx, max(eventInterval, s.Hold)) // The button goes up after a stop too.
		if err := h.release(s.Button); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// pressAt looks once more at what is under the pointer, and then presses.
func (d *Driver) pressAt(ctx context.Context, h *inputSender, s screen.Stroke, on *screen.Window) error {
	at := s.Path[0]
	under, err := d.windowAt(ctx, at, s.Button)
	if err != nil {
		return err
	}
	// Only Windows knows of holes in a window, and of borders that it does not draw.
	if hitAt(at) != under.ID || on != nil && (under.ID != on.ID || under.Area != on.Area) {
		return screen.ErrCovered
	}
	if err := h.move(at); err != nil {
		return err
	}
	return h.press(s.Button)
}

// windowAt fails if the window at a point would not get a button's input.
func (d *Driver) windowAt(ctx context.Context, p image.Point, b screen.Button) (screen.Window, error) {
	now, err := d.desktopState(ctx)
	under := now.stack.At(p)
	return under, cmp.Or(err, now.refusal(under), now.wheelRefusal(under, b))
}

func (d *Driver) drag(ctx context.Context, h *inputSender, s screen.Stroke) error {
	if err := d.pressAt(ctx, h, s, s.On); err != nil {
		return err
	}
	_ = screen.Sleep(ctx, s.Pause()) // windowAt reports a stop.
	for i := 1; i < len(s.Path); i++ {
		for part := range slices.Chunk(screen.Trace(s.Path[i-1:i+1]), dragStep) {
			_ = screen.Sleep(ctx, eventInterval) // windowAt reports a stop.
			to := part[len(part)-1]
			if _, err := d.windowAt(ctx, to, s.Button); err != nil {
				return err
			}
			// An application may confine a drag, as a slider does.
			if err := h.move(to); err != nil && !errors.Is(err, errConfined) {
				return err
			}
		}
	}
	return screen.Sleep(ctx, 10*eventInterval) // A drop counts only where the drag was seen to be.
}

// stepAside lets the pointer through those of our windows that lie on a path.
func stepAside(stack screen.Stack, path []image.Point) (comeBack func()) {
	var aside []win.HWND
	trace := screen.Trace(path)
	for _, w := range stack {
		const invisibleBorder = 16
		if w.Owner == screen.Own && len(w.Input) > 0 && slices.ContainsFunc(trace, func(p image.Point) bool { return p.In(w.Area.Inset(-invisibleBorder)) }) {
			const opaque = 255
			aside = append(aside, win.HWND(w.ID))
			restyle(win.HWND(w.ID), clickThrough, true)
			call(setLayering, uintptr(w.ID), 0, opaque, byAlpha)
		}
	}
	return func() {
		if aside != nil {
			time.Sleep(10 * eventInterval) // The events are still on their way, also after Stop.
		}
		for _, window := range aside {
			restyle(window, clickThrough, false)
		}
	}
}
