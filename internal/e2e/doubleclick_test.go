package e2e

import (
	"image"
	"testing"
	"time"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

// doubleClick presses twice, and stays down the second time for a while. The pauses are the input under test.
func (s *seat) doubleClick(at image.Point, gap, down time.Duration) {
	s.user.Click(at)
	time.Sleep(gap)
	release := s.user.HoldButton(1)
	time.Sleep(down)
	release()
}

func (s *seat) wantWholeClicks(probe *xtest.Probe, want int, when string) {
	s.t.Helper()
	if downs, ups := probe.Events(xtest.ButtonDown), probe.Events(xtest.ButtonUp); len(downs) != want || len(ups) != want {
		s.t.Fatalf("%s the window has had %d presses and %d releases, want %d", when, len(downs), len(ups), want)
	}
}

func TestSecondHalfOfADoubleClickOnApproveLandsNowhere(t *testing.T) {
	const ms = time.Millisecond
	type press struct{ gap, down time.Duration }
	for name, c := range map[string]struct {
		mouse   bool
		presses []press
	}{
		"a mouse, which is held": {true, []press{
			{0, 0},
			{10 * ms, 60 * ms},
			{30 * ms, 0},
			{60 * ms, 60 * ms},
			{100 * ms, 0},
			{130 * ms, 60 * ms},
			{160 * ms, 0},
			{200 * ms, 900 * ms},
			{250 * ms, 0},
			{300 * ms, 60 * ms},
			{350 * ms, 0},
			{400 * ms, 0},
		}},
		"XTEST, for which the answer waits": {false, []press{{30 * ms, 0}, {120 * ms, 60 * ms}, {200 * ms, 0}}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSeat(t)
			if c.mouse {
				s.user.UseMouse()
			}
			probe := s.probe()
			var calls []string
			for i := range c.presses {
				calls = append(calls, clickAt(probe.Centre().Add(image.Pt(10*i, 0))))
			}
			s.onHost(calls...)
			for i, p := range c.presses {
				approve, _ := s.card()
				s.wantWholeClicks(probe, i, "before the next answer")
				s.doubleClick(approve, p.gap, p.down)
				s.await(agent.EntryResult, i+1)
				s.wantWholeClicks(probe, i+1, "after a gap of "+p.gap.String())
				s.awaitMouse(c.mouse)
			}
			s.wantExit(0)
			s.wantWholeClicks(probe, len(c.presses), "at the end")
			s.wantNothingHeld()
		})
	}
}

// awaitMouse waits until the user's mouse, if they have one, moves the pointer.
func (s *seat) awaitMouse(hasOne bool) {
	s.t.Helper()
	step := 1
	xtest.Eventually(s.t, "the mouse", func() bool {
		before := s.desk.Pointer()
		if step = -step; hasOne {
			s.user.Slide(image.Pt(step, 0))
		}
		return !hasOne || s.desk.Pointer() != before
	})
}

func TestHeldMouseIsFreeOnceItMovesAwayOrChaperoneIsKilled(t *testing.T) {
	for name, free := range map[string]func(*seat){
		"it moves away": func(s *seat) {
			for range 10 {
				s.user.Slide(image.Pt(-10, 0))
			}
		},
		"killed": func(s *seat) { must(s.t, s.cmd.Process.Kill()) },
	} {
		t.Run(name, func(t *testing.T) {
			s := newSeat(t)
			s.user.UseMouse()
			probe := s.probe()
			s.onHost(clickAt(probe.Centre()), clickAt(probe.Centre()))
			s.approve()
			// Each press renews the hold, so that it cannot end by itself.
			pressUntil := func(what string, done func() bool) {
				xtest.Eventually(t, what, func() bool {
					s.user.HoldButton(1)()
					return done()
				})
			}
			pressUntil("the approved click", func() bool { return len(probe.Presses()) > 0 })
			pressUntil("its result", func() bool { return len(s.entries(agent.EntryResult)) > 0 })
			s.wantWholeClicks(probe, 1, "while the mouse is held")
			free(s)
			pressUntil("the user's own click", func() bool {
				s.user.Move(probe.Centre())
				return len(probe.Presses()) > 1
			})
		})
	}
}
