package e2e

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/journal"
	api "chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/xtest"
)

func TestApprovingWithTheMouseLeavesFocusAndPointerToTheAgent(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	other := s.desk.Probe(xtest.ProbeOptions{Title: "Other", Area: image.Rect(20, 500, 620, 700)})
	at := probe.Centre()
	s.onHost(clickAt(at), `type {"text": "hi"}`, "right_click", "left_mouse_down", "left_mouse_up")
	for range 5 {
		s.approve()
	}
	s.wantExit(0)
	s.wantSaid(&s.stdout, "All done.")

	var got []string
	for _, e := range probe.Events(xtest.ButtonDown, xtest.ButtonUp) {
		got = append(got, fmt.Sprint(e.Button, e.At))
	}
	if want := fmt.Sprintf("[1 %[1]v 1 %[1]v 3 %[1]v 3 %[1]v 1 %[1]v 1 %[1]v]", at); fmt.Sprint(got) != want || probe.Text() != "hi" {
		t.Errorf("the window got %v and %q, want %s and \"hi\"", got, probe.Text(), want)
	}
	if presses := other.Presses(); len(presses) > 0 {
		t.Errorf("the window that had the focus before got %+v", presses)
	}
}

func TestOneGestureApprovesAtMostOneCard(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	own := s.desk.Probe(xtest.ProbeOptions{Title: "The user's", Area: image.Rect(20, 620, 300, 720)})
	click := clickAt(probe.Centre())
	s.onHost(click, click, click)

	// The user goes on typing in their own window as the panel and the card open.
	s.await(agent.EntryTarget, 1)
	xtest.Eventually(t, "the card", func() bool {
		s.user.Press("space Return")
		panel, ok := s.desk.Find("Chaperone")
		_, armed := lowestPatch(s.desk.Screenshot(), panel.Area, primary)
		return ok && armed
	})
	approve, _ := s.card()
	own.Reset()
	s.user.Press("space Return Tab space")
	if got := len(own.Presses()); got != 4 {
		t.Fatalf("the user's window got %d of their 4 keys", got)
	}
	s.wantVerdicts()

	s.user.Click(approve)
	s.user.Click(approve)
	s.card()
	s.wantVerdicts("allowed by user")

	// The action waits for the keys to come up.
	release := s.user.Hold("ctrl+super+F9")
	s.await(agent.EntryStart, 2)
	if clicks := len(probe.Events(xtest.ButtonDown)); clicks != 1 {
		t.Fatalf("%d clicks arrived while the user held keys, want only the first", clicks)
	}
	release()
	s.card()
	s.user.Press("ctrl+super+F12")
	s.wantExit(3)
	s.wantVerdicts("allowed by user", "allowed by user", "stopped by user")
	if clicks := len(probe.Events(xtest.ButtonDown)); clicks != 2 {
		t.Errorf("%d clicks arrived, want 2", clicks)
	}
}

func TestHeldDeclineKeyAnswersOneCard(t *testing.T) {
	s := newSeat(t)
	click := clickAt(s.probe().Centre())
	s.onHost(click, click, click)
	s.card()
	release := s.user.Hold("ctrl+super+F8")
	s.card()
	release()
	s.pressStop()
	s.wantExit(3)
	s.wantVerdicts("declined by user", "stopped by user")
}

func TestKeysTakeOverAndApproveOnlyACardThatIsOnScreen(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	s.onHost(clickAt(probe.Centre()), clickAt(probe.Centre()))
	s.card()
	panel, _ := s.desk.Find("Chaperone")

	s.desk.Run("xdotool", "windowminimize", "--sync", fmt.Sprint(panel.ID))
	s.user.Press("ctrl+super+F9 ctrl+super+F7")
	s.await(agent.EntryTakeOver, 1)
	s.desk.Run("xdotool", "windowmap", "--sync", fmt.Sprint(panel.ID))
	s.awaitControls()
	s.user.Press("ctrl+super+F9 ctrl+super+F7")
	s.card()
	s.wantVerdicts("stopped by user")

	s.user.Press("ctrl+super+F9")
	s.wantExit(0)
	if presses := probe.Events(xtest.ButtonDown); len(presses) != 1 {
		t.Errorf("the window got %+v", presses)
	}
}

