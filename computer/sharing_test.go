package computer_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/xtest"
)

func TestFramesShowWhatLiesBeneathOurWindow(t *testing.T) {
	t.Parallel()
	r, _ := newRig(t)
	r.Run("xsetroot", "-solid", "#0000ff")
	panel := r.panel()
	view, err := r.set.View(t.Context())
	must(t, err)
	for _, frame := range []*tool.Frame{view, r.do("screenshot", "").Frame, r.do("zoom", `{"region":[380,60,640,320]}`).Frame} {
		shows(t, frame, underPanel, green)
		shows(t, frame, image.Pt(450, panel.Frame.Min.Y+8), green)
		shows(t, frame, image.Pt(570, 200), blue)
	}
	shows(t, r.inspect("left_click", at(underPanel)).Detail, underPanel, green)
	equal(t, "the user still sees the panel", alike(r.Screenshot().At(underPanel.X, underPanel.Y), red), true)
}

func TestFirstFrameHasNoTraceOfOurWindowOverARealApplication(t *testing.T) {
	t.Parallel()
	d := xtest.Start(t, 640, 480)
	d.Place(d.Mousepad(filepath.Join(t.TempDir(), "notes.txt")), appArea)
	(&rig{Desktop: d}).panel()
	shows(t, openHost(t, d, computer.Options{}).do("screenshot", "").Frame, underPanel, color.White)
}

func TestWallpaperShapesAndTransparencyShowBeneathOurWindow(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	c := r.Conn
	newID := func() uint32 {
		id, err := c.X.NewId()
		must(t, err)
		return id
	}
	wallpaper, pen := xproto.Pixmap(newID()), xproto.Gcontext(newID())
	xproto.CreatePixmap(c.X, 24, wallpaper, xproto.Drawable(c.Root), 50, 50)
	xproto.CreateGC(c.X, pen, xproto.Drawable(wallpaper), xproto.GcForeground, []uint32{0x0000ff})
	xproto.PolyFillRectangle(c.X, xproto.Drawable(wallpaper), pen, []xproto.Rectangle{{Width: 50, Height: 50}})
	c.SetNumbers(c.Root, "_XROOTPMAP_ID", xproto.AtomPixmap, uint32(wallpaper))

	var visual xproto.Visualid
	for _, depth := range c.Screen.AllowedDepths {
		if depth.Depth == 32 {
			visual = depth.Visuals[0].VisualId
		}
	}
	colours, glass := xproto.Colormap(newID()), xproto.Window(newID())
	xproto.CreateColormap(c.X, xproto.ColormapAllocNone, colours, c.Root, visual)
	const halfWhite = 0x80808080
	xproto.CreateWindow(c.X, 32, glass, c.Root, 400, 100, 100, 200, 0, xproto.WindowClassInputOutput, visual,
		xproto.CwBackPixel|xproto.CwBorderPixel|xproto.CwOverrideRedirect|xproto.CwColormap, []uint32{halfWhite, 0, 1, uint32(colours)})
	c.Extension("SHAPE")
	shape.Rectangles(c.X, shape.SoSet, shape.SkBounding, 0, glass, 0, 0, []xproto.Rectangle{{Width: 100, Height: 100}})
	xproto.MapWindow(c.X, glass)
	xproto.SetSelectionOwner(c.X, glass, c.Atom("_NET_WM_CM_S0"), 0) // as a compositor does
	panel := r.panel()
	xproto.ConfigureWindow(c.X, glass, xproto.ConfigWindowSibling|xproto.ConfigWindowStackMode,
		[]uint32{uint32(c.Top(panel.ID)), xproto.StackModeBelow})
	r.Sync()

	frame := r.do("screenshot", "").Frame
	shows(t, frame, image.Pt(570, 200), blue)
	shows(t, frame, image.Pt(450, 150), color.RGBA{R: 0x80, G: 0xff, B: 0x80})
	shows(t, frame, image.Pt(450, 250), green)
	r.do("left_click", `{"x":450,"y":250}`)
	equal(t, "a click through the cut-out part", len(app.Presses()), 1)
}

