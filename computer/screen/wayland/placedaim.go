package wayland

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"time"

	"chaperone/computer/screen"
)

const (
	// maxUnread is how many keys may wait in an application's queue, and so still appear after Stop.
	maxUnread = 16
	// appTime is how long an application may take to read them.
	appTime = 10 * time.Second
	// keyTime is how long a key may take to reach the desktop, which drops those that the layout lacks.
	keyTime = time.Second
	// inside keeps the pointer off a pixel's edge.
	inside = 0.01
)

var (
	errPointerHeld = errors.New("the pointer does not get there; the user may be moving it")
	errNoSuchKey   = errors.New("the keyboard's layout has no such key")
)

func (d *placedDriver) allowEvent() error { return nil }

// stepAside moves the windows of ours that lie on a path off the screen, as far as the desktop lets them go.
func (d *placedDriver) stepAside(ctx context.Context, path []image.Point) (restore func(), err error) {
	v, err := d.look(ctx)
	if err != nil {
		return nil, err
	}
	points := screen.Trace(path)
	inTheWay := func(w screen.Window) bool { return w.Owner == screen.Own && slices.ContainsFunc(points, w.Takes) }
	moved := slices.DeleteFunc(slices.Clone(v.stack), func(w screen.Window) bool { return !inTheWay(w) })
	if len(moved) == 0 {
		return func() {}, nil
	}
	place := func(ctx context.Context, by image.Point) {
		for _, w := range moved {
			_, _ = d.ask(ctx, request{Op: "move", Window: w.ID, Area: v.monitor.units(w.Area.Add(by))}) // One that stays refuses the pointer.
		}
	}
	away := v.area().Size().Mul(2)
	if path[0].X > v.area().Dx()/2 {
		away.X = -away.X
	}
	place(ctx, away)
	_, _, _ = d.await(ctx, keyTime, func(v *view) bool { return !slices.ContainsFunc(v.stack, inTheWay) })
	_ = screen.Sleep(ctx, hoverTime) // Xwayland learns of it a little later.
	return func() {
		// The last event must have arrived before our window is back beneath the pointer.
		_, _, _ = d.await(d.lasts, desktopTime, func(v *view) bool { return !v.Held })
		d.Drain(d.lasts)
		_ = screen.Sleep(d.lasts, stillTime)
		place(d.lasts, image.Point{})
	}, nil
}

// jump sees that the pointer has arrived.
func (d *placedDriver) jump(ctx context.Context, p image.Point, on *screen.Window) error {
	const (
		tries = 5
		// KWin tells the pointer's place in whole units.
		exact, rounded = 0.005, 0.51
	)
	v, err := d.look(ctx)
	if err != nil {
		return err
	}
	want := v.monitor.units(image.Rectangle{p, p})
	for try, tolerance := 0, exact; try < tries; try, tolerance = try+1, rounded {
		if err := v.refusalAt(p, on); err != nil {
			return err
		}
		from := v.Pointer
		distance := max(math.Abs(want[0]+inside-from[0]), math.Abs(want[1]+inside-from[1]))
		if distance < tolerance {
			// The desktop knows of shapes, and of parts of its own, that the list of windows lacks.
			if on != nil && v.Under != on.ID {
				return cmp.Or(v.window(v.Under).Refusal(), screen.ErrCovered)
			}
			return v.window(v.Under).Refusal()
		}
		if err := d.desktop.movePointer(ctx, v, want, try == 0); err != nil {
			return err
		}
		if v, _, err = d.await(ctx, keyTime, func(v *view) bool { return distance < rounded || v.Pointer != from }); err != nil {
			return err
		}
	}
	return errPointerHeld
}

// moveByDistance uses the one unit on which all desktops agree: an application's pixel, also where they count physical ones.
func (d *placedDriver) moveByDistance(v *view, to box) error {
	gain := v.monitor.Scale / v.monitor.Zoom
	return d.portal.notify("NotifyPointerMotion", (to[0]+inside-v.Pointer[0])/gain, (to[1]+inside-v.Pointer[1])/gain)
}

func (d *placedDriver) move(ctx context.Context, p image.Point) error { return d.jump(ctx, p, nil) }

// allowKey also keeps the typing from running ahead of the application.
func (d *placedDriver) allowKey(ctx context.Context, into *screen.Window) error {
	if d.unread++; d.unread > maxUnread && into != nil {
		if !screen.Poll(ctx, appTime, func() bool { return !d.Stalls(ctx, *into) }) {
			return cmp.Or(ctx.Err(), screen.ErrStalled)
		}
		d.unread = 0
	}
	v, err := d.awaitUser(ctx)
	if err != nil {
		return err
	}
	d.keysSeen = v.Keys
	refused := v.window(v.Focus).Refusal()
	if refused == nil && into != nil && v.Focus != into.ID {
		return screen.ErrFocusMoved
	}
	return refused
}

// confirmKey outlasts a stop, so that the count of what was sent is true.
func (d *placedDriver) confirmKey(context.Context) error {
	if d.keysSeen == nil {
		return nil
	}
	if _, arrived, err := d.await(d.lasts, keyTime, func(v *view) bool { return *v.Keys > *d.keysSeen }); !arrived {
		return cmp.Or(err, errNoSuchKey)
	}
	return nil
}