func TestAgentNeitherSeesNorOperatesThePanel(t *testing.T) {
	s := newSeat(t)
	beneath := s.desk.Probe(xtest.ProbeOptions{Area: image.Rect(10, 30, 1270, 770), Colour: magenta})
	aim := make(chan image.Point, 2)
	server := api.NewFunc(t, func(r api.Request) api.Reply {
		switch r.Index {
		case 0:
			return does(nativeClick(image.Pt(100, 100)))
		case 1, 2:
			select {
			case p := <-aim:
				return does(nativeLook, nativeClick(p))
			case <-t.Context().Done():
			}
		case 3:
			return does(api.Computer("key", `{"text": "ctrl+super+F12"}`))
		}
		return api.Reply{Text: "Done."}
	})
	s.useModel(server.URL)
	s.start("run", "--on", "host", "--host-consent", "try")
	approve, _ := s.card()
	_, stop := s.button(true, danger)
	aim <- approve
	aim <- stop
	s.user.Click(approve)
	s.approve()
	s.approve()
	s.wantExit(0)

	s.wantVerdicts("allowed by user", "allowed by policy", "allowed by user", "allowed by policy", "allowed by user", "skipped by policy")
	if presses := beneath.Presses(); len(presses) != 3 || presses[1].At != approve || presses[2].At != stop {
		t.Errorf("the window beneath got %+v, want clicks at %v and %v", presses, approve, stop)
	}
	for _, shown := range server.Requests()[3].Images() {
		picture, err := shown.Decode()
		must(t, err)
		if seen := near(magenta, 20); !seen(picture.At(approve.X, approve.Y)) || !seen(picture.At(stop.X, stop.Y)) {
			t.Error("the model saw the panel")
		}
	}
}

func TestStopEndsInputAtOnceAndLeavesNothingHeld(t *testing.T) {
	long := strings.Repeat("Ab", 2500)
	for name, c := range map[string]struct {
		call    string
		presses int
		stop    func(*seat)
	}{
		"typing, by key":     {`type {"text": "` + long + `"}`, 100, func(s *seat) { s.user.Press("ctrl+super+F12") }},
		"holding, by button": {`hold_key {"text": "shift", "duration": 100}`, 1, (*seat).pressStop},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSeat(t)
			probe := s.probe()
			s.onHost(c.call)
			s.approve()
			xtest.Eventually(t, "the input begins", func() bool { return len(probe.Presses()) >= c.presses })
			c.stop(s)
			s.wantExit(3)
			if held := s.desk.Held(); len(held) > 0 || len(probe.Text()) >= len(long) {
				t.Errorf("held: %q; %d characters arrived", held, len(probe.Text()))
			}
			if result := s.await(agent.EntryResult, 1).Result; !strings.HasPrefix(result.Text, "Interrupted") {
				t.Errorf("the record says %q", result.Text)
			}
		})
	}
}

// centreOf returns the middle of the pixels of a colour.
func centreOf(picture image.Image, area image.Rectangle, match func(color.Color) bool) (x, y float64) {
	box := boundsOf(picture, area, match)
	return float64(box.Min.X+box.Max.X) / 2, float64(box.Min.Y+box.Max.Y) / 2
}

