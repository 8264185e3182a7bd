package e2e

import (
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/internal/demo"
	"chaperone/internal/testkit/xtest"
)

func TestDesktopDemoBooksThroughTheWindowAndTakesADecline(t *testing.T) {
	s := newSeat(t)
	s.start("demo", "desktop")
	s.awaitConsent()
	s.pressPrimary()
	s.approve()
	s.approve()
	_, decline := s.card()
	s.user.Click(decline)
	s.approve()
	s.approve()
	answer := s.await(agent.EntryEnd, 1).Text
	for _, want := range []string{"Booked 4 tickets for Ada Lovelace, no newsletter.", "Left out: the newsletter.", "a script"} {
		if !strings.Contains(answer, want) {
			t.Errorf("the answer %q lacks %q", answer, want)
		}
	}
	window, _ := s.button(false, primary)
	s.desk.Conn.TellManager(window.ID, "_NET_CLOSE_WINDOW")
	s.wantExit(0)
	xtest.Eventually(t, "the practice window is gone", func() bool {
		_, there := s.desk.Find(demo.PracticeTitle)
		return !there
	})
}

func TestDesktopDemoWithNoDisplayAsksInTheTerminal(t *testing.T) {
	t.Parallel()
	p := newProgram(t, nil)
	p.env = append(p.env, "DISPLAY=stale")
	p.start("demo", "desktop")
	p.answer("n\ny\ny\ny\n")
	p.wantExit(0)
	p.wantSaid(&p.stderr, "This demo is scripted")
	p.wantSaid(&p.stdout, "Not booked: the name is missing.", "Left out: the name.")
	p.wantVerdicts("allowed by policy", "declined by user", "allowed by user", "allowed by user", "allowed by user")
}
