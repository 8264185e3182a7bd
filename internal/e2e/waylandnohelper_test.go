//go:build gnome

package e2e

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"chaperone/agent"
	"chaperone/assets"
	"chaperone/internal/testkit/screentest"
	"chaperone/internal/testkit/waylandtest"
	"chaperone/internal/testkit/xtest"
)

// seatWithNoHelper is at a desktop with no helper, which the user has accepted for good.
func seatWithNoHelper(t *testing.T) *waylandSeat {
	s := atGnome(t, waylandtest.Options{NoHelper: true}).withProbe()
	s.write("config.yaml", "computer:\n  private_apps: []")
	return s
}

// acceptNoHelper ticks the box of the consent, and then agrees.
func (s *waylandSeat) acceptNoHelper() {
	s.t.Helper()
	s.awaitOffer()
	area := s.desk.Await("Chaperone")
	s.desk.Click(image.Pt(area.Min.X+area.Dx()/2-200, area.Max.Y-88))
	s.desk.Click(s.primary())
}

// awaitOffer waits for a consent that takes answers, and has Allow greyed out.
func (s *waylandSeat) awaitOffer() {
	s.t.Helper()
	xtest.Eventually(s.t, "the consent", func() bool {
		area, shown := s.desk.Find("Chaperone")
		buttons := image.Rect(area.Min.X, area.Max.Y-60, area.Max.X, area.Max.Y)
		return shown && !boundsOf(s.desk.Screenshot(), buttons, near(color.RGBA{R: 0xe8, G: 0xea, B: 0xee}, 16)).Empty()
	})
	if _, allows := s.findPrimary(); allows {
		s.t.Fatal("the screen can be shared without the user's choice")
	}
}

func TestWaylandWithNoHelperIsNotSharedUnlessTheUserHasChosenThat(t *testing.T) {
	s := atGnome(t, waylandtest.Options{NoHelper: true})
	s.unattended("screenshot")
	s.wantExit(2)
	s.wantSaid(&s.stderr, "cannot be recognised", "private_apps: []")

	s.program = newProgram(t, s.desk.Env())
	s.start("run", "--on", "host", "--host-consent", "--script", s.script("screenshot"))
	s.acceptNoHelper()
	s.desk.Share(true)
	s.wantExit(0)
	if terms := s.await(agent.EntryRun, 1).Terms; !strings.Contains(fmt.Sprint(terms), "Private applications cannot be recognised") || s.await(agent.EntryAnswer, 1).By != agent.ByUser {
		t.Errorf("the record is %s", s.summary())
	}
}

func TestWaylandConsentInstallsTheHelperAndSwitchesItOn(t *testing.T) {
	s := atGnome(t, waylandtest.Options{NoHelper: true})
	switchOn := func() {
		s.program = newProgram(t, s.desk.Env())
		s.start("run", "--on", "host", "--script", s.script("list_windows"))
		s.awaitOffer()
		area := s.desk.Await("Chaperone")
		s.desk.Click(image.Pt(area.Min.X+area.Dx()/2+290, area.Max.Y-130))
	}
	switchOn()
	xtest.Eventually(t, "the extension in the user's list", func() bool { return strings.Contains(s.desk.Settings(), waylandtest.Extension) })
	must(t, s.cmd.Process.Signal(syscall.SIGTERM))
	<-s.exited
	s.desk.LogIn()
	s.withProbe()
	s.desk.SwitchOffExtension() // It is on after the login. A package's is there, and off.
	switchOn()
	s.desk.Click(s.primary())
	s.desk.Share(true)
	s.wantExit(0)
	if text := s.await(agent.EntryResult, 1).Result.Text; !strings.Contains(text, "Target") || !strings.Contains(text, "Probe") {
		t.Errorf("the windows are %s", text)
	}
}

