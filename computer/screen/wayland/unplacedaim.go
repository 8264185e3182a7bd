package wayland

import (
	"context"
	"image"

	"chaperone/computer/screen"
)

func (d *unplacedDriver) allowEvent() error {
	switch {
	case d.videoStream.Load() == nil:
		return errNotTaken
	case d.otherChaperoneShown():
		return errOtherChaperone
	}
	return nil
}

func (d *unplacedDriver) stepAside(ctx context.Context, _ []image.Point) (restore func(), err error) {
	return func() {}, d.checkWindows(ctx)
}

// On a scaled monitor, desktops differ on the units of a place but agree on those of
// a distance, so jump starts from the corner. Touching that would open GNOME's overview.
func (d *unplacedDriver) jump(ctx context.Context, p image.Point, _ *screen.Window) error {
	if d.Scale() != 1 {
		const offset = 0.05
		d.pointer = image.Point{}
		if err := d.place(offset, offset); err != nil {
			return err
		}
	}
	return d.move(ctx, p)
}

func (d *unplacedDriver) place(x, y float64) error {
	return d.portal.notify("NotifyPointerMotionAbsolute", d.portal.stream, x, y)
}

func (d *unplacedDriver) move(_ context.Context, p image.Point) error {
	scale, by := d.Scale(), p.Sub(d.pointer)
	if scale == 1 {
		return d.place(float64(p.X), float64(p.Y))
	}
	d.pointer = p
	return d.portal.notify("NotifyPointerMotion", float64(by.X)/scale, float64(by.Y)/scale)
}

// allowKey also keeps the typing from running ahead of the application.
func (d *unplacedDriver) allowKey(ctx context.Context, into *screen.Window) error {
	if into == nil {
		return d.checkWindows(ctx)
	}
	if into.PID == 0 {
		if focus, _ := d.Focus(); focus.ID != into.ID {
			return screen.ErrFocusMoved
		}
		return nil
	}
	switch active, err := d.Active(ctx, *into); {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return screen.ErrStalled
	case !active:
		return screen.ErrFocusMoved
	}
	return nil
}

// confirmKey cannot tell whether the keyboard's layout has the key.
func (d *unplacedDriver) confirmKey(context.Context) error { return nil }
