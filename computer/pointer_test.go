package computer_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
	"chaperone/internal/testkit/xtest"
)

func TestEachPointerToolReachesTheWindow(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	clicks := func(n, button int, modifiers string) string {
		one := strings.TrimSpace(fmt.Sprintf("%d (100,120) %s", button, modifiers))
		return strings.Join(slices.Repeat([]string{"down " + one, "up " + one}, n), "; ")
	}
	for _, c := range []struct{ name, args, action, result, events string }{
		{"left_click", `{"x":"100","y":120}`, "Click", "Clicked at 100, 120", clicks(1, 1, "")},
		{"right_click", `{}`, "Right-click", "Right-clicked at 100, 120", clicks(1, 3, "")},
		{"middle_click", `{}`, "Middle-click", "Middle-clicked at 100, 120", clicks(1, 2, "")},
		{"double_click", `{}`, "Double-click", "Double-clicked at 100, 120", clicks(2, 1, "")},
		{"triple_click", `{}`, "Triple-click", "Triple-clicked at 100, 120", clicks(3, 1, "")},
		{
			"left_click", `{"modifiers":"Shift+Control"}`, "Click with Ctrl+Shift held",
			"Clicked at 100, 120 with Ctrl+Shift held", clicks(1, 1, "ctrl+shift"),
		},
		{"scroll", `{"direction":"down"}`, "Scroll down 3 notches", "Scrolled down 3 notches at 100, 120", clicks(3, 5, "")},
		{"scroll", `{"direction":"left","amount":1}`, "Scroll left 1 notch", "Scrolled left 1 notch at 100, 120", clicks(1, 6, "")},
		{"scroll", `{"direction":"right","amount":2}`, "Scroll right 2 notches", "Scrolled right 2 notches at 100, 120", clicks(2, 7, "")},
		{
			"scroll", `{"x":100,"y":120,"direction":"up","amount":1,"modifiers":"ctrl"}`, "Scroll up 1 notch with Ctrl held",
			"Scrolled up 1 notch at 100, 120 with Ctrl held", clicks(1, 4, "ctrl"),
		},
		{
			"left_click_drag", `{"start_x":50,"start_y":60,"x":300,"y":200,"modifiers":"shift"}`, "Drag with Shift held",
			"Dragged from 50, 60 to 300, 200 with Shift held", "down 1 (50,60) shift; up 1 (300,200) shift",
		},
		{"mouse_move", `{"x":33,"y":77}`, "Move the pointer", "Moved the pointer to 33, 77", ""},
	} {
		app.Reset()
		s := r.inspect(c.name, c.args)
		equal(t, "events from Inspect", len(app.Events()), 0)
		equal(t, "action", s.Action, c.action)
		equal(t, "keys for the policy", len(s.Keys), strings.Count(c.args, "modifiers"))
		equal(t, "result", s.act().AuditLine(), c.result+" in Note Pad.")
		equal(t, c.action, buttons(app), c.events)
		r.nothingHeld()
	}
	equal(t, "pointer", r.Pointer(), image.Pt(33, 77))
}

func TestTargetShowsWhereTheClickWouldLand(t *testing.T) {
	t.Parallel()
	r, _ := newRig(t)
	s := r.inspect("left_click", `{"x":30,"y":200}`)
	equal(t, "gesture", s.Gesture, tool.Click)
	equal(t, "place", s.Place(), "in Note Pad · Notes · at 30, 200")
	equal(t, "detail, kept on the monitor", s.Detail.Area.In(s.Frame.Area) && s.Path[0].In(s.Detail.Area), true)
	shows(t, s.Frame, image.Pt(60, 200), green)
	shows(t, s.Detail, image.Pt(60, 200), green)
	equal(t, "a click beside every window", r.do("left_click", `{"x":600,"y":450}`).Text, "Clicked at 600, 450 on the desktop.")
}

func TestClickWithNoCoordinatesIsWhereTheAgentLeftThePointer(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	panel, user := r.panel(), r.User()
	user.Move(image.Pt(5, 5))
	equal(t, "at first", r.do("cursor_position", "").Text, "The pointer is at 320, 240.")
	r.do("mouse_move", `{"x":100,"y":120}`)
	for _, name := range []string{"left_click", "left_mouse_down", "left_mouse_up"} {
		s := r.inspect(name, "")
		user.Click(panel.Centre())
		s.act()
	}
	equal(t, "clicks", buttons(app), "down 1 (100,120); up 1 (100,120); down 1 (100,120); up 1 (100,120)")
	user.Move(image.Pt(5, 5))
	equal(t, "at last", r.do("cursor_position", "").Text, "The pointer is at 100, 120.")
}

func TestDragInStepsIsSentWholeAtMouseUp(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	r.do("mouse_move", `{"x":50,"y":60}`)
	app.Reset()
	r.do("left_mouse_down", "")
	r.do("mouse_move", `{"x":200,"y":60}`)
	r.do("screenshot", "")
	r.do("mouse_move", `{"x":200,"y":300}`)
	up := r.inspect("left_mouse_up", "")
	equal(t, "events before the release is approved", len(app.Events()), 0)
	equal(t, "path", fmt.Sprint(up.Gesture, up.Path), "drag[(50,60) (200,60) (200,300)]")

	equal(t, "result", up.act().AuditLine(), "Dragged from 50, 60 to 200, 300 in Note Pad.")
	equal(t, "buttons", buttons(app), "down 1 (50,60); up 1 (200,300)")
	if !slices.ContainsFunc(app.Events(xtest.Motion), func(e xtest.Event) bool { return e.At == image.Pt(200, 60) }) {
		t.Error("the drag cut the corner")
	}
}

