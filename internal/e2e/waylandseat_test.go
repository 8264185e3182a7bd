//go:build gnome

package e2e

import (
	"image"
	"image/color"
	"image/jpeg"
	"os"
	"testing"

	"chaperone/agent"
	"chaperone/internal/testkit/screentest"
	"chaperone/internal/testkit/waylandtest"
	"chaperone/internal/testkit/xtest"
)

// A waylandSeat is a person at a Wayland desktop.
type waylandSeat struct {
	*program
	desk   *waylandtest.GNOME
	probe  *waylandtest.Probe
	client *client
}

var (
	probeArea   = image.Rect(100, 100, 700, 600)
	probeCentre = image.Pt(400, 350)
)

func atGnome(t *testing.T, opts waylandtest.Options) *waylandSeat {
	desk := waylandtest.StartGNOME(t, opts)
	return &waylandSeat{program: newProgram(t, desk.Env()), desk: desk}
}

// withProbe opens one beneath where Chaperone's window opens.
func (s *waylandSeat) withProbe() *waylandSeat {
	s.probe = waylandtest.OpenProbe(s.desk, screentest.Spec{Title: "Target", Area: probeArea, Colour: magenta})
	return s
}

// start saves the screen of a test that fails before the program has ended.
func (s *waylandSeat) start(args ...string) {
	s.program.start(args...)
	s.desk.For(s.t)
}

func (s *waylandSeat) findPrimary() (at image.Point, ok bool) {
	window, shown := s.desk.Find("Chaperone")
	if shown {
		at, ok = lowestPatch(s.desk.Screenshot(), window, primary)
	}
	again, _ := s.desk.Find("Chaperone")
	return at, ok && again == window
}

// primary waits for the window's blue button, and returns a point on it.
func (s *waylandSeat) primary() (at image.Point) {
	s.t.Helper()
	xtest.Eventually(s.t, "the button", func() (ok bool) {
		at, ok = s.findPrimary()
		return ok
	})
	return at
}

// card waits for the nth step's card, and returns where Approve and Decline are.
func (s *waylandSeat) card(n int) (approve, decline image.Point) {
	s.t.Helper()
	s.await(agent.EntryTarget, n)
	approve = s.primary()
	return approve, approve.Sub(image.Pt(165, 0))
}

func (s *waylandSeat) approve(n int) {
	s.t.Helper()
	at, _ := s.card(n)
	s.desk.Click(at)
}

func (s *waylandSeat) answers() []string {
	return (&attended{seat: &seat{program: s.program}}).answers()
}

// approveUntil clicks Approve on every card until a condition holds.
func (s *waylandSeat) approveUntil(done func() bool) {
	s.t.Helper()
	for {
		var at image.Point
		var asks bool
		progress := len(s.entries(""))
		xtest.Eventually(s.t, "a card, or the run to go on", func() bool {
			at, asks = s.findPrimary()
			return asks || done() || len(s.entries("")) > progress
		})
		if done() {
			return
		}
		if before := len(s.answers()); asks {
			s.desk.Click(at)
			xtest.Eventually(s.t, "the answer", func() bool { return len(s.answers()) > before })
			xtest.Eventually(s.t, "the card's end", func() bool {
				_, asks = s.findPrimary()
				return !asks || len(s.entries(agent.EntryTarget)) > len(s.entries(agent.EntryVerdict)) || done()
			})
		}
	}
}

// serveUnasked connects a client whose calls all run, and shares the screen.
func (s *waylandSeat) serveUnasked() {
	s.client = s.serve("--on", "host", "--host-consent", "--confirm", "off")
	first := s.client.begin("computer_list_windows", `{}`)
	s.desk.For(s.t).Share(true)
	s.wantResult(first, false, "")
}

func (s *waylandSeat) presses() []screentest.Event {
	return s.probe.Events(screentest.ButtonDown, screentest.KeyDown)
}

func (s *waylandSeat) unattended(calls ...string) {
	s.start("run", "--on", "host", "--host-consent", "--confirm", "off", "--script", s.script(calls...))
}

func (s *waylandSeat) frames() (frames []image.Image) {
	for _, name := range s.files("*.jpg") {
		file, err := os.Open(name)
		must(s.t, err)
		picture, err := jpeg.Decode(file)
		file.Close()
		must(s.t, err)
		frames = append(frames, picture)
	}
	if len(frames) == 0 {
		s.t.Error("no frame was recorded")
	}
	return frames
}

// wantInFrames would see Chaperone's window or a mark on that point, even as it fades.
func (s *waylandSeat) wantInFrames(at image.Point, want color.RGBA) {
	s.t.Helper()
	for _, picture := range s.frames() {
		if c := picture.At(at.X, at.Y); !near(want, 6)(c) {
			s.t.Errorf("at %v a frame shows %v, want %v", at, c, want)
		}
	}
}
