package e2e

import (
	"fmt"
	"image"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"chaperone/agent"
	"chaperone/internal/history"
	"chaperone/internal/testkit/xtest"
)

// wantWholeRecord checks that each step has its result, and the run its end.
func (p *program) wantWholeRecord() agent.Entry {
	p.t.Helper()
	end := p.await(agent.EntryEnd, 1)
	if calls, results := p.entries(agent.EntryCall), p.entries(agent.EntryResult); len(calls) != len(results) || p.lastRun().Outcome == history.CutOff {
		p.t.Errorf("the record is not whole:\n%s", p.summary())
	}
	if said := p.stderr.String(); strings.Contains(said, "goroutine ") || strings.Contains(said, "XIO") {
		p.t.Errorf("that is no plain message:\n%s", said)
	}
	return end
}

// holdShift returns once the agent holds a key.
func (s *seat) holdShift(start func(input string)) {
	probe := s.probe()
	start(`{"text": "shift", "duration": 100}`)
	xtest.Eventually(s.t, "the key is down", func() bool { return len(probe.Presses()) > 0 })
}

func (s *seat) wantNothingHeld() {
	s.t.Helper()
	if held := s.desk.Held(); len(held) > 0 {
		s.t.Errorf("held: %q", held)
	}
}

func TestFaultSignalStopsTheRun(t *testing.T) {
	s := newSeat(t)
	s.holdShift(func(input string) {
		s.onHost("hold_key " + input)
		s.approve()
	})
	must(t, s.cmd.Process.Signal(syscall.SIGTERM))
	s.wantExit(3)
	s.wantWholeRecord()
	s.wantNothingHeld()
}

func TestFaultClientIsKilled(t *testing.T) {
	s := newSeat(t)
	d := s.drive("--on", "host", "--host-consent")
	s.holdShift(func(input string) {
		d.call("computer_hold_key", input)
		s.approve()
	})
	before := family(strconv.Itoa(s.cmd.Process.Pid), s.home)
	must(t, s.cmd.Process.Kill())
	xtest.Eventually(t, "the server to end", func() bool {
		return !slices.ContainsFunc(processes(), func(p process) bool { return slices.ContainsFunc(before, p.is) })
	})
	s.command = []string{binary}
	s.wantWholeRecord()
	if text := s.await(agent.EntryResult, 1).Result.Text; !strings.HasPrefix(text, "Interrupted") || strings.Contains(text, "EOF") {
		t.Errorf("the result is %q", text)
	}
	s.wantNothingHeld()
}

func TestFaultXServerGoes(t *testing.T) {
	for name, args := range map[string][]string{
		"with a card open": {"--on", "host"},
		"with a key held":  {"--on", "host", "--confirm", "off"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSeat(t)
			s.start(slices.Concat([]string{"run", "--host-consent", "--script", s.script(`hold_key {"text": "shift", "duration": 100}`)}, args)...)
			if slices.Contains(args, "off") {
				xtest.Eventually(t, "the key is down", func() bool { return len(s.desk.Held()) > 0 })
			} else {
				s.card()
			}
			must(t, s.desk.Server.Signal(syscall.SIGTERM))
			s.wantExit(1)
			s.wantSaid(&s.stderr, "the display no longer answers")
			if end := s.wantWholeRecord(); !strings.Contains(end.Text, "the display no longer answers") {
				t.Errorf("the record ends with %+v", end)
			}
		})
	}
}

func TestFaultResolutionChangesWhileACardWaits(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	s.onHost(clickAt(probe.Centre()), clickAt(probe.Centre()))
	s.card()
	s.desk.Run("sh", "-ec", "xrandr --newmode small 0 1200 0 0 0 780 0 0 0; xrandr --addmode screen small; xrandr -s 1200x780")
	s.user.Press("ctrl+super+F9")
	if result := s.await(agent.EntryResult, 1).Result; !result.Changed || result.Frame.Size != image.Pt(1200, 780) || len(probe.Events(xtest.ButtonDown)) > 0 {
		t.Fatalf("the result is %+v, and the window received %+v", result, probe.Presses())
	}
	xtest.Eventually(t, "the next card to take the key", func() bool {
		s.user.Press("ctrl+super+F9")
		return len(s.entries(agent.EntryVerdict)) > 1
	})
	s.wantExit(0)
	s.wantWholeRecord()
	if presses := probe.Events(xtest.ButtonDown); len(presses) != 1 || presses[0].At != probe.Centre() {
		t.Errorf("the window received %+v", presses)
	}
}

// signalBrowser sends a signal to all the processes of a server's browser.
func (p *program) signalBrowser(c *client, signal syscall.Signal) {
	for _, child := range family(strconv.Itoa(c.cmd.Process.Pid), p.home) {
		if id, _ := strconv.Atoi(child.id); strings.HasPrefix(child.name, "chrom") {
			browser, _ := os.FindProcess(id)
			_ = browser.Signal(signal) // it may have gone with its parent
		}
	}
}

func TestFaultBrowserIsKilled(t *testing.T) {
	t.Parallel()
	host, posted := formSite(t, `<button onclick="fetch('/', {method: 'POST', body: 'clicked'})">Go</button>`)
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host))
	c, open := p.serve("--confirm", "off"), fmt.Sprintf(`{"url": "http://%s/"}`, host)
	c.call("browser_navigate", open)
	waiting := c.begin("browser_wait", `{"text": "never", "duration": 100}`)
	p.await(agent.EntryStart, 2)
	p.signalBrowser(c, syscall.SIGKILL)
	p.wantResult(waiting, true, "the browser has stopped")
	c.call("browser_left_click", fmt.Sprintf(`{"ref": %q}`, c.pick(c.call("browser_navigate", open), `(ref_\d+)`)))
	wantPosted(t, posted, "clicked")
	must(t, c.session.Close())
	p.wantWholeRecord()
}

func TestLimitsRefuseAtOnceAndNameThemselves(t *testing.T) {
	t.Parallel()
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, ""))
	c, long := p.serve("--on", "browser,virtual", "--confirm", "off"), strings.Repeat("a", 10_001)
	for _, place := range []string{"browser_", "computer_"} {
		for _, over := range [][3]string{
			{"type", `{"text": "` + long + `"}`, "10000"},
			{"key", `{"text": "` + long[:501] + `"}`, "500"},
			{"key", `{"text": "a", "repeat": 101}`, "100"},
			{"wait", `{"duration": 101}`, "100"},
			{"hold_key", `{"text": "a", "duration": 101}`, "100"},
			{"scroll", `{"direction": "down", "amount": 101}`, "100"},
		} {
			p.wantResult(c.begin(place+over[0], over[1]), true, over[2])
		}
	}
	p.wantResult(c.begin("browser_navigate", `{"url": "http://shop.test/`+long+`"}`), true, "8000")
	if started := p.entries(agent.EntryTarget); len(started) > 0 {
		t.Errorf("calls got as far as %+v", started)
	}
}

func TestOversizedMessageEndsTheServerWithAPlainMessage(t *testing.T) {
	t.Parallel()
	p := newProgram(t, nil)
	p.start("mcp", "--confirm", "off")
	go func() { _, _ = fmt.Fprintf(p.stdin, `{"jsonrpc": "%s"}`+"\n", strings.Repeat("a", 17<<20)) }()
	p.wantExit(1)
	p.wantSaid(&p.stderr, "maximum")
}