func TestAnotherActionDropsTheDragAndSaysSo(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	r.do("left_mouse_down", "")
	if result := r.do("type", text("a")); !strings.Contains(result.Text, "was dropped") {
		t.Errorf("the result does not mention the drag: %q", result.Text)
	}
	_, err := r.tryInspect("left_mouse_up", "")
	errorSays(t, err, "not down")
	equal(t, "buttons", buttons(app), "")
}

func TestStopDuringADragDropsItWhereItBegan(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	panel := r.panel()
	r.do("mouse_move", at(underPanel))
	r.do("left_mouse_down", "")
	for i := range 8 {
		r.do("mouse_move", at(image.Pt(50+i%2*300, 60+i*40)))
	}
	ctx, stop := context.WithCancel(t.Context())
	wait := r.inspect("left_mouse_up", "").begin(ctx)
	xtest.Eventually(t, "the drag to be under way", func() bool { return len(r.Held()) > 0 && r.Pointer() != underPanel })
	stop()
	if err := wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	r.nothingHeld()
	if ups := app.Events(xtest.ButtonUp); len(ups) != 1 || ups[0].At != underPanel {
		t.Errorf("want one release, where the drag began; got %+v", ups)
	}
	r.User().Click(underPanel)
	equal(t, "the user's clicks on the panel", len(panel.Presses()), 1)
}

func TestOurWindowKeepsItsInputBesideADragThatPassesThrough(t *testing.T) {
	t.Parallel()
	r, _ := newRig(t)
	panel := r.panel()
	r.do("mouse_move", at(underPanel))
	r.do("left_mouse_down", "")
	for i := range 20 {
		r.do("mouse_move", at(image.Pt(50+i%2*300, 60)))
	}
	ctx, stop := context.WithCancel(t.Context())
	wait := r.inspect("left_mouse_up", "").begin(ctx)
	xtest.Eventually(t, "the button to go down", func() bool { return len(r.Held()) > 0 })
	under, err := xproto.TranslateCoordinates(r.Conn.X, r.Conn.Root, r.Conn.Root, 500, 280).Reply()
	must(t, err)
	equal(t, "the window that a click would reach", under.Child, r.Conn.Top(panel.ID))
	stop()
	errorSays(t, wait(), "not completed")
}

func TestLeftClickIsTheMainButtonForALeftHandedUser(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	r.do("mouse_move", `{"x":100,"y":120}`)
	mapping, err := xproto.GetPointerMapping(r.Conn.X).Reply()
	must(t, err)
	mapping.Map[0], mapping.Map[2] = 3, 1
	_, err = xproto.SetPointerMapping(r.Conn.X, mapping.MapLen, mapping.Map).Reply()
	must(t, err)
	r.do("left_click", "")
	equal(t, "buttons", buttons(app), "down 1 (100,120); up 1 (100,120)")
}

func TestBadArgumentsGetAnErrorThatSaysWhatToChange(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	for _, c := range []struct{ name, args, want string }{
		{"left_click", `{"x":-5,"y":10}`, "x must be from 0 to 639"},
		{"left_click", `{"x":99999,"y":10}`, "outside the screenshot"},
		{"left_click", `{"x":10,"y":480}`, "y from 0 to 479"},
		{"left_click", `{"x":10}`, "both x and y"},
		{"scroll", `{"y":10,"direction":"up"}`, "both x and y"},
		{"left_click", `{"modifiers":"ctrl+w"}`, "modifiers are ctrl"},
		{"left_click_drag", `{"start_x":640,"start_y":0,"x":1,"y":1}`, "outside the screenshot"},
		{"left_mouse_up", `{}`, "computer_left_mouse_down"},
		{"scroll", `{"direction":"up","amount":101}`, "from 1 to 100"},
		{"type", `{}`, `needs the argument "text"`},
		{"type", text("a\x1bb"), "control character"},
		{"type", text("a\rb"), "control character"},
		{"type", text(strings.Repeat("a", 10_001)), "10000 characters"},
		{"key", text("ctrl+banana"), `unknown key "banana"`},
		{"key", `{"text":"a","repeat":-1}`, "from 1 to 100"},
		{"hold_key", `{"text":"a b","duration":1}`, "only one"},
		{"wait", `{"duration":-1}`, "from 0 to 100"},
		{"zoom", `{"region":[50,50,10,10]}`, "x0 < x1"},
		{"zoom", `{"region":[0,0,641,10]}`, "≤ 640"},
		{"reboot", `{}`, "no desktop tool"},
	} {
		_, err := r.tryInspect(c.name, c.args)
		errorSays(t, err, c.want)
	}

	other := r.inspect("left_click", `{"x":100,"y":100}`)
	other.call.Args = []byte(`{"x":200,"y":100}`)
	_, err := other.try(t.Context())
	errorSays(t, err, "not measured for this call")
	equal(t, "events", len(app.Events()), 0)
}

func TestResultSaysWhenNothingVisiblyChanged(t *testing.T) {
	t.Parallel()
	r, form := plainFormRig(t)
	equal(t, "typing into a field", r.do("type", text("abc")).NoEffect, false)
	must(t, form.Process.Kill())
	xtest.Eventually(t, "the form to go", func() bool { return len(r.Windows()) == 0 })
	deaf := r.Probe(xtest.ProbeOptions{Area: appArea})
	result := r.do("left_click", at(deaf.Centre()))
	if !result.NoEffect || !strings.Contains(result.Text, "Nothing visibly changed") {
		t.Errorf("a window that ignores input gives %+v", result)
	}
}
