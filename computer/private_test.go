package computer_test

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer"
	"chaperone/computer/host"
	"chaperone/computer/screen"
	"chaperone/internal/testkit/xtest"
)

func (r *rig) refusesAsPrivate(name, args string) {
	r.t.Helper()
	if _, err := r.tryInspect(name, args); !errors.Is(err, screen.ErrPrivate) {
		r.t.Errorf("%s %s: got %v, want a refusal as private", name, args, err)
	}
}

// blackInEveryFrame checks a point in each kind of frame. The point beside it is clicked.
func (r *rig) blackInEveryFrame(p, beside image.Point) {
	r.t.Helper()
	view, err := r.set.View(r.t.Context())
	must(r.t, err)
	click := r.inspect("left_click", at(beside))
	zoom := r.do("zoom", fmt.Sprintf(`{"region":[%d,%d,%d,%d]}`, p.X-20, p.Y-20, p.X+20, p.Y+20))
	remove := r.Overlay(image.Rectangle{Min: beside, Max: beside.Add(image.Pt(1, 1))})
	after := click.refused("another window")
	remove()
	shows(r.t, r.do("screenshot", "").Frame, p, black)
	shows(r.t, zoom.Frame, p, black)
	shows(r.t, view, p, black)
	shows(r.t, click.Frame, p, black)
	shows(r.t, click.Detail, p, black)
	shows(r.t, after.Frame, p, black)
}

func TestPrivateAreaIsBlackAndRefusesInput(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	inside := image.Pt(150, 150)
	waiting := r.inspect("left_click", at(inside))
	r.set.Protect(computer.Private{Areas: []image.Rectangle{image.Rect(100, 100, 200, 200)}})
	waiting.refused("private")
	r.blackInEveryFrame(inside, image.Pt(220, 150))
	shows(t, r.do("screenshot", "").Frame, image.Pt(220, 150), green)

	r.refusesAsPrivate("left_click", at(inside))
	r.refusesAsPrivate("scroll", `{"x":150,"y":150,"direction":"down"}`)
	r.refusesAsPrivate("left_click_drag", `{"start_x":50,"start_y":150,"x":300,"y":150}`)
	r.refusesAsPrivate("type", text("a"))
	untouched(t, app)
}

func TestWhatLayInAPrivateAreaStaysHiddenWhenItsWindowMoves(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	private := computer.Private{Areas: []image.Rectangle{image.Rect(40, 60, 140, 160)}}
	r.set.Protect(private)
	r.Place(app.Window, appArea.Add(image.Pt(110, 0)))
	moved, beside := image.Pt(200, 110), image.Pt(280, 110)
	r.blackInEveryFrame(moved, beside)
	shows(t, r.do("screenshot", "").Frame, beside, green)
	r.refusesAsPrivate("left_click", at(moved))

	next := openHost(t, r.Desktop, computer.Options{})
	next.set.Inherit(r.set)
	next.set.Protect(private)
	shows(t, next.do("screenshot", "").Frame, moved, black)

	// At another size, what lay in the area can be anywhere in the window.
	resized := r.Place(app.Window, image.Rect(200, 200, 600, 450))
	equal(t, "the resized window is blank", r.blanks(resized.Area), true)
	r.refusesAsPrivate("type", text("a"))
	untouched(t, app)
}

func TestWindowInAPrivateAreaStaysHiddenWhenATilingManagerMovesIt(t *testing.T) {
	t.Parallel()
	d := xtest.StartUnder(t, xtest.I3, 640, 480)
	d.Probe(xtest.ProbeOptions{Title: "Notes", Colour: green})
	d.Probe(xtest.ProbeOptions{Title: "Bank", Colour: blue})
	r := openHost(t, d, computer.Options{})
	consent := r.panel()
	_, err := r.set.View(t.Context())
	must(t, err)
	drawn := r.Await("Bank").Area.Inset(10)

	// The user draws on the preview, and agrees once the windows have moved again.
	consent.Close()
	r.set.Protect(computer.Private{Areas: []image.Rectangle{drawn}})
	equal(t, "the window is blank", r.blanks(r.Await("Bank").Area), true)
	shows(t, r.do("screenshot", "").Frame, image.Pt(100, 240), green)
}

