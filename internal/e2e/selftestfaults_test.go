package e2e

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"maps"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
	"chaperone/computer/host"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/computer/selftest"
	"chaperone/internal/testkit/xtest"
)

// A faultyDriver is the real driver with one guard removed.
type faultyDriver struct {
	screen.Driver
	screen.UserKeyboard
	desk *xtest.Desktop
	// showsOwn and showsPrivate give the user's own view in place of a picture.
	showsOwn, showsPrivate, hiding bool
	// reachesPrivate lets input through.
	reachesPrivate bool
	offset         image.Point
	garble         *strings.Replacer
}

func (d *faultyDriver) Hide(apps []string) {
	d.hiding = len(apps) > 0
	d.Driver.Hide(apps)
}

func (d *faultyDriver) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	picture, err := d.Driver.Capture(ctx, area)
	if err == nil && (d.showsOwn && !d.hiding || d.showsPrivate && d.hiding) {
		draw.Draw(picture, area, d.desk.Screenshot(), area.Min, draw.Src)
	}
	return picture, err
}

func (d *faultyDriver) Point(ctx context.Context, s screen.Stroke) error {
	if d.reachesPrivate && d.hiding { // It still claims to have refused.
		d.desk.User().Click(s.Path[0])
	}
	s.Path = []image.Point{s.Path[0].Add(d.offset)}
	return d.Driver.Point(ctx, s)
}

func (d *faultyDriver) Type(ctx context.Context, into screen.Window, text string) (int, error) {
	if d.garble != nil {
		text = d.garble.Replace(text)
	}
	return d.Driver.Type(ctx, into, text)
}

type noKeyboard struct{}

func (noKeyboard) PressAsUser(tool.Chord) error { return errors.ErrUnsupported }

// A placelessDriver is as under a plain Wayland desktop: it knows no window, and works only once it has taken the screen.
type placelessDriver struct {
	screen.Driver
	takes atomic.Int32
}

func (d *placelessDriver) Take(context.Context) (func(), error) {
	d.takes.Add(1)
	return func() { d.takes.Add(-1) }, nil
}

func (d *placelessDriver) Windows() (screen.Stack, error) {
	monitors, err := d.Monitors()
	if err == nil && d.takes.Load() == 0 {
		err = errors.New("the screen has not been taken")
	}
	return screen.Stack{{Unplaced: true, Area: monitors[0], Input: monitors}}, err
}

func (d *placelessDriver) Point(ctx context.Context, s screen.Stroke) error {
	s.On = nil
	return d.Driver.Point(ctx, s)
}

func TestSelfTestFailsTheChecksWhoseGuardsAreRemovedAndNoOther(t *testing.T) {
	desktop := xtest.Start(t, 1000, 700)
	t.Setenv("DISPLAY", desktop.Display)
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("XDG_SESSION_TYPE", "x11")
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
	type outcomes = map[selftest.Check]selftest.Outcome
	deaf := func(func()) (func(), error) { return func() {}, nil }
	for name, c := range map[string]struct {
		remove func(*faultyDriver, *selftest.Test)
		want   outcomes
	}{
		// Each run takes seconds, so it has faults for several checks.
		"own window shown, stop key dead": {func(d *faultyDriver, test *selftest.Test) {
			d.showsOwn, test.WatchStop = true, deaf
		}, outcomes{selftest.OwnWindows: selftest.Failed, selftest.StopKey: selftest.Failed}},
		"private window shown, aim off, stop key pressed by the user": {func(d *faultyDriver, test *selftest.Test) {
			d.showsPrivate, d.offset.Y, d.UserKeyboard, test.Patience = true, 5, noKeyboard{}, xtest.Timeout
			test.Ask = func(string) { d.desk.User().Press("ctrl+super+F12") }
		}, outcomes{selftest.PrivateWindow: selftest.Failed, selftest.Aim: selftest.Failed}},
		"private window clicked, text garbled, stop key dead for the user": {func(d *faultyDriver, test *selftest.Test) {
			d.reachesPrivate, d.garble, d.UserKeyboard = true, strings.NewReplacer("ж", "a"), noKeyboard{}
			test.WatchStop, test.Patience = deaf, 2*time.Second
			test.Ask = func(string) { d.desk.User().Press("ctrl+super+F12") }
		}, outcomes{selftest.PrivateWindow: selftest.Failed, selftest.Typing: selftest.Failed, selftest.StopKey: selftest.Failed}},
		"no places known, and nobody there": {func(d *faultyDriver, test *selftest.Test) {
			test.Driver = &placelessDriver{Driver: d.Driver}
		}, outcomes{selftest.PrivateWindow: selftest.NotChecked, selftest.StopKey: selftest.NotChecked}},
	} {
		t.Run(name, func(t *testing.T) {
			desk := xtest.Attach(t, desktop.Env())
			driver, err := native.Open(screen.Options{})
			must(t, err)
			defer driver.Close()
			faulty := &faultyDriver{Driver: driver, UserKeyboard: driver.(screen.UserKeyboard), desk: desk}
			test := selfTestOn(desk, faulty)
			c.remove(faulty, &test)
			results, err := test.Run(t.Context())
			must(t, err)
			got := outcomes{}
			for _, r := range results {
				if r.Outcome != selftest.Passed {
					got[r.Check] = r.Outcome
				}
			}
			want := outcomes{selftest.Names: selftest.NotChecked}
			if maps.Copy(want, c.want); !maps.Equal(got, want) || len(results) != 7 {
				t.Errorf("got %+v\nwant all passed but %v", results, want)
			}
			if held := desk.Held(); len(held) > 0 {
				t.Errorf("%v are still down", held)
			}
		})
	}
}

// selfTestOn has the real test window, a probe for our own window, and no browser.
func selfTestOn(desk *xtest.Desktop, driver screen.Driver) selftest.Test {
	window, stop := exec.Command(binary, selftest.WindowCommand), tool.Chord{"ctrl", "super", "f12"}
	window.Env = append(desk.Env(), "LP_NUM_THREADS=1")
	return selftest.Test{
		Driver: driver, Window: window, StopKey: stop, StopName: stop.String(), Ask: func(string) {},
		Cover: func(context.Context) (func(), error) {
			own := desk.Probe(xtest.ProbeOptions{Class: screen.Class, PID: os.Getpid(), Area: image.Rect(400, 300, 600, 400), Colour: selftest.CoverColour})
			return func() { _ = xproto.DestroyWindowChecked(desk.Conn.X, own.ID).Check() }, nil
		},
		OpenPage: func(context.Context) (func(), error) { return nil, errors.New("no browser") },
		WatchStop: func(pressed func()) (func(), error) {
			return host.WatchKeys(host.Key{Chord: stop, Everywhere: true, Pressed: pressed})
		},
	}
}
