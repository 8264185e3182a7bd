//go:build gnome

package e2e

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"chaperone/agent"
	"chaperone/internal/testkit/screentest"
	"chaperone/internal/testkit/waylandtest"
	"chaperone/internal/testkit/xtest"
)

func (s *waylandSeat) hasEnded() bool { return len(s.entries(agent.EntryEnd)) > 0 }

// play approves every card of a script by mouse, and wants each call done.
func (s *waylandSeat) play(calls ...string) {
	s.t.Helper()
	s.start("run", "--on", "host", "--host-consent", "--script", s.browserScript(calls...))
	s.desk.Share(true)
	s.approveUntil(s.hasEnded)
	for _, e := range s.entries(agent.EntryResult) {
		if e.Result.IsError {
			s.t.Errorf("step %d: %.600s", e.Step, e.Result.Text)
		}
	}
	s.t.Logf("the cards: %q", s.answers())
}

func TestWaylandJobInCalcRunsByRefsUnderAPlan(t *testing.T) {
	for _, scale := range []float64{1, 1.5} {
		t.Run(fmt.Sprint("scale ", scale), func(t *testing.T) {
			s := atGnome(t, waylandtest.Options{Scale: scale})
			file := filepath.Join(s.desk.Home(), "totals.xlsx")
			s.play(totalsInCalc(file)...)
			xtest.Eventually(t, "the saved sheet", func() bool { return figuresIn(file) == "12.5 7 1250 SUM(B2:B4) 1269.5" })
			if cards := s.answers(); len(cards) > 2 {
				t.Errorf("the job took the cards %q", cards)
			}
		})
	}
}

func TestWaylandMenuItemIsApprovedByMouse(t *testing.T) {
	for _, backend := range []string{"wayland", "x11"} {
		t.Run(backend, func(t *testing.T) {
			s := atGnome(t, waylandtest.Options{})
			s.desk.Launch("env", "GDK_BACKEND="+backend, "mousepad")
			s.desk.Place("Mousepad", image.Pt(40, 60))
			s.play(byName("left_click", "menu View", `{}`), byName("left_click", "menu Color Scheme", `{}`), byName("left_click", "menuitem Cobalt", `{}`))
			if cards := s.answers(); len(cards) != 3 || !strings.Contains(cards[2], "'Cobalt'") || !strings.Contains(s.desk.Settings(), "color-scheme='cobalt'") {
				t.Errorf("the scheme was not set by the cards %q", cards)
			}
		})
	}
}

func TestWaylandPanelAndMarksAreSeenOnlyByTheUser(t *testing.T) {
	const text = "Grüße, 日本 🙂\n"
	s, beneathPanel := atGnome(t, waylandtest.Options{}), image.Pt(1100, 480)
	s.probe = waylandtest.OpenProbe(s.desk, screentest.Spec{Title: "Target", Area: image.Rect(0, 200, 1280, 500), Colour: magenta})
	bare := image.Pt(1100, 600)
	wallpaper := color.RGBAModel.Convert(s.desk.Screenshot().At(bare.X, bare.Y)).(color.RGBA)
	s.start("run", "--on", "host", "--script", s.script(clickAt(probeCentre), fmt.Sprintf(`type {"text": %q}`, text), `key {"text": "Return"}`, clickAt(beneathPanel)))
	allow := s.primary()
	if _, asks := s.desk.Find(waylandtest.Dialog); asks || len(s.files("*.jpg")) > 0 {
		t.Error("the screen was asked for before the consent")
	}
	s.desk.Click(allow)
	s.desk.Share(true)
	s.card(1)
	edge := image.Pt(1, 400)
	if seen := s.desk.Screenshot(); near(magenta, 20)(seen.At(edge.X, edge.Y)) || near(magenta, 20)(seen.At(beneathPanel.X, beneathPanel.Y)) || len(s.presses()) > 0 {
		t.Fatalf("there is no border or no panel, or the window has received %+v", s.presses())
	}
	s.desk.Hold("ctrl+super+F9")()
	s.approve(2)
	xtest.Eventually(t, "the text", func() bool { return s.probe.Text() == text })

	approve, _ := s.card(3)
	s.desk.Click(approve.Sub(image.Pt(100, 115)))
	xtest.Eventually(t, "the panel's field", func() bool { return !s.desk.Focused("Target") })
	for _, key := range []string{"n", "o", "enter"} {
		s.desk.Hold(key)()
	}
	if verdict := s.await(agent.EntryVerdict, 3); verdict.Text != "no" {
		t.Errorf("the verdict is %+v", verdict)
	}
	xtest.Eventually(t, "the focus to return", func() bool { return s.desk.Focused("Target") })
	s.approve(4)
	s.wantExit(0)
	if clicks := s.probe.Events(screentest.ButtonDown); len(clicks) != 2 || clicks[0].At != probeCentre || clicks[1].At != beneathPanel || s.probe.Text() != text {
		t.Errorf("the window received %+v and %q", clicks, s.probe.Text())
	}
	s.wantInFrames(edge, magenta)
	s.wantInFrames(bare, wallpaper)
	s.wantInFrames(beneathPanel, magenta)
}