func TestNotificationsAreBlackWhileAPrivateApplicationIsOpen(t *testing.T) {
	t.Parallel()
	r, _ := newRig(t)
	r.set.Protect(computer.Private{Apps: []string{"Messages"}})
	notice := r.Probe(xtest.ProbeOptions{Class: "Dunst", Area: panelArea, Colour: blue})
	r.Conn.SetNumbers(notice.ID, "_NET_WM_WINDOW_TYPE", xproto.AtomAtom, uint32(r.Conn.Atom("_NET_WM_WINDOW_TYPE_NOTIFICATION")))
	r.Sync()
	shows(t, r.do("screenshot", "").Frame, notice.Centre(), blue)
	messages := r.Probe(xtest.ProbeOptions{Class: "Messages", Area: image.Rect(20, 40, 120, 140)})
	r.Run("xdotool", "windowminimize", "--sync", fmt.Sprint(messages.ID))
	shows(t, r.do("screenshot", "").Frame, notice.Centre(), black)
}

func TestKeysNeverReachAControlInAPrivateArea(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	titleBar := form.Frame
	titleBar.Max.Y = form.Area.Min.Y
	r.set.Protect(computer.Private{Areas: []image.Rectangle{form.Box("Street"), form.Box("Pay").Inset(10), titleBar}})
	edge := r.inspect("left_click", at(form.Box("Pay").Min.Add(image.Pt(3, 3))))
	equal(t, "a button and a title that are partly private", edge.Action+edge.Name+edge.Window, "Click")
	r.refusesAsPrivate("key", text("Return"))
	r.refusesAsPrivate("key", text("alt+p"))

	for name, keys := range map[string]string{"type": "a\tb", "key": "a Tab b"} {
		form.Focus("Name")
		_, err := r.inspect(name, text(keys)).try(t.Context())
		errorSays(t, err, "after 2 of 3")
		r.refusesAsPrivate("type", text("b"))
	}
	equal(t, "the open field and the private one", form.Value("Name")+"|"+form.Value("Street"), "a|")
}

func TestAPrivateTitleIsWithheldWhereAWindowDrawsItsOwn(t *testing.T) {
	r := namedRig(t)
	window := r.Application("Mousepad", "env", "GTK_CSD=1", "mousepad")
	click := at(window.Centre())
	says(t, r.inspect("left_click", click).Window, "Mousepad")
	header := window.Area
	header.Max.Y = header.Min.Y + 30
	r.set.Protect(computer.Private{Areas: []image.Rectangle{header}})
	equal(t, "the title", r.inspect("left_click", click).Window, "")
}

func TestPrivateApplicationIsBlackNamelessAndRefusesInput(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	notes := r.Probe(xtest.ProbeOptions{Area: image.Rect(250, 20, 600, 100), Colour: green})
	vault := r.Probe(xtest.ProbeOptions{Class: "org.keepassxc.KeePassXC", Area: image.Rect(450, 350, 600, 450), Colour: red})
	r.set.Protect(computer.Private{Apps: append(host.PrivateApps(nil), "order form")})
	r.blackInEveryFrame(image.Pt(200, 60), image.Pt(300, 60))
	shows(t, r.do("screenshot", "").Frame, vault.Centre(), black)
	r.refusesAsPrivate("type", text("a"))

	_, err := r.tryInspect("left_click", at(form.At("Pay")))
	if errorSays(t, err, "private"); strings.Contains(err.Error(), "Pay") || strings.Contains(err.Error(), "Order") {
		t.Errorf("the error names what is private: %v", err)
	}
	form.Copy("CLIPBOARD", "hunter2")
	r.Activate(notes.Window)
	r.refusesAsPrivate("key", text("ctrl+v"))

	r.User().Click(form.At("Size"))
	xtest.Eventually(t, "the list", func() bool { return len(r.stack().Menus()) > 0 })
	list := r.stack().Menus()[0].Area
	shows(t, r.do("screenshot", "").Frame, list.Max.Sub(image.Pt(20, 20)), black)
	r.refusesAsPrivate("key", text("Down"))
	untouched(t, vault)
}
