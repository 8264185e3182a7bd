//go:build bench

package e2e

import (
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/kbinani/screenshot"
	"golang.org/x/image/draw"

	"chaperone/computer"
	"chaperone/internal/testkit/browsertest"
	"chaperone/internal/testkit/xtest"
)

var fullHD = image.Rect(0, 0, 1920, 1080)

// showPage fills the screen with a page of Python's manual, in a browser.
func showPage(t *testing.T, desk *xtest.Desktop) {
	host, _ := benchSite(t)
	profile, err := os.MkdirTemp("", "profile") // the browser's helpers write to it a little after it has ended
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(profile) })
	desk.Launch("chromium", append(browsertest.ConfinedArgs(t),
		"--no-first-run", "--start-maximized", "--user-data-dir="+profile, "http://"+host+"/library/json.html")...)
	xtest.Eventually(t, "the page", func() bool {
		return slices.ContainsFunc(desk.Windows(), func(w xtest.Window) bool { return strings.HasPrefix(w.Title, "json") })
	})
	time.Sleep(5 * time.Second) // for the browser's own start to end
}

// showText covers every line of the screen with small text, which is the hardest to encode.
func showText(desk *xtest.Desktop) {
	desk.Launch("xterm", "-T", "Text", "-geometry", "270x75+0+0", "-fa", "DejaVu Sans Mono", "-fs", "9", "-e",
		"sh", "-c", "tr -s '\\n ' ' ' <"+pythonDocs+"/_sources/library/json.rst.txt | head -c 19000; sleep 1h")
	desk.Await("Text")
}

// timeScreenshots adds the rows for what is on the screen, and returns the plain pipeline's times.
func timeScreenshots(t *testing.T, b scoreboard, desk *xtest.Desktop, what string) *timing {
	t.Setenv("DISPLAY", desk.Display)
	t.Setenv("XDG_SESSION_TYPE", "x11")
	plain, theirs, ours, bare := &timing{who: "plain"}, &timing{who: "computer-use-mcp"}, &timing{}, &timing{}
	c := newProgram(t, desk.Env()).serve("--on", "host", "--host-consent", "--confirm", "off")
	other := peer(t, desk.Env(), "computer-use-mcp")
	tools, err := computer.OpenHost(computer.Options{})
	must(t, err)
	defer tools.Close()
	for round := range rounds + 1 {
		// A frame that is in the record already would not be written again.
		corner := desk.Probe(xtest.ProbeOptions{Area: image.Rect(1800+round, 1000, 1880, 1040)})
		think()
		ours.time(func() { c.call("computer_screenshot", `{}`) })
		think()
		bare.time(func() {
			_, err := tools.View(t.Context())
			must(t, err)
		})
		think()
		plain.time(func() {
			picture, err := screenshot.CaptureRect(fullHD)
			must(t, err)
			scaled := image.NewRGBA(image.Rect(0, 0, 1366, 768))
			draw.CatmullRom.Scale(scaled, scaled.Rect, picture, picture.Rect, draw.Src, nil)
			must(t, jpeg.Encode(io.Discard, scaled, &jpeg.Options{Quality: 85}))
		})
		theirs.time(func() { other.call("computer", `{"action": "get_screenshot"}`) })
		corner.Close()
	}
	b.row("screenshot of "+what, 0.33, ours, plain, theirs)
	b.row("  without MCP and the record", 0.33, bare, plain)
	return plain
}

func TestBenchDesktop(t *testing.T) {
	desk, b := xtest.Start(t, fullHD.Dx(), fullHD.Dy()), newScoreboard(t)
	desk.Accessibility()
	t.Run("page", func(t *testing.T) {
		desk := xtest.Attach(t, desk.Env())
		showPage(t, desk)
		timeScreenshots(t, b, desk, "a page of text")
	})
	showText(desk)
	var plain *timing
	t.Run("text", func(t *testing.T) { plain = timeScreenshots(t, b, desk, "wall-to-wall text") })
	t.Run("reading", func(t *testing.T) { timeReading(t, b, plain) })
	t.Run("panel", func(t *testing.T) {
		s := seatAt(t, desk)
		s.user.UseMouse()
		probe := s.probe()
		c := s.serve("--on", "host", "--host-consent")
		card, byKey, byMouse := s.timeAnswers(c, "computer_left_click", `{"x": 200, "y": 200}`, func() time.Time {
			probe.Sync()
			return probe.Last()
		})
		b.row("screen: call to card", 1, card, plain)
		b.row("screen: Approve key to input", 1, byKey, plain)
		b.row("screen: Approve click to input", 1, byMouse, plain)
	})
	t.Run("window", func(t *testing.T) {
		s := seatAt(t, desk)
		host, clicks := benchSite(t)
		s.wide = true
		s.write("config.yaml", browserSettings(t, "", host))
		c := s.serve()
		opened := c.begin("browser_navigate", fmt.Sprintf(`{"url": "http://%s/counter"}`, host))
		s.approve()
		button := c.pick(textOf(<-opened), `"Add one" \[?(ref_\d+)`)
		card, byKey, byMouse := s.timeAnswers(c, "browser_left_click", fmt.Sprintf(`{"ref": %q}`, button), func() time.Time { return *clicks.last.Load() })
		b.row("browser: call to card", 1, card, plain)
		b.row("browser: Approve key to input", 1, byKey, plain)
		b.row("browser: Approve click to input", 1, byMouse, plain)
	})
	t.Run("stop", func(t *testing.T) {
		stop := &timing{}
		for range rounds + 1 {
			s := seatAt(t, desk)
			probe := s.probe()
			s.start("run", "--on", "host", "--host-consent", "--confirm", "off", "--script", s.script(fmt.Sprintf(`type {"text": %q}`, strings.Repeat("abc ", 2500))))
			xtest.Eventually(t, "the typing", func() bool { return len(probe.Presses()) > 20 })
			pressed := time.Now()
			s.user.Press("ctrl+super+F12")
			s.wantExit(3)
			if len(probe.Presses()) >= 10_000 {
				t.Fatal("the typing ended by itself")
			}
			stop.add(max(0, probe.Last().Sub(pressed)))
			probe.Close()
		}
		b.row("Stop to last input", 0.25, stop, plain)
	})
}