func TestWaylandRunStopsAtOnceAndLeavesNothing(t *testing.T) {
	typing := fmt.Sprintf(`type {"text": %q}`, strings.Repeat("Abc", 3000))
	stopKey := func(s *waylandSeat) { s.desk.Hold("ctrl+super+F12")() }
	for name, c := range map[string]struct {
		call   string
		stop   func(*waylandSeat)
		status int
	}{
		"the stop key in typing":  {typing, stopKey, 3},
		"the stop key in holding": {`hold_key {"text": "shift+a", "duration": 30}`, stopKey, 3},
		"the desktop's indicator": {typing, func(s *waylandSeat) { s.desk.StopSharing() }, 3},
		"the helper switched off": {typing, func(s *waylandSeat) { s.desk.SwitchOffExtension() }, 3},
		"kill -9":                 {`hold_key {"text": "shift+a", "duration": 30}`, func(s *waylandSeat) { must(s.t, s.cmd.Process.Kill()) }, -1},
	} {
		t.Run(name, func(t *testing.T) {
			s := atGnome(t, waylandtest.Options{}).withProbe()
			edge := s.desk.Screenshot().At(1, 400)
			s.unattended(c.call, clickAt(probeCentre))
			s.desk.Share(true)
			xtest.Eventually(t, "the keys", func() bool { return len(s.presses()) > 1 })
			c.stop(s)
			s.wantExit(c.status)
			xtest.Eventually(t, "every key to be up, and the border to go", func() bool {
				return s.desk.Modifiers() == "0" && s.desk.Screenshot().At(1, 400) == edge
			})
			if len(s.probe.Text()) >= 9000 || len(s.probe.Events(screentest.ButtonDown)) > 0 {
				t.Error("the run went on")
			}
		})
	}
}

func TestWaylandKeePassXCIsBlackAndUnread(t *testing.T) {
	for _, platform := range []string{"wayland", "xcb"} {
		t.Run(platform, func(t *testing.T) {
			s := atGnome(t, waylandtest.Options{})
			s.serveUnasked() // Qt describes its windows only if accessibility is on when it starts.
			s.desk.Launch("env", "QT_QPA_PLATFORM="+platform, "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1", "keepassxc")
			area := s.desk.Place("KeePassXC", image.Pt(60, 80))
			centre := area.Min.Add(area.Size().Div(2))
			said := s.client.call("computer_list_windows", `{}`) + s.client.call("computer_screenshot", `{}`)
			for tool, input := range map[string]string{
				"read_window": `{}`, "find": `{"query": "database"}`, "type": `{"text": "x"}`, "left_click": fmt.Sprintf(`{"x": %d, "y": %d}`, centre.X, centre.Y),
			} {
				said += textOf(s.wantResult(s.client.begin("computer_"+tool, input), true, ""))
			}
			s.desk.Hold("super")()
			xtest.Eventually(t, "the overview", s.desk.OverviewIsOpen)
			said += s.client.call("computer_screenshot", `{}`) + textOf(s.wantResult(s.client.begin("computer_read_window", `{}`), true, ""))
			if strings.Contains(strings.ToLower(said), "keepass") || strings.Contains(said, "Welcome") {
				t.Errorf("the agent was told: %s", said)
			}
			for _, frame := range s.frames() {
				if seen := boundsOf(frame, area.Inset(16), func(c color.Color) bool { return !near(color.RGBA{}, 12)(c) }); !seen.Empty() {
					t.Errorf("a frame shows %v of %v", seen, area)
				}
			}
		})
	}
}