func TestMarkerRecordAndClickAgreeOnAnyScreen(t *testing.T) {
	for name, c := range map[string]struct {
		size, aim image.Point
		// window is centred on the real point that aim stands for.
		window image.Rectangle
		setup  func(*seat)
	}{
		"2560x1440": {image.Pt(2560, 1440), image.Pt(427, 320), image.Rect(500, 400, 1100, 800), func(*seat) {}},
		"2x": {image.Pt(2732, 1600), image.Pt(400, 300), image.Rect(500, 400, 1100, 800), func(s *seat) {
			s.desk.Run("xrdb", "-nocpp", "-merge", s.write("resources", "Xft.dpi: 192\n"))
			s.env = append(s.env, "FYNE_SCALE=2")
		}},
		"second monitor, left of the primary": {image.Pt(2560, 800), image.Pt(400, 300), image.Rect(200, 150, 600, 450), secondMonitor(1280, 0)},
		"second monitor, on the right":        {image.Pt(2560, 800), image.Pt(400, 300), image.Rect(1480, 150, 1880, 450), secondMonitor(0, 1280)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := seatAt(t, xtest.Start(t, c.size.X, c.size.Y))
			c.setup(s)
			probe := s.desk.Probe(xtest.ProbeOptions{Area: c.window, Colour: magenta})
			s.onHost(clickAt(c.aim))
			approve, _ := s.card()

			// Only the upper part of the panel's body holds the whole screenshot.
			panel, _ := s.desk.Find("Chaperone")
			unit := float64(panel.Area.Dx()) / 380
			part := image.Rect(0, int(110*unit), panel.Area.Dx(), int(310*unit)).Add(panel.Area.Min)
			belowTitleBar := part.Add(image.Pt(0, int(120*unit)))
			link := boundsOf(s.desk.Screenshot(), belowTitleBar, near(color.RGBA{R: 0xa6, G: 0xc2, B: 0xff}, 20))
			s.user.Click(link.Min.Add(link.Size().Div(2)))
			xtest.Eventually(t, "the marker in the middle of the window, in the whole screen", func() bool {
				picture := s.desk.Screenshot()
				window := boundsOf(picture, part, near(magenta, 60))
				middle := window.Min.Add(window.Max).Div(2)
				// The dashes around its row lie at the window's sides, and above the arrows.
				arrows := boundsOf(picture, image.Rect(-int(20*unit), -int(28*unit), int(20*unit), int(28*unit)).Add(middle), near(color.RGBA{R: 0xff, G: 0x9f, B: 0x0a}, 40))
				return !window.Empty() && window.Dx() < panel.Area.Dx()/2 && arrows.Min.Add(arrows.Max).Div(2).In(image.Rectangle{Min: middle, Max: middle}.Inset(-1-int(2*unit)))
			})

			s.user.Click(approve)
			s.wantExit(0)
			target, presses := s.await(agent.EntryTarget, 1).Target, probe.Presses()
			if len(presses) != 1 || target.Path[0] != c.aim || target.Frame.FromSurface(presses[0].At) != c.aim ||
				!presses[0].At.In(image.Rectangle{Min: probe.Centre(), Max: probe.Centre()}.Inset(-2)) {
				t.Fatalf("aimed at %v, recorded %v in %+v, and the window got %+v", c.aim, target.Path, target.Frame, presses)
			}
			frame, err := journal.LoadFrame(filepath.Dir(s.files("journal.jsonl")[0]), target.Frame)
			must(t, err)
			recorded, err := frame.Decode()
			must(t, err)
			if x, y := centreOf(recorded, recorded.Bounds(), near(magenta, 60)); max(x-float64(c.aim.X), float64(c.aim.X)-x, y-float64(c.aim.Y), float64(c.aim.Y)-y) > 1 {
				t.Errorf("in the recorded frame the window's middle is at %v, %v, want %v", x, y, c.aim)
			}
		})
	}
}

func secondMonitor(primaryX, secondX int) func(*seat) {
	return func(s *seat) {
		s.desk.Run("xrandr", "--setmonitor", "*first", fmt.Sprintf("1280/340x800/210+%d+0", primaryX), "screen")
		s.desk.Run("xrandr", "--setmonitor", "second", fmt.Sprintf("1280/340x800/210+%d+0", secondX), "none")
		s.write("config.yaml", "computer: {display: 2}")
	}
}

func TestPanelCanBeWorkedFromTheKeyboard(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	s.onHost(clickAt(probe.Centre()))
	s.card()
	s.user.Press("ctrl+super+F10")
	xtest.Eventually(t, "the panel has the focus", func() bool { return s.desk.Focused().Title == "Chaperone" })
	probe.Reset()
	s.user.Press("Tab Tab Tab Tab Tab n o Return") // past Take over, Stop, the marker and Details
	s.wantExit(0)
	if verdict := s.await(agent.EntryVerdict, 1); verdict.Fate != agent.Declined || verdict.Text != "no" || len(probe.Presses()) > 0 {
		t.Errorf("verdict %+v, and the window got %+v", verdict, probe.Presses())
	}
}
