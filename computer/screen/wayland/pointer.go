package wayland

import (
	"cmp"
	"context"
	"image"
	"time"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

const (
	// eventInterval is the pause between two events. A desktop disconnects an application that
	// falls far behind its input.
	eventInterval = 6 * time.Millisecond
	// hoverTime lets an application learn where the pointer is before a click.
	hoverTime = 30 * time.Millisecond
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
func (d *sharing) awaitTurn(ctx context.Context) error {
	if err := cmp.Or(screen.Sleep(ctx, eventInterval), d.endedBy()); err != nil {
		return err
	}
	return d.aim.allowEvent()
}

// Point implements [screen.Driver].
func (d *sharing) Point(ctx context.Context, s screen.Stroke) error {
	restore, err := d.aim.stepAside(ctx, s.Path)
	if err != nil {
		return err
	}
	defer restore()
	if err := d.awaitTurn(ctx); err != nil {
		return err
	}
	at := s.Path[0]
	if err := d.aim.jump(ctx, at, nil); err != nil || s.Button == 0 {
		return err
	}
	_ = screen.Sleep(ctx, hoverTime) // The next event reports a stop.
	return d.holding(ctx, xconn.ChordKeysyms(s.Modifiers), func() (err error) {
		for i := 0; err == nil && (i < s.Clicks || i == 0 && len(s.Path) > 1); i++ {
			// The user may have moved the mouse meanwhile. A jump, though, could
			// part the two halves of a double click.
			if err = d.awaitTurn(ctx); err == nil && i == 0 {
				err = d.aim.jump(ctx, at, s.On)
			} else if err == nil {
				err = d.aim.move(ctx, at)
			}
			if err == nil {
				err = d.press(ctx, s)
			}
		}
		return err
	})
}

// press makes one click, turns one notch, or drags along the path.
func (d *sharing) press(ctx context.Context, s screen.Stroke) error {
	if notch, turns := notches[s.Button]; turns {
		return d.portal.notify("NotifyPointerAxisDiscrete", notch.axis, notch.steps)
	}
	return d.down("NotifyPointerButton", buttons[s.Button], func() error {
		if len(s.Path) == 1 {
			return screen.Sleep(ctx, s.Hold)
		}
		_ = screen.Sleep(ctx, s.Pause()) // The first move reports a stop.
		err := d.follow(ctx, s.Path)
		// Anywhere but at its start, the drop would be one that nobody has approved.
		if ctx := context.WithoutCancel(ctx); err != nil && d.aim.move(ctx, s.Path[0]) == nil {
			_ = screen.Sleep(ctx, stillTime)
		}
		return err
	})
}

func (d *sharing) follow(ctx context.Context, path []image.Point) error {
	for _, p := range screen.Steps(path, dragSteps)[1:] {
		if err := d.awaitTurn(ctx); err != nil {
			return err
		}
		if err := d.aim.move(ctx, p); err != nil {
			return err
		}
	}
	return screen.Sleep(ctx, stillTime) // The window beneath needs time to accept a drop.
}

// down sends a press, and its release whatever happens between them.
func (d *sharing) down(method string, code int32, during func() error) error {
	const released, pressed = uint32(0), uint32(1)
	err := d.portal.notify(method, code, pressed)
	if err == nil {
		err = during()
	}
	return cmp.Or(err, d.portal.notify(method, code, released))
}