func TestWaylandTopBarAndOverviewAreUsedByName(t *testing.T) {
	s := atGnome(t, waylandtest.Options{}).withProbe()
	s.serveUnasked()
	if text := s.client.call("computer_left_click", `{"x": 40, "y": 15}`); !strings.Contains(text, "'Activities'") {
		t.Errorf("the click gave: %s", text)
	}
	xtest.Eventually(t, "the overview", s.desk.OverviewIsOpen)
	s.client.call("computer_screenshot", `{}`)
	if !slices.ContainsFunc(s.frames(), func(frame image.Image) bool {
		seen := boundsOf(frame, frame.Bounds(), near(magenta, 12))
		return !seen.Empty() && !probeArea.Inset(8).In(seen)
	}) {
		t.Error("no frame has the window in small")
	}
	s.client.call("computer_key", `{"text": "Escape"}`)
	xtest.Eventually(t, "the window", func() bool { return !s.desk.OverviewIsOpen() && s.desk.Focused("Target") })
}

var resumeButton = near(color.RGBA{R: 0x2e, G: 0x34, B: 0x42}, 4)

func TestWaylandUsersInputPausesUnaskedSteps(t *testing.T) {
	s := atGnome(t, waylandtest.Options{}).withProbe()
	calls := []string{plainCall("propose_plan", `{"goal": "Write", "steps": ["Write"], "apps": ["Probe"]}`)}
	for range 40 {
		calls = append(calls, plainCall("computer_type", `{"text": "a"}`))
	}
	s.start("run", "--on", "host", "--host-consent", "--script", s.browserScript(calls...))
	s.desk.Share(true)
	s.desk.Click(s.primary())
	xtest.Eventually(t, "the unasked steps", func() bool { return len(s.probe.Text()) > 3 })
	s.desk.Move(probeCentre)
	var resume image.Point
	xtest.Eventually(t, "the pause", func() (ok bool) {
		panel, _ := s.desk.Find("Chaperone")
		resume, ok = lowestPatch(s.desk.Screenshot(), image.Rect(panel.Min.X, panel.Min.Y+120, panel.Max.X, panel.Min.Y+170), resumeButton)
		return ok
	})
	if s.hasEnded() {
		t.Fatal("the run was not paused")
	}
	paused := len(s.probe.Text())
	s.desk.Click(resume)
	xtest.Eventually(t, "more steps", func() bool { return len(s.probe.Text()) > paused+1 })
}

// A stranger is another program on the session bus.
type stranger struct{ called chan string }

func (s stranger) Next(sender dbus.Sender) (string, *dbus.Error) {
	s.called <- string(sender)
	return "", dbus.MakeFailedError(dbus.ErrClosed)
}

func TestWaylandHelperServesNoOtherProgramAndNoneCanSpeakForIt(t *testing.T) {
	const name, path = "app.chaperone.Run", "/app/chaperone/Run"
	s, other := atGnome(t, waylandtest.Options{}).withProbe(), stranger{make(chan string, 8)}
	bus := s.desk.Bus()
	must(t, bus.Export(other, path, name))
	_, err := bus.RequestName(name, 0)
	must(t, err)
	waylandtest.OpenForm(s.desk, "The shell has had its turns", "")
	_, err = bus.ReleaseName(name)
	must(t, err)

	s.start("run", "--on", "host", "--host-consent", "--script", s.script(clickAt(image.Pt(650, 550))))
	s.desk.Share(true)
	s.card(1)
	if bus.Object(name, path).Call(name+".Tell", 0, `{"did": "chord", "index": 0}`).Err == nil || bus.Object(name, path).Call(name+".Next", 0).Err == nil {
		t.Error("Chaperone took another program for the desktop")
	}
	s.desk.Hold("ctrl+super+F8")()
	s.wantExit(0)
	if s.wantVerdicts("declined by user"); len(other.called) > 0 {
		t.Error("the helper served a program with which no screen was shared")
	}
}

func (p *program) wantSelfTestPassed(desk waylandtest.Desktop) {
	xtest.Eventually(p.t, "the stop key's turn", func() bool { return strings.Contains(p.stderr.String(), "to try the stop key") })
	desk.Hold("ctrl+super+F12")()
	<-p.exited
	if report := p.stdout.String(); strings.Count(report, "\npassed ") != 8 || !p.cmd.ProcessState.Success() {
		p.t.Errorf("not all checks passed:\n%s", report)
	}
}

