package wayland

import (
	"context"
	"image"
	"slices"

	"github.com/godbus/dbus/v5"

	"chaperone/computer/screen"
	"chaperone/computer/screen/atspi"
)

// presenceName is the name on the session bus for which each Chaperone with a
// window on screen is in the queue.
const presenceName = "app.chaperone.Window"

// Announce tells other Chaperones, until withdraw is called, that this process
// shows a window.
func Announce() (withdraw func()) {
	bus, err := connect()
	if err != nil {
		return func() {} // With no bus there is no portal either.
	}
	_, _ = bus.RequestName(presenceName, 0)
	return func() { _ = bus.Close() }
}

// otherChaperoneShown reports whether another Chaperone shows a window.
func (d *unplacedDriver) otherChaperoneShown() bool {
	var owners []string
	_ = d.portal.bus.BusObject().Call("org.freedesktop.DBus.ListQueuedOwners", dbus.FlagNoAutoStart, presenceName).Store(&owners) // It fails if there are none.
	own := d.portal.processOf(d.portal.bus.Names()[0])
	return slices.ContainsFunc(owners, func(owner string) bool { return d.portal.processOf(owner) != own })
}

func (d *unplacedDriver) toplevels(ctx context.Context) []atspi.Toplevel {
	return d.Toplevels(ctx, func(app string) bool { return slices.Contains(d.HiddenNames(), screen.FoldName(app)) })
}

// A refusal is one of package screen's reasons, in words that fit Wayland.
type refusal struct {
	reason error
	window string
}

func (r refusal) Error() string {
	return r.window + " is open, which Wayland cannot hide from you; ask the user to close it"
}

func (r refusal) Unwrap() error { return r.reason }

var (
	errOtherChaperone = refusal{screen.ErrGuarded, "another Chaperone's window"}
	errPrivateShown   = refusal{screen.ErrPrivate, "the window of a hidden application"}
)

// checkWindows says why the screen may be neither seen nor touched, or is nil.
func (d *unplacedDriver) checkWindows(ctx context.Context) error {
	if d.otherChaperoneShown() {
		return errOtherChaperone
	}
	if slices.ContainsFunc(d.toplevels(ctx), func(w atspi.Toplevel) bool { return w.Private }) {
		return errPrivateShown
	}
	return nil
}

// unknown returns one window that stands for every window that is not known.
func (d *unplacedDriver) unknown() screen.Window {
	w := d.unplaced(screen.Window{ID: 1})
	w.Input = []image.Rectangle{w.Area}
	return w
}

func (d *unplacedDriver) unplaced(w screen.Window) screen.Window {
	w.Unplaced, w.Area, w.Content = true, d.monitor(), d.monitor()
	return w
}

// Windows implements [screen.Driver]. Those that describe themselves take no
// pointer input, as any of them or none may be under a point.
func (d *unplacedDriver) Windows() (stack screen.Stack, err error) {
	unknown := d.unknown()
	if d.otherChaperoneShown() {
		unknown.Owner = screen.Guarded
	}
	for _, w := range d.toplevels(context.Background()) {
		unknown.Private = unknown.Private || w.Private
		stack = append(stack, d.unplaced(w.Window))
	}
	return append(stack, unknown), nil
}

// Focus implements [screen.Driver].
func (d *unplacedDriver) Focus() (screen.Window, error) {
	active := slices.DeleteFunc(d.toplevels(context.Background()), func(w atspi.Toplevel) bool { return !w.Active })
	if len(active) != 1 {
		return d.unknown(), nil
	}
	return d.unplaced(active[0].Window), nil
}

// PlacesWindows implements [screen.Placer].
func (d *unplacedDriver) PlacesWindows() bool { return false }
