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

func TestSelfTestFailsTheCheckWhoseGuardIsRemovedAndNoOther(t *testing.T) {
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
		"own window shown":       {func(d *faultyDriver, _ *selftest.Test) { d.showsOwn = true }, outcomes{selftest.OwnWindows: selftest.Failed}},
		"private window shown":   {func(d *faultyDriver, _ *selftest.Test) { d.showsPrivate = true }, outcomes{selftest.PrivateWindow: selftest.Failed}},
		"private window clicked": {func(d *faultyDriver, _ *selftest.Test) { d.reachesPrivate = true }, outcomes{selftest.PrivateWindow: selftest.Failed}},
		"aim off":                {func(d *faultyDriver, _ *selftest.Test) { d.offset.Y = 5 }, outcomes{selftest.Aim: selftest.Failed}},
		"text garbled": {
			func(d *faultyDriver, _ *selftest.Test) { d.garble = strings.NewReplacer("ж", "a") }, outcomes{selftest.Typing: selftest.Failed},
		},
		"stop key dead": {func(_ *faultyDriver, test *selftest.Test) { test.WatchStop = deaf }, outcomes{selftest.StopKey: selftest.Failed}},
		"stop key left to an absent user": {
			func(d *faultyDriver, test *selftest.Test) { test.Driver = d.Driver },
			outcomes{selftest.StopKey: selftest.NotChecked},
		},
		"stop key left to the user": {func(d *faultyDriver, test *selftest.Test) {
			test.Driver, test.Patience = d.Driver, xtest.Timeout
			test.Ask = func(string) { d.desk.User().Press("ctrl+super+F12") }
		}, nil},
		"stop key dead for the user": {func(d *faultyDriver, test *selftest.Test) {
			test.Driver, test.WatchStop, test.Patience = d.Driver, deaf, 2*time.Second
			test.Ask = func(string) { d.desk.User().Press("ctrl+super+F12") }
		}, outcomes{selftest.StopKey: selftest.Failed}},
	} {
		t.Run(name, func(t *testing.T) {
			desk := xtest.Attach(t, desktop.Env())
			driver, err := native.Open(screen.Options{})
			must(t, err)
			defer driver.Close()
			// In a struct it has only the methods of a Driver, as where keys cannot be pressed for the user.
			faulty := &faultyDriver{Driver: struct{ screen.Driver }{driver}, UserKeyboard: driver.(screen.UserKeyboard), desk: desk}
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
