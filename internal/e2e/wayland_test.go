//go:build gnome

package e2e

import (
	"fmt"
	"image"
	"image/jpeg"
	"os"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/gnometest"
	"chaperone/internal/testkit/screentest"
	"chaperone/internal/testkit/xtest"
)

// A gnomeSeat is a person at a Wayland desktop, with a probe beneath Chaperone's window.
type gnomeSeat struct {
	*program
	desk  *gnometest.Desktop
	probe *gnometest.Probe
}

var (
	probeArea   = image.Rect(100, 100, 700, 600)
	probeCentre = image.Pt(400, 350)
)

func newGnomeSeat(t *testing.T) *gnomeSeat {
	desk := gnometest.Start(t, 1)
	return &gnomeSeat{newProgram(t, desk.Env()), desk, desk.Probe("Target", probeArea, magenta)}
}

// primary waits for the window's blue button, and returns a point on it.
func (s *gnomeSeat) primary() (at image.Point) {
	s.t.Helper()
	xtest.Eventually(s.t, "the button", func() (ok bool) {
		window, shown := s.desk.Find("Chaperone")
		at, ok = lowestPatch(s.desk.Screenshot(), window, primary)
		return shown && ok
	})
	return at
}

// card waits for the nth step's card, and returns where Approve and Decline are.
func (s *gnomeSeat) card(n int) (approve, decline image.Point) {
	s.t.Helper()
	s.await(agent.EntryTarget, n)
	approve = s.primary()
	return approve, approve.Sub(image.Pt(165, 0))
}

func (s *gnomeSeat) approve(n int) {
	s.t.Helper()
	at, _ := s.card(n)
	s.desk.Click(at)
}

func (s *gnomeSeat) presses() []screentest.Event {
	return s.probe.Events(screentest.ButtonDown, screentest.KeyDown)
}

func (s *gnomeSeat) unattended(calls ...string) {
	s.start("run", "--on", "host", "--host-consent", "--confirm", "off", "--script", s.script(calls...))
}

func TestWaylandDeliversWhatIsApprovedAndNothingElse(t *testing.T) {
	const text = "Grüße, 日本 🙂\n"
	s := newGnomeSeat(t)
	s.start("run", "--on", "host", "--script", s.script(clickAt(image.Pt(200, 200)), clickAt(probeCentre), fmt.Sprintf(`type {"text": %q}`, text)))
	allow := s.primary()
	if _, asks := s.desk.Find(gnometest.Dialog); asks || len(s.files("*.jpg")) > 0 {
		t.Error("the screen was asked for before the consent")
	}
	s.desk.Click(allow)
	s.desk.Share(true)
	_, decline := s.card(1)
	s.desk.Click(decline)
	s.card(2)
	if got := s.presses(); len(got) > 0 {
		t.Fatalf("before any approval the window received %+v", got)
	}
	s.approve(2)
	s.approve(3)
	s.wantExit(0)
	s.wantVerdicts("declined by user", "allowed by user", "allowed by user")
	if clicks := s.probe.Events(screentest.ButtonDown); len(clicks) != 1 || clicks[0].At != probeCentre {
		t.Errorf("the window received the clicks %+v", clicks)
	}
	if got := s.probe.Text(); got != text {
		t.Errorf("the window received %q, want %q", got, text)
	}
	if target := s.await(agent.EntryTarget, 3).Target; target.App != "probe" || target.Window != "Target" {
		t.Errorf("the keys' target was %+v", target)
	}
	s.wantOnlyTheProbeInFrames()
}

// wantOnlyTheProbeInFrames would see Chaperone's window, which covers the probe, even as it fades.
func (s *gnomeSeat) wantOnlyTheProbeInFrames() {
	frames := s.files("*.jpg")
	if len(frames) == 0 {
		s.t.Error("no frame was recorded")
	}
	for _, name := range frames {
		file, err := os.Open(name)
		must(s.t, err)
		picture, err := jpeg.Decode(file)
		file.Close()
		must(s.t, err)
		if c := picture.At(probeCentre.X, probeCentre.Y); !near(magenta, 4)(c) {
			s.t.Errorf("a frame shows %v in place of the probe", c)
		}
	}
}

func TestWaylandDoesNothingIfTheTargetChanged(t *testing.T) {
	s := newGnomeSeat(t)
	s.start("run", "--on", "host", "--host-consent", "--script", s.script(clickAt(probeArea.Min.Add(image.Pt(30, 10)))))
	s.desk.Share(true)
	s.card(1)
	s.probe.Show("Delete everything")
	s.approve(1)
	s.wantExit(0)
	if result := s.await(agent.EntryResult, 1).Result; !strings.Contains(result.Text, "what is drawn there is different") || len(s.presses()) > 0 {
		t.Errorf("the result is %+v, and the window received %+v", result, s.presses())
	}
}

