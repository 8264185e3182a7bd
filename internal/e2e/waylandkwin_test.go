//go:build gnome

package e2e

import (
	"fmt"
	"image"
	"image/color"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/screentest"
	"chaperone/internal/testkit/waylandtest"
	"chaperone/internal/testkit/xtest"
)

func TestWaylandOnKWinHasThePanelTheKeysAndPrivateApplications(t *testing.T) {
	desk := waylandtest.StartKWin(t, 1)
	s := &waylandSeat{program: newProgram(t, desk.Env())}
	desk.Launch("keepassxc")
	vault := desk.Place("KeePassXC", image.Pt(20, 60))
	s.probe = waylandtest.OpenProbe(desk, screentest.Spec{Title: "Target", Area: image.Rect(100, 100, 1200, 400), Colour: magenta})
	primary := func(step int) (at image.Point) {
		xtest.Eventually(t, "the button", func() (ok bool) {
			area, _ := desk.Find("Chaperone")
			at, ok = lowestPatch(desk.Screenshot(), area, primary)
			return ok && len(s.entries(agent.EntryTarget)) >= step
		})
		return at
	}
	s.write("self-test.json", `{"format": 1, "items": [{"system": "KDE on Wayland"}]}`)
	beneathPanel := image.Pt(1100, 300)
	s.program.start("run", "--on", "host", "--script",
		s.script(clickAt(probeCentre), `type {"text": "Grüße"}`, clickAt(beneathPanel), fmt.Sprintf(`type {"text": %q}`, strings.Repeat("Abc", 3000))))
	defer saveScreen(t, desk.Screenshot)
	allow := primary(0)
	if desk.HasScript() {
		t.Error("the script runs before the consent")
	}
	desk.Click(allow)
	desk.Click(primary(1))
	primary(2)
	desk.Hold("ctrl+super+F9")()
	desk.Click(primary(3))
	desk.Click(primary(4))
	xtest.Eventually(t, "the long text", func() bool { return strings.HasPrefix(s.probe.Text(), "GrüßeAbc") })
	desk.Hold("ctrl+super+F12")()
	s.wantExit(3)
	if clicks := s.probe.Events(screentest.ButtonDown); len(clicks) != 2 || clicks[0].At != probeCentre || clicks[1].At != beneathPanel || len(s.probe.Text()) > 9000 {
		t.Errorf("the window received %+v and %d letters", clicks, len(s.probe.Text()))
	}
	s.wantInFrames(vault.Max.Sub(image.Pt(200, 100)), color.RGBA{})
	s.wantInFrames(image.Pt(600, 200), magenta)
	if desk.HasScript() {
		t.Error("the script has outlived the run")
	}
}

func TestWaylandOnKWinPausesAtTheMouseAndDropsTheScriptOfAKilledRun(t *testing.T) {
	desk := waylandtest.StartKWin(t, 1)
	s := &waylandSeat{program: newProgram(t, desk.Env())}
	s.probe = waylandtest.OpenProbe(desk, screentest.Spec{Title: "Target", Area: probeArea, Colour: magenta})
	calls := []string{plainCall("propose_plan", `{"goal": "Click", "steps": ["Click"], "apps": ["Probe"]}`)}
	for i := range 60 {
		calls = append(calls, plainCall("computer_left_click", fmt.Sprintf(`{"x": %d, "y": 300}`, 200+100*(i%4))))
	}
	s.program.start("run", "--on", "host", "--host-consent", "--script", s.browserScript(calls...))
	patch := func(what string, top, bottom int, match func(color.Color) bool) {
		xtest.Eventually(t, what, func() (ok bool) {
			panel, _ := desk.Find("Chaperone")
			_, ok = lowestPatch(desk.Screenshot(), image.Rect(panel.Min.X, panel.Min.Y+top, panel.Max.X, panel.Min.Y+bottom), match)
			return ok && panel.Dx() < panel.Dy()
		})
	}
	patch("the plan", 0, 800, primary)
	desk.Hold("ctrl+super+F9")()
	xtest.Eventually(t, "the unasked steps", func() bool { return len(s.presses()) > 5 })
	desk.Move(image.Pt(150, 550))
	patch("the pause", 120, 170, resumeButton)
	must(t, s.cmd.Process.Kill())
	xtest.Eventually(t, "the script to go", func() bool { return !desk.HasScript() })
}

func TestWaylandOnKWinPassesTheSelfTest(t *testing.T) {
	desk := waylandtest.StartKWin(t, 1)
	p := newProgram(t, desk.Env())
	p.start("doctor", "--self-test", "--host-consent")
	p.wantSelfTestPassed(desk)
}