func TestWaylandDeliversWhatIsApprovedAndNothingElse(t *testing.T) {
	const text = "Grüße, 日本 🙂\n"
	s := seatWithNoHelper(t)
	s.start("run", "--on", "host", "--script", s.script(clickAt(image.Pt(200, 200)), clickAt(probeCentre), fmt.Sprintf(`type {"text": %q}`, text)))
	allow := s.primary()
	if _, asks := s.desk.Find(waylandtest.Dialog); asks || len(s.files("*.jpg")) > 0 {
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
	s.wantInFrames(probeCentre, magenta)
}

func TestWaylandDoesNothingIfTheTargetChanged(t *testing.T) {
	s := seatWithNoHelper(t)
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
			s := seatWithNoHelper(t)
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
	for want, answer := range map[string]func(*waylandtest.GNOME){
		"did not share":            (*waylandtest.GNOME).Refuse,
		"allow remote interaction": func(d *waylandtest.GNOME) { d.Share(false) },
	} {
		t.Run(want, func(t *testing.T) {
			s := seatWithNoHelper(t)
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

func TestWaylandRefusesWhileAnotherChaperoneIsShown(t *testing.T) {
	s := seatWithNoHelper(t)
	newProgram(t, s.desk.Env()).start()
	s.desk.Await("Chaperone")
	s.unattended("screenshot", clickAt(probeCentre), `type {"text": "x"}`)
	s.wantExit(0)
	s.wantAllRefused("another Chaperone's window")
}

func TestWaylandRefusesWhileAPrivateApplicationIsKnownToBeShown(t *testing.T) {
	s := seatWithNoHelper(t)
	s.write("config.yaml", "computer:\n  private_apps: [Probe]")
	s.start("run", "--on", "host", "--script", s.script("screenshot", clickAt(probeCentre), `type {"text": "x"}`))
	s.acceptNoHelper()
	s.wantExit(0)
	s.wantAllRefused("a hidden application")
}

func (s *waylandSeat) wantAllRefused(why string) {
	s.t.Helper()
	if n := strings.Count(s.summary(), why); n < 3 || len(s.files("*.jpg")) > 0 || len(s.presses()) > 0 {
		s.t.Errorf("%d refusals, the frames %q and the input %+v", n, s.files("*.jpg"), s.presses())
	}
}

func TestWaylandAsksForNoScreenThatTheAgentDoesNotLookAt(t *testing.T) {
	s := seatWithNoHelper(t)
	s.start("run", "--on", "host", "--host-consent", "--script", s.script(`wait {"duration": 0.5}`))
	s.wantExit(0)
}

func TestWaylandAsksAgainAfterACallIsCancelledInTheDialog(t *testing.T) {
	s := seatWithNoHelper(t)
	c := s.serve("--on", "host", "--host-consent", "--confirm", "off")
	ctx, giveUp := context.WithCancel(t.Context())
	go func() { _, _ = c.session.CallTool(ctx, &mcp.CallToolParams{Name: "computer_screenshot"}) }()
	s.desk.Await(waylandtest.Dialog)
	giveUp()
	xtest.Eventually(t, "the dialog to close", func() bool {
		_, open := s.desk.Find(waylandtest.Dialog)
		return !open
	})
	again := c.begin("computer_screenshot", `{}`)
	s.desk.Share(true)
	s.wantResult(again, false, "1280×800")
}

func TestWaylandShowsTheBrowsersCardsAndKeepsTheSeparateDesktopApart(t *testing.T) {
	s := seatWithNoHelper(t)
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
	s := seatWithNoHelper(t)
	s.start("run", "--on", "host", "--confirm", "terminal", "--script", s.script("screenshot"))
	s.wantExit(1)
	s.wantSaid(&s.stderr, "--confirm window")
}

func TestWaylandWithNoHelperGetsTheStopKeyFromThePortal(t *testing.T) {
	if waylandtest.GNOMEVersion(t) < 48 {
		t.Skip("there is no portal for it")
	}
	s := seatWithNoHelper(t)
	entry, err := os.ReadFile("../../assets/installer/linux/" + assets.ID + ".desktop")
	must(t, err)
	s.desk.Write(".local/share/applications/"+assets.ID+".desktop", strings.ReplaceAll(string(entry), "Exec=chaperone", "Exec="+binary))
	s.unattended(fmt.Sprintf(`type {"text": %q}`, strings.Repeat("Abc", 3000)))
	s.desk.Share(true)
	s.desk.AddShortcuts()
	xtest.Eventually(t, "the keys", func() bool { return len(s.presses()) > 1 })
	s.desk.Hold("ctrl+super+F12")()
	s.wantExit(3)
	s.wantSaid(&s.stderr, "the user stopped")
}