func TestWaylandStopsFromTheDesktopsIndicator(t *testing.T) {
	for name, call := range map[string]string{
		"typing":  fmt.Sprintf(`type {"text": %q}`, strings.Repeat("Abc", 3000)),
		"holding": `hold_key {"text": "ctrl+shift", "duration": 30}`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newGnomeSeat(t)
			s.unattended(call, clickAt(probeCentre))
			s.desk.Share(true)
			xtest.Eventually(t, "the keys", func() bool { return len(s.presses()) > 1 })
			s.desk.StopSharing()
			s.wantExit(3)
			s.wantSaid(&s.stderr, "sharing of your screen was stopped")
			xtest.Eventually(t, "every key to be up", func() bool { return s.desk.Modifiers() == "0" })
			if len(s.probe.Text()) == 9000 || len(s.probe.Events(screentest.ButtonDown)) > 0 {
				t.Error("the run went on")
			}
		})
	}
}

func TestWaylandStopsIfTheDesktopsDialogSaysNo(t *testing.T) {
	for want, answer := range map[string]func(*gnometest.Desktop){
		"did not share":            (*gnometest.Desktop).Refuse,
		"allow remote interaction": func(d *gnometest.Desktop) { d.Share(false) },
	} {
		t.Run(want, func(t *testing.T) {
			s := newGnomeSeat(t)
			s.unattended("screenshot", "screenshot")
			answer(s.desk)
			s.wantExit(3)
			s.wantSaid(&s.stderr, want)
			if frames := s.files("*.jpg"); len(frames) > 0 {
				t.Errorf("frames were taken: %q", frames)
			}
		})
	}
}

func TestWaylandRefusesWhileAWindowWouldHaveToBeBlack(t *testing.T) {
	for want, open := range map[string]func(*gnomeSeat){
		"another Chaperone's window": func(s *gnomeSeat) {
			newProgram(s.t, s.desk.Env()).start()
			s.desk.Await("Chaperone")
		},
		"a hidden application": func(s *gnomeSeat) { s.write("config.yaml", "computer:\n  private_apps: [Probe]") },
	} {
		t.Run(want, func(t *testing.T) {
			s := newGnomeSeat(t)
			open(s)
			s.unattended("screenshot", clickAt(probeCentre), `type {"text": "x"}`)
			s.wantExit(0)
			if n := strings.Count(s.summary(), want); n < 3 || len(s.files("*.jpg")) > 0 || len(s.presses()) > 0 {
				t.Errorf("%d refusals, the frames %q and the input %+v", n, s.files("*.jpg"), s.presses())
			}
		})
	}
}

func TestWaylandAsksForNoScreenThatTheAgentDoesNotLookAt(t *testing.T) {
	s := newGnomeSeat(t)
	s.start("run", "--on", "host", "--host-consent", "--script", s.script(`wait {"duration": 0.5}`))
	s.wantExit(0)
}

func TestWaylandAsksAgainAfterACallIsCancelledInTheDialog(t *testing.T) {
	s := newGnomeSeat(t)
	d := s.drive("--on", "host", "--host-consent", "--confirm", "off")
	d.call("computer_screenshot", `{}`)
	s.desk.Await(gnometest.Dialog)
	d.giveUp()
	xtest.Eventually(t, "the dialog to close", func() bool {
		_, open := s.desk.Find(gnometest.Dialog)
		return !open
	})
	d.call("computer_screenshot", `{}`)
	s.desk.Share(true)
	d.want("done", "1280×800")
	d.leave()
}

func TestWaylandShowsTheBrowsersCardsAndKeepsTheSeparateDesktopApart(t *testing.T) {
	s := newGnomeSeat(t)
	host, posted := formSite(t, `<button onclick="fetch('/', {method: 'POST', body: 'clicked'})">Go</button>`)
	s.write("config.yaml", browserSettings(t, "", host))
	s.start("run", "--on", "browser,virtual", "--script",
		s.browserScript(navigate(host), `"tool": "computer_left_click", "args": {"x": 400, "y": 350}`, clickButton("Go")))
	s.approve(1)
	s.await(agent.EntryResult, 2)
	s.approve(3)
	s.wantExit(0)
	s.wantVerdicts("allowed by user", "allowed by policy", "allowed by user")
	if wantPosted(t, posted, "clicked"); len(s.presses()) > 0 {
		t.Errorf("the user's own window received %+v", s.presses())
	}
}

func TestWaylandRefusesAnswersInATerminal(t *testing.T) {
	s := newGnomeSeat(t)
	s.start("run", "--on", "host", "--confirm", "terminal", "--script", s.script("screenshot"))
	s.wantExit(1)
	s.wantSaid(&s.stderr, "--confirm window")
}
