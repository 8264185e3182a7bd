package e2e

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

// A seat is a person in front of Chaperone's window. They find its buttons by
// sight: a primary button is blue only while it takes an answer.
type seat struct {
	*program
	desk *xtest.Desktop
	user *xtest.User
	// wide says that cards come in the main window, not in the panel.
	wide bool
	// answered is how the step count looked at the last answer.
	answered []color.Color
}

func newSeat(t *testing.T) *seat {
	t.Parallel()
	return seatAt(t, xtest.Start(t, 1280, 800))
}

func seatAt(t *testing.T, desk *xtest.Desktop) *seat {
	return &seat{program: newProgram(t, desk.Env()), desk: desk, user: desk.User()}
}

func (s *seat) start(args ...string) {
	s.program.start(args...)
	s.t.Cleanup(s.saveScreen)
}

// saveScreen saves the screen of a failed test in the folder E2E_SCREENSHOTS, if that is set.
func (s *seat) saveScreen() { saveScreen(s.t, s.desk.Screenshot) }

func saveScreen(t *testing.T, screenshot func() image.Image) {
	if dir := os.Getenv("E2E_SCREENSHOTS"); dir != "" && t.Failed() {
		file, err := os.Create(filepath.Join(dir, filepath.Base(t.Name())+".png"))
		must(t, err)
		defer file.Close()
		must(t, png.Encode(file, screenshot()))
	}
}

var magenta = color.RGBA{R: 255, B: 255, A: 255}

// probe opens the window that the agent is to work in, clear of the panel.
func (s *seat) probe() *xtest.Probe {
	return s.desk.Probe(xtest.ProbeOptions{Area: image.Rect(20, 40, 620, 440), Colour: magenta})
}

// onHost plays a script on the user's screen, with the consent given in advance.
func (s *seat) onHost(calls ...string) {
	s.start("run", "--on", "host", "--host-consent", "--script", s.script(calls...))
}

func rgb(c color.Color) (r, g, b int) {
	n := color.NRGBAModel.Convert(c).(color.NRGBA)
	return int(n.R), int(n.G), int(n.B)
}

func near(want color.RGBA, slack int) func(color.Color) bool {
	return func(c color.Color) bool {
		r, g, b := rgb(c)
		return max(r-int(want.R), int(want.R)-r, g-int(want.G), int(want.G)-g, b-int(want.B), int(want.B)-b) <= slack
	}
}

// The slack admits a button under the pointer.
var (
	primary = near(color.RGBA{R: 0x2b, G: 0x67, B: 0xec}, 14)
	ground  = near(color.RGBA{R: 0x14, G: 0x17, B: 0x1c}, 2)
	danger  = near(color.RGBA{R: 0x51, G: 0x29, B: 0x2d}, 10)
	grey    = near(color.RGBA{R: 0x2e, G: 0x34, B: 0x42}, 2)
)

// lowestPatch returns a point in the lowest solid patch of a colour.
func lowestPatch(picture image.Image, area image.Rectangle, match func(color.Color) bool) (image.Point, bool) {
	const width, height = 44, 4
	area = area.Intersect(picture.Bounds())
	for y := area.Max.Y - 1; y >= area.Min.Y+height; y-- {
		run := 0
		for x := area.Min.X; x < area.Max.X; x++ {
			if run++; !match(picture.At(x, y)) || !match(picture.At(x, y-height)) {
				run = 0
			} else if run == width {
				return image.Pt(x-width/4, y-2*height), true
			}
		}
	}
	return image.Point{}, false
}

// button waits for a button of a colour, in the panel or in the main window.
func (s *seat) button(inPanel bool, match func(color.Color) bool) (window xtest.Window, at image.Point) {
	s.t.Helper()
	xtest.Eventually(s.t, "the button", func() (ok bool) {
		window, ok = s.desk.Find("Chaperone")
		if !ok || inPanel != (window.Area.Dx() < window.Area.Dy()) {
			return false
		}
		picture := s.desk.Screenshot()
		if !ground(picture.At(window.Area.Min.X+2, window.Area.Max.Y-2)) {
			return false // until it is painted, a window shows what lay there before
		}
		at, ok = lowestPatch(picture, window.Area, match)
		again, _ := s.desk.Find("Chaperone")
		alone := !slices.ContainsFunc(s.desk.Windows(), func(w xtest.Window) bool { return w.Title == window.Title && w.ID != window.ID })
		return ok && alone && again.Area == window.Area && (!inPanel || s.docked(window, picture))
	})
	return window, at
}