func TestOurWindowIsBlackWithoutComposite(t *testing.T) {
	t.Parallel()
	r, app := newRig(t, "-extension", "Composite")
	panel := r.panel()
	frame := r.do("screenshot", "").Frame
	shows(t, frame, underPanel, black)
	shows(t, frame, image.Pt(100, 100), green)
	r.do("left_click", at(underPanel))
	equal(t, "clicks", len(app.Presses()), 1)
	untouched(t, panel)
}

func TestInputAimedAtOurWindowGoesToWhatLiesBeneath(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	panel := r.panel()
	for _, c := range [][2]string{
		{"left_click", at(underPanel)},
		{"triple_click", `{"modifiers":"shift"}`},
		{"scroll", `{"direction":"down","amount":1}`},
		{"left_click", at(image.Pt(450, panel.Frame.Min.Y+8))},
		{"left_click_drag", `{"start_x":410,"start_y":110,"x":500,"y":290}`},
	} {
		s := r.inspect(c[0], c[1])
		equal(t, "window", s.Window, "Notes")
		r.Activate(panel.Window)
		s.act()
	}
	equal(t, "presses beneath", len(app.Events(xtest.ButtonDown)), 7)
	untouched(t, panel)

	grown := r.Place(panel.Window, panelArea.Inset(-30))
	r.User().Click(grown.Area.Max.Sub(image.Pt(2, 2)))
	equal(t, "the user's clicks on the panel, once it has grown", len(panel.Presses()), 1)
}

func TestTextLandsInTheFieldAfterApprovingWithTheMouse(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	r.Probe(xtest.ProbeOptions{Title: "Bystander", Area: image.Rect(540, 380, 620, 460)})
	panel := r.panel()
	r.do("left_click", `{"x":100,"y":120}`)
	for range 2 { // the second time, Chaperone has the focus already at Inspect
		s := r.inspect("type", text("hi"))
		equal(t, "window", s.Window, "Notes")
		r.User().Click(panel.Centre())
		panel.Reset()
		s.act()
		untouched(t, panel)
		equal(t, "pointer", r.Pointer(), image.Pt(100, 120))
		r.Activate(panel.Window)
	}
	equal(t, "typed", app.Text(), "hihi")
}

func TestUsersClickOnOurWindowArrivesAndEndsTyping(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	panel := r.panel()
	wait := r.inspect("type", text(strings.Repeat("a", 10_000))).begin(t.Context())
	xtest.Eventually(t, "typing to begin", func() bool { return app.Text() != "" })
	r.User().Click(panel.Centre())
	err := wait()
	errorSays(t, err, fmt.Sprintf("after %d of 10000 characters", len(app.Text())))
	equal(t, "the user's clicks", len(panel.Events(xtest.ButtonDown)), 1)
	equal(t, "keys in the panel", len(panel.Events(xtest.KeyDown)), 0)
}

func TestKeysDoNotFollowAltTabIntoOurWindow(t *testing.T) {
	t.Parallel()
	r, _ := newRig(t)
	panel := r.panel()
	_, err := r.inspect("key", text("alt+tab Return space")).try(t.Context())
	errorSays(t, err, "after 1 of 3 key presses")
	equal(t, "focus", r.Focused().ID, panel.ID)
	untouched(t, panel)
	r.nothingHeld()
}

func TestHeldKeyGoesUpWhenOurWindowGetsTheFocus(t *testing.T) {
	t.Parallel()
	r, _ := newRig(t)
	panel := r.panel()
	wait := r.inspect("hold_key", `{"text":"shift","duration":100}`).begin(t.Context())
	xtest.Eventually(t, "the key to go down", func() bool { return len(r.Held()) > 0 })
	r.Activate(panel.Window)
	errorSays(t, wait(), "controls Chaperone")
	r.nothingHeld()
}

