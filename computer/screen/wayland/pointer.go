package wayland

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

const (
	// eventInterval is the pause between two events. A desktop disconnects an application that
	// falls far behind its input.
	eventInterval = 6 * time.Millisecond
	// dragSteps is how many moves make a drag's leg: toolkits take a jump for no drag.
	dragSteps = 8
)

// buttons has the kernel's codes.
var buttons = map[screen.Button]int32{screen.Left: 0x110, screen.Right: 0x111, screen.Middle: 0x112}

var notches = map[screen.Button]struct {
	axis  uint32
	steps int32
}{screen.WheelUp: {0, -1}, screen.WheelDown: {0, 1}, screen.WheelLeft: {1, -1}, screen.WheelRight: {1, 1}}

// awaitTurn waits for an event's turn, and says whether it may be sent.
func (d *Driver) awaitTurn(ctx context.Context) error {
	switch err := screen.Sleep(ctx, eventInterval); {
	case err != nil:
		return err
	case d.ended.Load() != nil:
		return *d.ended.Load()
	case d.videoStream.Load() == nil:
		return errNotTaken
	case d.otherChaperoneShown():
		return errOtherChaperone
	}
	return nil
}

// Point implements [screen.Driver].
func (d *Driver) Point(ctx context.Context, s screen.Stroke) error {
	if err := d.checkWindows(ctx); err != nil {
		return err
	}
	if err := d.awaitTurn(ctx); err != nil {
		return err
	}
	at := s.Path[0]
	if err := d.jump(at); err != nil {
		return err
	}
	return d.holding(ctx, xconn.ChordKeysyms(s.Modifiers), func() (err error) {
		for i := 0; err == nil && (i < s.Clicks || i == 0 && len(s.Path) > 1); i++ {
			// The user may have moved the mouse meanwhile. A jump by way of the
			// corner, though, would part the two halves of a double click.
			if err = d.awaitTurn(ctx); err == nil && (i == 0 || d.Scale() == 1) {
				err = d.jump(at)
			}
			if err == nil {
				err = d.press(ctx, s)
			}
		}
		return err
	})
}

// jump puts the pointer at p, wherever the user has left it. On a scaled monitor,
// desktops differ on the units of a place but agree on those of a distance, so
// it starts from the corner. Touching that would open GNOME's overview.
func (d *Driver) jump(p image.Point) error {
	if d.Scale() != 1 {
		const offset = 0.05
		d.pointer = image.Point{}
		if err := d.place(offset, offset); err != nil {
			return err
		}
	}
	return d.move(p)
}

func (d *Driver) place(x, y float64) error {
	return d.portal.notify("NotifyPointerMotionAbsolute", d.portal.stream, x, y)
}

func (d *Driver) move(p image.Point) error {
	scale, by := d.Scale(), p.Sub(d.pointer)
	if scale == 1 {
		return d.place(float64(p.X), float64(p.Y))
	}
	d.pointer = p
	return d.portal.notify("NotifyPointerMotion", float64(by.X)/scale, float64(by.Y)/scale)
}

func (d *Driver) follow(ctx context.Context, path []image.Point) error {
	for _, p := range screen.Steps(path, dragSteps)[1:] {
		if err := d.awaitTurn(ctx); err != nil {
			return err
		}
		if err := d.move(p); err != nil {
			return err
		}
	}
	return screen.Sleep(ctx, stillTime) // The window beneath needs time to accept a drop.
}

// press makes one click, turns one notch, or drags along the path.
func (d *Driver) press(ctx context.Context, s screen.Stroke) error {
	if notch, turns := notches[s.Button]; turns {
		return d.portal.notify("NotifyPointerAxisDiscrete", notch.axis, notch.steps)
	}
	return d.down("NotifyPointerButton", buttons[s.Button], func() error {
		if len(s.Path) == 1 {
			return screen.Sleep(ctx, s.Hold)
		}
		_ = screen.Sleep(ctx, s.Pause()) // The first move reports a stop.
		return d.follow(ctx, s.Path)
	})
}

// down sends a press, and its release whatever happens between them.
func (d *Driver) down(method string, code int32, during func() error) error {
	const released, pressed = uint32(0), uint32(1)
	err := d.portal.notify(method, code, pressed)
	if err == nil {
		err = during()
	}
	return cmp.Or(err, d.portal.notify(method, code, released))
}

// ForwardInput implements [screen.Driver]. Only the separate desktop gets forwarded input.
func (d *Driver) ForwardInput(context.Context, tool.Input) error { return errors.ErrUnsupported }

// ReleaseInput implements [screen.Driver].
func (d *Driver) ReleaseInput() error { return nil }
