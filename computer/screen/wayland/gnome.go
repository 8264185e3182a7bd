package wayland

import (
	"cmp"
	"context"
	"image"
	"sync"

	"chaperone/computer/screen"
)

// A gnomeDriver has a helper that also takes the pictures, draws marks and enters text.
type gnomeDriver struct {
	*placedDriver
	marking sync.Mutex
	marks   []*image.RGBA

	capturing sync.Mutex
	// picture is the last that the helper took.
	picture *image.RGBA
}

func (*gnomeDriver) busName() string        { return gnomeName }
func (*gnomeDriver) userHolds(v *view) bool { return v.Held }

// startHelper uses our devices, as a desktop makes them only then, and the helper knows them as the first to appear.
func (d *gnomeDriver) startHelper() error {
	const noKey = int32(0xffffff)
	return cmp.Or(d.portal.notify("NotifyPointerMotion", 0.0, 0.0), d.down("NotifyKeyboardKeysym", noKey, func() error { return nil }))
}

func (d *gnomeDriver) movePointer(_ context.Context, v *view, to box, _ bool) error {
	return d.moveByDistance(v, to)
}

// UserInput implements [screen.InputCounter].
func (d *gnomeDriver) UserInput(w screen.Window) uint64 { return d.inputs.Of(w.ID).Load() }

// Close ends the sharing, and with it all that the helper does.
func (d *gnomeDriver) Close() error {
	d.close()
	return nil
}