func TestKeysAreRefusedWhenOnlyOurWindowCouldGetThem(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	panel := r.panel()
	app.Close()
	_, err := r.inspect("key", text("Return")).try(t.Context())
	errorSays(t, err, "controls Chaperone")
	untouched(t, panel)
}

func TestAnotherChaperonesWindowIsBlackAndRefusesInput(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{nil, {"-extension", "Composite"}} {
		r, app := newRig(t, args...)
		late := r.inspect("left_click", at(underPanel))
		other := r.otherPanel()
		shows(t, r.do("screenshot", "").Frame, underPanel, black)
		shows(t, r.do("zoom", `{"region":[420,150,480,250]}`).Frame, underPanel, black)

		_, err := late.try(t.Context())
		errorSays(t, err, "controls Chaperone")
		_, err = r.tryInspect("left_click", at(underPanel))
		errorSays(t, err, "at 450, 200")
		_, err = r.tryInspect("left_click_drag", `{"start_x":450,"start_y":50,"x":450,"y":380}`)
		errorSays(t, err, "controls Chaperone")
		r.do("type", text("hi"))
		equal(t, "typed", app.Text(), "hi")
		untouched(t, other)
	}
}

func TestWindowAboveTheGuardedTerminalIsShownAndUsed(t *testing.T) {
	for _, args := range [][]string{nil, {"-extension", "Composite"}} {
		d := xtest.Start(t, 640, 480, args...)
		terminal := d.Probe(xtest.ProbeOptions{Title: "Terminal", Area: panelArea, Colour: red})
		app := d.Probe(xtest.ProbeOptions{Area: appArea, Colour: green})
		t.Setenv("WINDOWID", fmt.Sprint(terminal.ID))
		r := openHost(t, d, computer.Options{GuardTerminal: true})
		frame := r.do("screenshot", "").Frame
		shows(t, frame, underPanel, green)
		shows(t, frame, image.Pt(570, 200), black)
		r.do("left_click", at(underPanel))

		s := r.inspect("type", text("y\n"))
		r.Activate(terminal.Window)
		s.act()
		equal(t, "typed", app.Text(), "y\n")
		untouched(t, terminal)
	}
}

func TestTerminalIsFoundWithoutItsWindowID(t *testing.T) {
	t.Parallel()
	d := xtest.Start(t, 640, 480)
	self, err := os.Executable()
	must(t, err)
	for how, wrapper := range map[string]string{"by ancestry": "", "by class": "setsid -f"} {
		report := filepath.Join(t.TempDir(), "report")
		d.Launch("env", roleVariable+"=terminal", "xterm", "-T", how, "-geometry", "60x20+0+0", "-e", "sh", "-c",
			`unset WINDOWID; `+wrapper+` "$0" "$2" > "$1"; read _`, self, report, how)
		var got []byte
		xtest.Eventually(t, "the report", func() bool {
			got, _ = os.ReadFile(report)
			return len(got) > 0
		})
		if !strings.Contains(string(got), "controls Chaperone") {
			t.Errorf("%s: %s", how, got)
		}
	}
}

// reportWhetherTerminalIsGuarded prints what comes of aiming at its own terminal.
func reportWhetherTerminalIsGuarded() {
	ctx := context.Background()
	unguarded, err := computer.OpenHost(computer.Options{})
	for shown := false; err == nil && !shown; {
		_, _, missing := unguarded.Locate(ctx, os.Args[1])
		shown = missing == nil
		_, err = native.Monitors("") // ends the wait with the display
	}
	var set *computer.Set
	if err == nil {
		set, err = computer.OpenHost(computer.Options{GuardTerminal: true})
	}
	if err == nil {
		_, err = set.Inspect(ctx, tool.Call{Name: "computer_left_click", Args: []byte(`{"x":100,"y":100}`)})
	}
	fmt.Println(err)
}
