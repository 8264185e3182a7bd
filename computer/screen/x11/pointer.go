package x11

import (
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"chaperone/computer/screen"
)

// Applications miss a gesture that is quicker than any hand.
const (
	hoverTime = 30 * time.Millisecond
	stepTime  = 10 * time.Millisecond
	dragSteps = 12 // Each straight part has this many.
)

// Point implements [screen.Driver].
func (d *Driver) Point(ctx context.Context, s screen.Stroke) error {
	d.cleaner.ensureStarted()
	restore, err := d.stepAside(ctx, s.Path)
	if err != nil {
		return err
	}
	defer restore()
	// Afterwards a click that passed through our window would seem to be one on it.
	defer d.focus.hover.catchUp()

	if err := d.moveTo(ctx, s.Path[0], nil, 0); err != nil || s.Button == 0 {
		return err
	}
	screen.Poll(ctx, shortTimeout, func() bool {
		w, _ := d.at(s.Path[0])
		return !d.conn.HasType(w.client, "TOOLTIP")
	})
	if err := screen.Sleep(ctx, hoverTime); err != nil {
		return err
	}
	if len(s.Modifiers) > 0 {
		release, err := d.holdModifiers(ctx, s.Modifiers)
		if err != nil {
			return err
		}
		defer release()
	}
	defer d.awaitDelivery(ctx)
	button := d.physical(s.Button)
	if len(s.Path) > 1 {
		return d.drag(ctx, s, button)
	}
	for range s.Clicks {
		if err := d.click(ctx, s, button); err != nil {
			return err
		}
		// The first click may itself have opened a window.
		s.On = nil
		_ = screen.Sleep(ctx, stepTime) // The next click, if any, reports a stop.
	}
	return nil
}

func (d *Driver) click(ctx context.Context, s screen.Stroke, button byte) error {
	if s.Hold == 0 {
		return d.moveTo(ctx, s.Path[0], s.On, button, xproto.ButtonPress, xproto.ButtonRelease)
	}
	if err := d.moveTo(ctx, s.Path[0], s.On, button, xproto.ButtonPress); err != nil {
		return err
	}
	err := screen.Sleep(ctx, s.Hold)
	// The user may have moved the mouse meanwhile.
	if d.moveTo(context.WithoutCancel(ctx), s.Path[0], nil, button, xproto.ButtonRelease) != nil {
		d.sendButton(xproto.ButtonRelease, button)
	}
	return errors.Join(err, d.conn.Sync())
}

func (d *Driver) drag(ctx context.Context, s screen.Stroke, button byte) error {
	path := s.Path
	_, onShell := d.shellAt(path[0])
	d.cleaner.note(func(c *pendingUndo) { c.dragStart = &path[0] })
	defer d.cleaner.note(func(c *pendingUndo) { c.dragStart = nil })
	if err := d.moveTo(ctx, path[0], s.On, button, xproto.ButtonPress); err != nil {
		return err
	}
	d.draggingWindow.Store(!onShell)
	defer d.draggingWindow.Store(false)
	_ = screen.Sleep(ctx, s.Pause()) // The first move reports a stop.
	err := d.dragAlong(ctx, path, button)
	if err != nil {
		// Anywhere else, the drop would be one that nobody has approved.
		if ctx := context.WithoutCancel(ctx); d.moveTo(ctx, path[0], nil, 0) == nil {
			d.Drain(ctx)
			_ = screen.Sleep(ctx, hoverTime)
		}
		d.sendButton(xproto.ButtonRelease, button)
	}
	return errors.Join(err, d.conn.Sync())
}

// dragAlong releases the button only if it gets to the end.
func (d *Driver) dragAlong(ctx context.Context, path []image.Point, button byte) error {
	d.conn.SyncManager(ctx, managerTimeout)
	for _, p := range screen.Steps(path, dragSteps)[1:] {
		if err := screen.Sleep(ctx, stepTime); err != nil {
			return err
		}
		if err := d.moveTo(ctx, p, nil, 0); err != nil {
			return err
		}
	}
	if err := screen.Sleep(ctx, hoverTime); err != nil {
		return err
	}
	return d.moveTo(ctx, path[len(path)-1], nil, button, xproto.ButtonRelease)
}