// timeAnswers times a call's card, and its input after each way to approve.
func (s *seat) timeAnswers(c *client, tool, input string, delivered func() time.Time) (card, byKey, byMouse *timing) {
	card, byKey, byMouse = &timing{}, &timing{}, &timing{}
	done := c.begin(tool, input)
	approve, _ := s.card()
	s.user.Click(approve)
	<-done
	under := func() color.Color {
		picture, err := s.desk.Conn.Picture(xproto.Drawable(s.desk.Conn.Root), image.Rectangle{Min: approve, Max: approve.Add(image.Pt(1, 1))}, false)
		must(s.t, err)
		return picture.At(approve.X, approve.Y)
	}
	for round := range 2 * (rounds + 1) {
		time.Sleep(1600 * time.Millisecond) // past the wait for the last step's effect
		idle := under()
		card.time(func() {
			for done = c.begin(tool, input); under() == idle && len(done) == 0; {
				time.Sleep(2 * time.Millisecond)
			}
		})
		xtest.Eventually(s.t, "Approve", func() bool { return primary(under()) })
		s.user.Move(approve)
		think()
		way, pressed := byKey, time.Now()
		if round%2 == 0 {
			s.user.Press("ctrl+super+F9")
		} else {
			way = byMouse
			s.user.HoldButton(1)()
		}
		if result := <-done; result == nil || result.IsError {
			s.t.Fatal(textOf(result))
		}
		think()
		if way.add(delivered().Sub(pressed)); delivered().Before(pressed) {
			s.t.Fatal("nothing was delivered")
		}
	}
	return card, byKey, byMouse
}

// timeReading adds a row for reading each of four windows.
func timeReading(t *testing.T, b scoreboard, plain *timing) {
	desk := xtest.Start(t, 1280, 800)
	home, _ := desk.OneSession()
	c := newProgram(t, desk.Env()).serve("--on", "host", "--host-consent", "--confirm", "off")
	read := func(what, want string) {
		reading := &timing{}
		xtest.Eventually(t, what, func() bool { return strings.Contains(textOf(<-c.begin("computer_read_window", `{}`)), want) })
		for range rounds + 1 {
			think()
			reading.time(func() { c.call("computer_read_window", `{}`) })
		}
		b.row("read "+what, 1, reading, plain)
	}
	desk.Form("Order", "Name", "Street")
	read("a small form", "Street")

	var rows strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&rows, "%d,Item %[1]d,%d,%d.50\n", i, i%7, i%90)
		if i < 2000 {
			must(t, os.WriteFile(filepath.Join(home, fmt.Sprintf("file-%04d.txt", i)), nil, 0o600))
		}
	}
	thunar := desk.Launch("thunar", home)
	desk.Activate(desk.Await("Thunar"))
	c.call("computer_key", `{"text": "ctrl+2"}`)
	read("Thunar with 2,000 files", "file-0003.txt")
	must(t, thunar.Signal(syscall.SIGSTOP))
	hung := &timing{}
	for range 3 {
		hung.time(func() { <-c.begin("computer_read_window", `{}`) })
	}
	must(t, thunar.Kill())
	b.row("read a hung application, against 1.5 s", 1, hung, &timing{who: "limit", times: slices.Repeat([]time.Duration{1500 * time.Millisecond}, 3)})

	sheet := filepath.Join(home, "rows.csv")
	must(t, os.WriteFile(sheet, []byte(rows.String()), 0o600))
	desk.Activate(desk.Calc("--infilter=CSV:44,34,76", sheet))
	read("Calc with 100,000 rows", "B9 Item 8")
}
