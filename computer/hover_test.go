package computer_test

import (
	"image"
	"strings"
	"testing"

	"chaperone/computer"
	"chaperone/internal/testkit/xtest"
)

// underHover runs a test under each manager whose focus follows the mouse. The
// application has the focus and the pointer.
func underHover(t *testing.T, test func(t *testing.T, r *rig, app, other, panel *xtest.Probe)) {
	t.Parallel()
	for _, manager := range []xtest.Manager{xtest.OpenboxHover, xtest.I3} {
		t.Run(string(manager), func(t *testing.T) {
			t.Parallel()
			r := &rig{Desktop: xtest.StartUnder(t, manager, 640, 480)}
			app := r.Probe(xtest.ProbeOptions{Title: "Notes", Area: image.Rect(10, 40, 190, 400)})
			other := r.Probe(xtest.ProbeOptions{Title: "Other", Area: image.Rect(210, 40, 390, 400)})
			panel := r.panel()
			for _, p := range []*xtest.Probe{app, other, panel} {
				p.Window = r.Await(p.Title) // i3 has moved it
			}
			r.User().Move(app.Centre())
			r.Activate(app.Window)
			test(t, openHost(t, r.Desktop, computer.Options{}), app, other, panel)
		})
	}
}

// passOver moves the mouse onto a window, and waits until the focus has followed.
func (r *rig) passOver(p *xtest.Probe) {
	r.t.Helper()
	r.User().Move(p.Centre())
	xtest.Eventually(r.t, "the focus to follow the mouse", func() bool { return r.Focused().ID == p.ID })
}

func TestTextArrivesWhereTheCardSaidThoughTheFocusFollowsTheMouse(t *testing.T) {
	underHover(t, func(t *testing.T, r *rig, app, other, panel *xtest.Probe) {
		for range 2 { // the second time, the mouse is on its way already at Inspect
			s := r.inspect("type", text("hi"))
			equal(t, "window", s.Window, "Notes")
			r.passOver(other)
			r.passOver(panel)
			r.User().Click(panel.Centre())
			s.act()
			r.passOver(other)
			r.passOver(panel)
		}
		equal(t, "typed", app.Text(), "hihi")
		untouched(t, other)
	})
}

func TestTypingGoesOnWhileTheMouseMovesOverAnotherWindow(t *testing.T) {
	underHover(t, func(t *testing.T, r *rig, app, other, _ *xtest.Probe) {
		long := strings.Repeat("ab", 500)
		wait := r.inspect("type", text(long)).begin(t.Context())
		xtest.Eventually(t, "typing to begin", func() bool { return app.Text() != "" })
		r.User().Move(other.Centre())
		must(t, wait())
		equal(t, "all was typed", app.Text() == long, true)
		untouched(t, other)
	})
}

func TestWindowThatTheUserChoseKeepsTheFocus(t *testing.T) {
	underHover(t, func(t *testing.T, r *rig, app, other, _ *xtest.Probe) {
		s := r.inspect("type", text("hi"))
		r.passOver(other)
		r.User().Type("x")
		s.refused("another window has the keyboard focus")

		s = r.inspect("type", text("hi"))
		equal(t, "window", s.Window, "Other")
		r.passOver(app)
		r.User().Click(app.Centre())
		s.refused("another window has the keyboard focus")
		equal(t, "typed", app.Text()+other.Text(), "x")
	})
}