func TestWaylandSelfTestPasses(t *testing.T) {
	for _, scale := range []float64{1, 1.5} {
		t.Run(fmt.Sprint("scale ", scale), func(t *testing.T) {
			s := atGnome(t, waylandtest.Options{Scale: scale})
			s.start("doctor", "--self-test", "--host-consent")
			s.desk.Share(true)
			s.wantSelfTestPassed(s.desk)
		})
	}
}

func TestWaylandTypesAnyTextIntoNativeAndX11Applications(t *testing.T) {
	const text = "Grüße, 日本語 € 🙂\nЖ"
	for _, backend := range []string{"wayland", "x11"} {
		t.Run(backend, func(t *testing.T) {
			s := atGnome(t, waylandtest.Options{})
			file := s.desk.Write("note.txt", "")
			s.desk.Launch("env", "GDK_BACKEND="+backend, "mousepad", file)
			s.desk.Place("note.txt", image.Pt(40, 60))
			s.desk.Hold("capslock")()
			s.serveUnasked()
			s.client.call("computer_type", fmt.Sprintf(`{"text": %q}`, text))
			s.client.call("computer_key", `{"text": "ctrl+s"}`)
			var saved []byte
			xtest.Eventually(t, "the file", func() bool {
				saved, _ = os.ReadFile(file)
				return len(saved) > 0
			})
			if string(saved) != text {
				t.Errorf("the file has %q", saved)
			}
		})
	}
}

func TestWaylandNamesQtMenusAndFiles(t *testing.T) {
	s := atGnome(t, waylandtest.Options{})
	s.desk.Write("Bills/gas.txt", "")
	s.serveUnasked()
	s.client.call("computer_launch", `{"app": "Files"}`)
	xtest.Eventually(t, "the folder in Files", func() bool {
		return strings.Contains(textOf(<-s.client.begin("computer_read_window", `{}`)), `"Bills`)
	})
	if s.desk.Version < 48 {
		return // Its Qt 5 does not describe a window under Wayland.
	}
	edit := s.client.pick(s.client.call("computer_launch", `{"app": "FeatherPad"}`), `"Edit" \[(ref_\d+)`)
	item := s.client.pick(s.client.call("computer_left_click", fmt.Sprintf(`{"ref": %q}`, edit)), `"Paste Date and Time" \[(ref_\d+)`)
	s.client.call("computer_left_click", fmt.Sprintf(`{"ref": %q}`, item))
	s.client.pick(s.client.call("computer_read_window", `{}`), `value=".*(\d\d:\d\d)`)
}

func TestWaylandTypesAndPressesShortcutsWithNoLatinLayout(t *testing.T) {
	s := atGnome(t, waylandtest.Options{})
	file := s.desk.Write("note.txt", "")
	s.desk.Launch("mousepad", file)
	s.desk.Place("note.txt", image.Pt(40, 60))
	s.desk.SetLayout("ru")
	s.serveUnasked()
	s.client.call("computer_type", `{"text": "Ada, привет"}`)
	s.client.call("computer_key", `{"text": "ctrl+s"}`)
	xtest.Eventually(t, "the file", func() bool {
		saved, _ := os.ReadFile(file)
		return string(saved) == "Ada, привет"
	})
}

func TestWaylandCardIsShownAboveTheOverviewButNotToTheAgent(t *testing.T) {
	s := atGnome(t, waylandtest.Options{}).withProbe()
	s.start("run", "--on", "host", "--host-consent", "--script", s.script(`key {"text": "super"}`, `key {"text": "Escape"}`))
	s.desk.Share(true)
	s.approve(1)
	xtest.Eventually(t, "the overview", s.desk.OverviewIsOpen)
	s.await(agent.EntryTarget, 2)
	var approve image.Point
	xtest.Eventually(t, "the card", func() (ok bool) {
		approve, ok = lowestPatch(s.desk.Screenshot(), image.Rect(1100, 600, 1280, 800), primary)
		return ok
	})
	s.desk.Hold("ctrl+super+F8")()
	s.wantExit(0)
	for _, frame := range s.frames() {
		if near(color.RGBA{R: 0x2e, G: 0x34, B: 0x42}, 3)(frame.At(approve.X-130, approve.Y-25)) || primary(frame.At(approve.X, approve.Y)) {
			t.Error("a frame has the panel")
		}
	}
}