// docked reports whether the panel has left the place where it first appears.
func (s *seat) docked(panel xtest.Window, picture image.Image) bool {
	return panel.Frame.Min.Y == 0 && (panel.Frame.Max.X == picture.Bounds().Dx() || panel.Frame.Min.X == 0 ||
		panel.Frame.Max.X == picture.Bounds().Dx()/2) // That is the right of the first of two monitors.
}

// card waits until a card shows that has not been answered yet, and returns
// where Approve and Decline are.
func (s *seat) card() (approve, decline image.Point) {
	s.t.Helper()
	var window xtest.Window
	xtest.Eventually(s.t, "a new card", func() bool {
		window, _ = s.button(!s.wide, primary)
		area, picture := window.Area, s.desk.Screenshot()
		tally := image.Rect(area.Min.X, area.Max.Y-area.Dx()/14, area.Min.X+area.Dx()/2, area.Max.Y)
		if s.wide {
			tally = image.Rect(area.Min.X+area.Dx()/2, area.Min.Y, area.Max.X-160, area.Min.Y+50)
		}
		var count []color.Color
		for i := range tally.Dx() * tally.Dy() {
			count = append(count, picture.At(tally.Min.X+i%tally.Dx(), tally.Min.Y+i/tally.Dx()))
		}
		var ok bool
		if approve, ok = lowestPatch(picture, area, primary); !ok || slices.Equal(count, s.answered) {
			return false
		}
		s.answered = count
		return true
	})
	if s.wide {
		return approve, approve.Sub(image.Pt(165, 0))
	}
	return approve, approve.Sub(image.Pt(window.Area.Dx()/2, 0))
}

func (s *seat) approve() {
	s.t.Helper()
	at, _ := s.card()
	s.user.Click(at)
}

func (s *seat) approveByKey() {
	s.t.Helper()
	s.card()
	s.user.Press("ctrl+super+F9")
}

// pressPrimary clicks the main window's lowest blue button.
func (s *seat) pressPrimary() {
	s.t.Helper()
	_, at := s.button(false, primary)
	s.user.Click(at)
}

func (s *seat) pressStop() {
	s.t.Helper()
	_, at := s.button(!s.wide, danger)
	s.user.Click(at)
}

func (s *seat) wantNothing(probe *xtest.Probe, when string) {
	s.t.Helper()
	// The probe is under no button, so the user's own pointer never crosses it.
	if events := probe.Events(); len(events) > 0 {
		s.t.Fatalf("%s the window received %+v", when, events)
	}
}

func clickAt(p image.Point) string { return fmt.Sprintf(`left_click {"x": %d, "y": %d}`, p.X, p.Y) }

func (s *seat) wantAnswer(n int, asked agent.Kind, choice agent.Choice) {
	s.t.Helper()
	if e := s.await(agent.EntryAnswer, n); e.Asked != asked || e.Choice != choice || e.By != agent.ByUser {
		s.t.Fatalf("answer %d is %+v, want %s to %s from the user", n, e, choice, asked)
	}
}

// awaitConsent waits for the consent screen, whose blue button, unlike those of
// the other screens, stands at the very foot of the window.
func (s *seat) awaitConsent() {
	s.t.Helper()
	xtest.Eventually(s.t, "the consent screen", func() bool {
		window, at := s.button(false, primary)
		return window.Area.Max.Y-at.Y < window.Area.Dy()/20 && s.desk.Focused().ID == window.ID
	})
}

// enterTask starts a task on the user's screen from the start screen, by keyboard.
func (s *seat) enterTask(task string) {
	s.t.Helper()
	window, _ := s.button(false, primary)
	xtest.Eventually(s.t, "the window has the focus", func() bool { return s.desk.Focused().ID == window.ID })
	s.user.Type(task)
	s.user.Press("Tab Tab space shift+Tab shift+Tab Return") // the second place is "On my screen"
	s.awaitConsent()
}

// drag moves in small steps, as a toolkit takes a jump for no drag.
func (s *seat) drag(from, to image.Point) {
	const steps = 8
	s.user.Move(from)
	release := s.user.HoldButton(1)
	for i := 1; i <= steps; i++ {
		s.user.Move(from.Add(to.Sub(from).Mul(i).Div(steps)))
	}
	release()
}
