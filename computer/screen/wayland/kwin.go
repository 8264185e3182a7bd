package wayland

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"

	"chaperone/assets"
	"chaperone/computer/screen"
)

const (
	kwinName = "org.kde.KWin"
	// animationTime outlasts KWin's animations, and the stream's delay.
	animationTime = 700 * time.Millisecond
)

// A kwinDriver has a helper that takes no pictures, so they come from the portal's stream.
type kwinDriver struct {
	*placedDriver
	unload func()
	frames *videoStream
}

func (*kwinDriver) busName() string { return kwinName }

// userHolds asks Xwayland, as KWin tells only that of the modifiers: whichever window has the focus, unless the user has switched that off.
func (d *kwinDriver) userHolds(v *view) bool { return v.Held || d.xwayland.HoldsModifier() }

func (d *kwinDriver) startHelper() (err error) {
	if d.unload, err = loadScript(d.portal.bus); err == nil {
		d.frames, err = startStream(d.lasts, d.portal)
	}
	return err
}

func (d *kwinDriver) movePointer(ctx context.Context, v *view, to box, first bool) error {
	_, _ = d.ask(ctx, request{Op: "aim", Area: to}) // A failure shows in the next look.
	if !first {
		return d.moveByDistance(v, to)
	}
	// From a rounded place, no distance would be exact.
	return d.portal.notify("NotifyPointerMotionAbsolute", d.portal.stream, to[0]+inside-v.monitor.Area[0], to[1]+inside-v.monitor.Area[1])
}

// Close ends the sharing, and with it all that the helper does.
func (d *kwinDriver) Close() error {
	d.close()
	d.taking.Lock()
	defer d.taking.Unlock()
	if d.unload != nil {
		d.unload()
	}
	if d.frames != nil {
		d.frames.close()
	}
	return nil
}

func callKWin(bus *dbus.Conn, path dbus.ObjectPath, method string, args ...any) *dbus.Call {
	return call(bus.Object(kwinName, path), method, dbus.FlagNoAutoStart, args...)
}

var kwin6 = regexp.MustCompile(`KWin version: 6\.`)

func hasKWin6(bus *dbus.Conn) bool {
	var about string
	return callKWin(bus, "/KWin", kwinName+".supportInformation").Store(&about) == nil && kwin6.MatchString(about)
}

// loadScript has KWin run the helper, which calls only this connection and ends with it.
func loadScript(bus *dbus.Conn) (unload func(), err error) {
	const scripting, name = "org.kde.kwin.Scripting.", "chaperone"
	source, err := assets.Desktops.ReadFile("desktops/kwin/helper.js")
	if err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(os.Getenv("XDG_RUNTIME_DIR"), "chaperone-*.js")
	if err != nil {
		return nil, err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(bytes.Replace(source, []byte("@PEER@"), []byte(bus.Names()[0]), 1))
	if err = errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	remove := func(bus *dbus.Conn) {
		var loaded bool
		screen.Poll(context.Background(), desktopTime, func() bool {
			return callKWin(bus, "/Scripting", scripting+"unloadScript", name).Store(&loaded) != nil || !loaded
		})
	}
	remove(bus) // That of a Chaperone that was killed takes a while to notice.
	var id int32
	if err = callKWin(bus, "/Scripting", scripting+"loadScript", file.Name(), name).Store(&id); err == nil {
		err = callKWin(bus, dbus.ObjectPath(fmt.Sprint("/Scripting/Script", id)), "org.kde.kwin.Script.run").Err
	}
	if err != nil {
		return nil, fmt.Errorf("KWin did not start Chaperone's script: %w", err)
	}
	return func() {
		if bus, err := connect(); err == nil {
			remove(bus)
			_ = bus.Close()
		}
	}, nil
}

// Capture implements [screen.Driver]. A frame shows the windows as they were a moment
// ago, so it counts only once those to hide have kept their places for a while.
func (d *kwinDriver) Capture(ctx context.Context, area image.Rectangle) (picture *image.RGBA, err error) {
	var v *view
	settled := screen.Poll(ctx, desktopTime, func() bool {
		if _, ok, _ := d.await(ctx, desktopTime, (*view).hiddenAreStill); ok {
			picture, err = d.frames.capture(area)
		}
		if err == nil {
			v, err = d.look(ctx)
		}
		return err != nil || picture != nil && v.hiddenAreStill()
	})
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	if !settled {
		return blank(area), nil
	}
	blacken(picture, v.stack, func(w screen.Window) bool { return w.Refusal() != nil }, isOpaque)
	return picture, nil
}

// isOpaque is false for a terminal, which may be translucent, and for what may have a shape.
func isOpaque(w screen.Window) bool { return w.Refusal() == nil && !w.Shell && !w.Popup && !w.Bar }

func (v *view) isStill(w screen.Window) bool {
	return slices.ContainsFunc(v.Windows, func(other window) bool {
		return other.ID == w.ID && other.Still >= float64(animationTime.Milliseconds())
	})
}

// hiddenAreStill also looks at the windows that cover a hidden one.
func (v *view) hiddenAreStill() bool {
	for i, w := range v.all {
		covers := func(above screen.Window) bool {
			return isOpaque(above) && above.Area.Overlaps(w.Area) && !v.isStill(above)
		}
		if w.Refusal() != nil && (!v.isStill(w) || v.window(w.ID).ID != 0 && slices.ContainsFunc(v.all[:i], covers)) {
			return false
		}
	}
	return true
}
