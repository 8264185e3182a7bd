//go:build gnome

package e2e

import (
	"image"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

func TestGNOMEOnX11ClickOnThePanelApprovesTyping(t *testing.T) {
	shell := xtest.StartGNOME(t, 1280, 800)
	s := seatAt(t, shell.Desktop)
	probe := s.desk.Probe(xtest.ProbeOptions{Area: image.Rect(20, 100, 620, 440), Colour: magenta})
	s.onHost(`type {"text": "hello"}`, clickAt(image.Pt(640, 15)))
	for step := 1; step <= 2; step++ {
		s.await(agent.EntryTarget, step)
		var approve image.Point
		xtest.Eventually(t, "the card, in the docked panel", func() (ok bool) {
			panel, _ := s.desk.Find("Chaperone")
			approve, ok = lowestPatch(s.desk.Screenshot(), panel.Area, primary)
			return ok && panel.Area.Min.X > 640
		})
		shell.AwaitStill()
		s.user.Click(approve)
		s.await(agent.EntryResult, step)
		if got := probe.Text(); got != "hello" {
			t.Fatalf("the application got %q", got)
		}
	}
	wantIn(t, s.await(agent.EntryResult, 2).Result.Text, "in GNOME Shell")
}