// moveTo puts the pointer at p and sends the button's events there, unless the
// wrong window would get them. Nothing can come between the three.
func (d *Driver) moveTo(ctx context.Context, p image.Point, on *screen.Window, button byte, events ...byte) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	d.shell.catchUp()
	return d.conn.Exclusively(func() error {
		w, err := d.at(p)
		switch {
		case err != nil:
			return err
		case w.owner != screen.Application:
			return screen.ErrGuarded
		case w.private:
			return screen.ErrPrivate
		case on != nil && (uint64(w.client) != on.ID || d.visibleArea(w) != on.Area):
			return screen.ErrCovered
		}
		d.sendMotion(p)
		for _, kind := range events {
			d.sendButton(kind, button)
		}
		return d.conn.Sync()
	})
}

// sendMotion leaves a pointer that is at p alone, since even a move of no length
// would reset the highlight in an open menu.
func (d *Driver) sendMotion(p image.Point) {
	if now, _ := d.conn.Pointer(); now != p {
		xtest.FakeInput(d.conn.X, xproto.MotionNotify, 0, 0, d.conn.Root, int16(p.X), int16(p.Y), 0)
	}
}

// physical undoes a left-handed mapping of the buttons.
func (d *Driver) physical(button screen.Button) byte {
	if reply, err := xproto.GetPointerMapping(d.conn.X).Reply(); err == nil {
		if i := slices.Index(reply.Map, byte(button)); i >= 0 {
			return byte(i + 1)
		}
	}
	return byte(button)
}

// awaitDelivery outlasts a Stop. The window manager holds back a press and then
// replays it onto whatever is there by then, which must not be our window.
func (d *Driver) awaitDelivery(ctx context.Context) {
	screen.Poll(context.WithoutCancel(ctx), appTimeout, func() bool {
		_, buttons, _ := d.conn.Held()
		return len(buttons) == 0
	})
}

// stepAside lets the pointer through our windows at the very pixels where a path
// puts it. The rest keeps its input, so that the user can still click Stop.
func (d *Driver) stepAside(ctx context.Context, path []image.Point) (restore func(), err error) {
	windows, err := d.stack()
	if err != nil {
		return nil, err
	}
	points := screen.Steps(path, dragSteps)
	windows = slices.DeleteFunc(windows, func(w window) bool {
		return w.owner != screen.Own || w.mark || !slices.ContainsFunc(points, func(p image.Point) bool { return p.In(w.area) })
	})
	if len(windows) == 0 {
		return func() {}, nil
	}
	shapes := make([][]image.Rectangle, len(windows))
	for i, w := range windows {
		shapes[i] = d.outline(w, shape.SkInput)
		var holes []xproto.Rectangle
		for _, p := range points {
			p = p.Sub(w.origin)
			holes = append(holes, xproto.Rectangle{X: int16(p.X), Y: int16(p.Y), Width: 1, Height: 1})
		}
		shape.Rectangles(d.conn.X, shape.SoSubtract, shape.SkInput, xproto.ClipOrderingUnsorted, w.frame, 0, 0, holes)
	}
	return func() {
		d.conn.SyncManager(context.WithoutCancel(ctx), managerTimeout)
		for i, w := range windows {
			d.setInputShape(w, shapes[i])
		}
		_ = d.conn.Sync()
	}, nil
}

func (d *Driver) setInputShape(w window, parts []image.Rectangle) {
	if slices.Equal(parts, []image.Rectangle{w.area}) {
		// Unlike a rectangle, no shape at all grows with the window.
		shape.Mask(d.conn.X, shape.SoSet, shape.SkInput, w.frame, 0, 0, xproto.PixmapNone)
		return
	}
	rectangles := make([]xproto.Rectangle, len(parts))
	for i, part := range parts {
		r := part.Sub(w.origin)
		rectangles[i] = xproto.Rectangle{X: int16(r.Min.X), Y: int16(r.Min.Y), Width: uint16(r.Dx()), Height: uint16(r.Dy())}
	}
	shape.Rectangles(d.conn.X, shape.SoSet, shape.SkInput, xproto.ClipOrderingUnsorted, w.frame, 0, 0, rectangles)
}
