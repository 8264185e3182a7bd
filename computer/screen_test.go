package computer_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/xtest"
)

func TestSpecsSayWhichToolsOnlyLook(t *testing.T) {
	t.Parallel()
	r, _ := newRig(t)
	var looking, acting []string
	for _, spec := range r.set.Specs() {
		equal(t, "surface", spec.Surface, tool.Host)
		if name := strings.TrimPrefix(spec.Name, "computer_"); spec.LookOnly {
			looking = append(looking, name)
		} else {
			acting = append(acting, name)
		}
	}
	equal(t, "look-only", fmt.Sprint(looking), "[screenshot cursor_position zoom wait list_windows read_window find]")
	equal(t, "acting", fmt.Sprint(acting), "[focus_window launch left_click right_click middle_click double_click triple_click mouse_move "+
		"left_mouse_down left_mouse_up left_click_drag scroll type key hold_key]")
}

func TestWaitEndsWithItsTimeOrWithStop(t *testing.T) {
	t.Parallel()
	r, _ := newRig(t)
	equal(t, "result", r.do("wait", `{"duration":0.01}`).Text, "Waited 0.01 seconds.")
	ctx, stop := context.WithCancel(t.Context())
	wait := r.inspect("wait", `{"duration":100}`).begin(ctx)
	stop()
	equal(t, "cancelled", errors.Is(wait(), context.Canceled), true)
}

func TestMarkerAndClickAgreeOnALargeDoubleDensityScreen(t *testing.T) {
	t.Parallel()
	d := xtest.Start(t, 2560, 1440)
	const resources = "Xft.dpi:\t192\n"
	xproto.ChangeProperty(d.Conn.X, xproto.PropModeReplace, d.Conn.Root, xproto.AtomResourceManager, xproto.AtomString,
		8, uint32(len(resources)), []byte(resources))
	app := d.Probe(xtest.ProbeOptions{Title: "Small", Area: image.Rect(2000, 1200, 2120, 1300), Colour: green})
	r := openHost(t, d, computer.Options{})

	area, layout, err := r.set.Locate(t.Context(), "Small")
	must(t, err)
	equal(t, "located", area, app.Area)
	aim := layout.FromSurface(app.Centre())
	s := r.inspect("left_click", at(aim))
	equal(t, "frame size", s.Frame.Size, image.Pt(1366, 768))
	equal(t, "detail size", s.Detail.Size, s.Detail.Area.Size())
	equal(t, "marker", s.Path[0], aim)
	equal(t, "the marker is on the window", alike(decode(t, s.Frame).At(aim.X, aim.Y), green), true)

	zoom := r.do("zoom", `{"region":[683,384,1366,768]}`).Frame
	equal(t, "zoom area", zoom.Area, image.Rect(1280, 720, 2560, 1440))
	equal(t, "zoom size", zoom.Size, image.Pt(1280, 720))
	s.act()
	equal(t, "click", s.Frame.FromSurface(app.Presses()[0].At), aim)
}

func TestSecondMonitorHasItsOwnCoordinates(t *testing.T) {
	t.Parallel()
	d := xtest.Start(t, 1000, 480)
	d.Run("xrandr", "--setmonitor", "*right", "500/130x480/120+500+0", "screen")
	d.Run("xrandr", "--setmonitor", "left", "500/130x400/100+0+80", "none")
	monitors, err := native.Monitors(d.Display)
	must(t, err)
	equal(t, "monitors", fmt.Sprint(monitors), "[(500,0)-(1000,480) (0,80)-(500,480)]")
	app := d.Probe(xtest.ProbeOptions{Area: image.Rect(100, 200, 300, 400), Colour: green})

	s := openHost(t, d, computer.Options{Monitor: 2}).inspect("left_click", `{"x":150,"y":150}`)
	equal(t, "frame", s.Frame.Area, monitors[1])
	equal(t, "the marker is on the window", alike(decode(t, s.Frame).At(150, 150), green), true)
	s.act()
	equal(t, "click", buttons(app), "down 1 (150,230); up 1 (150,230)")

	_, err = openHost(t, d, computer.Options{}).tryInspect("type", text("a"))
	errorSays(t, err, "not in the screenshot")
	_, err = computer.OpenHost(computer.Options{Display: d.Display, Monitor: 3})
	errorSays(t, err, "no monitor 3")
}

func TestScreenshotRightAfterAnActionShowsItsEffect(t *testing.T) {
	t.Parallel()
	d := xtest.Start(t, 640, 480)
	d.Place(d.Mousepad(filepath.Join(t.TempDir(), "notes.txt")), appArea)
	r := openHost(t, d, computer.Options{})
	r.do("type", text(strings.Repeat("\n", 12)))
	shows(t, r.do("screenshot", "").Frame, image.Pt(300, 150), color.White)
	r.do("key", text("ctrl+a"))
	equal(t, "the selection is drawn", alike(decode(t, r.do("screenshot", "").Frame).At(300, 150), color.White), false)
}

func TestViewWorksDuringAnAction(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	r.panel()
	want := strings.Repeat("abc ", 100)
	wait := r.inspect("type", text(want)).begin(t.Context())
	for range 3 {
		frame, err := r.set.View(t.Context())
		must(t, err)
		shows(t, frame, underPanel, green)
	}
	must(t, wait())
	equal(t, "typed", app.Text(), want)
}

func TestHostIsRefusedWithAReasonUnderWaylandWithNoPortalsOrWithNoDisplay(t *testing.T) {
	d := xtest.Start(t, 640, 480)
	for _, c := range []struct{ variable, value, want string }{
		{"WAYLAND_DISPLAY", "wayland-0", "Wayland"},
		{"XDG_SESSION_TYPE", "wayland", "Wayland"},
		{"DISPLAY", "", "DISPLAY is not set"},
		{"DISPLAY", "nonsense", "not the name of a display"},
	} {
		t.Run(c.variable+"="+c.value, func(t *testing.T) {
			t.Setenv("DISPLAY", d.Display)
			t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+t.TempDir()+"/no-bus")
			t.Setenv(c.variable, c.value)
			_, err := computer.OpenHost(computer.Options{})
			errorSays(t, err, c.want)
			_, err = native.Monitors("")
			errorSays(t, err, c.want)
		})
	}
}
