//go:build soak

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb/res"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

const perRound, earlySteps, allSteps = 10, 200, 2000

// statField returns a number of /proc/PID/stat, counted as in proc(5).
func statField(t *testing.T, pid, n int) float64 {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	must(t, err)
	_, rest, _ := strings.Cut(string(stat), ") ")
	value, err := strconv.ParseFloat(strings.Fields(rest)[n-3], 64)
	must(t, err)
	return value
}

// load returns the part of a core that a process uses, in per cent.
func load(t *testing.T, pid int) float64 {
	const rest, span = 8 * time.Second, 30 * time.Second
	ticks := func() float64 { return statField(t, pid, 14) + statField(t, pid, 15) } // of 10 ms
	time.Sleep(rest)
	before := ticks()
	time.Sleep(span)
	return (ticks() - before) / span.Seconds()
}

func TestSoakLoadAtRest(t *testing.T) {
	for name, c := range map[string]struct {
		limit float64
		start func(*seat)
	}{
		"idle":             {1, func(s *seat) { s.start(); s.button(false, primary) }},
		"between calls":    {1, func(s *seat) { s.cmd = s.openForClient().cmd }},
		"a card in panel":  {3, func(s *seat) { s.onHost(clickAt(s.probe().Centre())); s.card() }},
		"a card in window": {3, startBrowserCard},
	} {
		t.Run(name, func(t *testing.T) {
			s := seatAt(t, xtest.Start(t, 1280, 800))
			c.start(s)
			used := load(t, s.cmd.Process.Pid)
			if t.Logf("%.1f%% of a core, of the %v%% allowed", used, c.limit); used >= c.limit {
				t.Fail()
			}
		})
	}
}

func startBrowserCard(s *seat) {
	host, _ := formSite(s.t, "<button>Go</button>")
	s.wide = true
	s.write("config.yaml", browserSettings(s.t, "", host))
	s.start("run", "--script", s.browserScript(navigate(host), clickButton("Go")))
	s.approve()
	s.card()
}

// A footprint is the medians over a stretch of steps.
type footprint struct{ megabytes, milliseconds, files, processes, xResources float64 }

func median(samples []footprint, of func(footprint) float64) float64 {
	values := make([]float64, len(samples))
	for i, sample := range samples {
		values[i] = of(sample)
	}
	slices.Sort(values)
	return values[len(values)/2]
}

func xResources(t *testing.T, desk *xtest.Desktop) (count float64) {
	desk.Conn.Extension("X-Resource")
	all, err := res.QueryClients(desk.Conn.X).Reply()
	must(t, err)
	for _, client := range all.Clients {
		if held, err := res.QueryClientResources(desk.Conn.X, client.ResourceBase).Reply(); err == nil {
			for _, kind := range held.Types {
				count += float64(kind.Count)
			}
		}
	}
	return count
}

// soak repeats a round of ten steps, and compares the hundred steps before step
// 200 with the hundred before step 2,000.
func (s *seat) soak(c *client, round func(n int)) {
	const stretch = 10
	t, pid := s.t, c.cmd.Process.Pid
	var samples []footprint
	for n := range allSteps / perRound {
		began := time.Now()
		round(n)
		took := time.Since(began)
		files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		samples = append(samples, footprint{
			statField(t, pid, 24) * float64(os.Getpagesize()) / 1e6, float64(took.Milliseconds()) / perRound,
			float64(len(files)), float64(len(family(strconv.Itoa(pid), s.home))), xResources(t, s.desk),
		})
	}
	early, late := samples[earlySteps/perRound-stretch:earlySteps/perRound], samples[len(samples)-stretch:]
	for _, m := range []struct {
		what          string
		growth, slack float64
		of            func(footprint) float64
	}{
		{"MB of memory", 1.1, 0, func(f footprint) float64 { return f.megabytes }},
		{"ms a step", 1.2, 0, func(f footprint) float64 { return f.milliseconds }},
		{"open files", 1, 4, func(f footprint) float64 { return f.files }},
		{"processes", 1, 1, func(f footprint) float64 { return f.processes }},
		{"X resources", 1, 4, func(f footprint) float64 { return f.xResources }},
	} {
		before, after := median(early, m.of), median(late, m.of)
		if t.Logf("%s: %.0f, then %.0f", m.what, before, after); after > before*m.growth+m.slack {
			t.Errorf("%s grew too much", m.what)
		}
	}
}

// endWithGoroutines ends the server by the signal that makes Go list them.
func (s *seat) endWithGoroutines(c *client) {
	const most = 100 // one left behind in each round would make 200
	before := family(strconv.Itoa(c.cmd.Process.Pid), s.home)
	must(s.t, c.cmd.Process.Signal(syscall.SIGABRT))
	_ = c.session.Wait()
	_ = c.session.Close()
	count := strings.Count(s.stderr.String(), "\ngoroutine ")
	if s.t.Logf("goroutines: %d", count); count == 0 || count > most {
		s.t.Errorf("they are:\n%s", s.stderr.String())
	}
	xtest.Eventually(s.t, "its processes to end", func() bool {
		return !slices.ContainsFunc(processes(), func(p process) bool { return slices.ContainsFunc(before, p.is) })
	})
}

// openForClient has an MCP client open a page.
func (s *seat) openForClient() *client {
	host, _ := formSite(s.t, "<button>Go</button>")
	s.write("config.yaml", browserSettings(s.t, "", host))
	c := dial(s.t, s.server())
	s.approveCall(c, "browser_navigate", fmt.Sprintf(`{"url": "http://%s/"}`, host))
	return c
}

// approveCall makes a call that has one card. Unlike [attended.do] it does not
// read the record, which would take longer with each step.
func (s *seat) approveCall(c *client, tool, input string) {
	s.t.Helper()
	a, done := attended{seat: s}, c.begin(tool, input)
	xtest.Eventually(s.t, "the card of "+tool, a.isAsking)
	a.yes()
	xtest.Eventually(s.t, "the result of "+tool, func() bool { return len(done) > 0 })
	if result := <-done; result == nil || result.IsError {
		s.t.Fatalf("%s %s: %s", tool, input, textOf(result))
	}
}

// planOrLook is the first step of a round: a new plan in every tenth, and otherwise a screenshot.
func (s *seat) planOrLook(c *client, round int, places, screenshot string) {
	if round%10 == 0 {
		s.approveCall(c, "propose_plan", fmt.Sprintf(`{"goal": "Write the notes from %d on", "steps": ["Read", "Write"], %s}`, round, places))
	} else {
		c.call(screenshot, `{}`)
	}
}

func TestSoakBrowser(t *testing.T) {
	s, site := seatAt(t, xtest.Start(t, 1280, 800)), newWriteSite(t)
	folder := site.add(`<h1>Notes</h1><input id=note aria-label=Note><button onclick="list.append(note.value); post('notes', 'text=' + note.value)">Next</button><p id=list>`)
	s.write("config.yaml", browserSettings(t, "", site.host))
	c := dial(t, s.server())
	s.soak(c, func(n int) {
		note := fmt.Sprint("note ", n)
		s.planOrLook(c, n, fmt.Sprintf(`"sites": [%q]`, site.host), "browser_screenshot")
		c.call("browser_new_tab", `{}`)
		c.call("browser_navigate", fmt.Sprintf(`{"url": "http://%s%s/page"}`, site.host, folder))
		page := c.call("browser_read_page", `{}`)
		c.call("browser_type", fmt.Sprintf(`{"ref": %q, "text": %q}`, c.pick(page, `"Note" \[(ref_\d+)`), note))
		next := c.pick(c.call("browser_find", `{"query": "next button"}`), `"Next" \[(ref_\d+)`)
		s.approveCall(c, "browser_left_click", fmt.Sprintf(`{"ref": %q}`, next)) // The plan covers the click, and its write is held.
		c.pick(c.call("browser_get_page_text", `{}`), "("+note+")")
		xtest.Eventually(t, note, func() bool { return slices.Contains(site.received(folder), "POST notes text="+note) })
		tabs := c.call("browser_list_tabs", `{}`)
		if c.pick(tabs, `(\d+) tabs`) != "2" {
			t.Fatal(tabs)
		}
		c.call("browser_close_tab", fmt.Sprintf(`{"tab_id": %q}`, c.pick(tabs, `(?s).*\ntab (\w+):`)))
	})
	held := slices.DeleteFunc(s.entries(agent.EntryWrite), func(e agent.Entry) bool { return e.By != agent.ByUser })
	if got := site.received(folder); len(got) != allSteps/perRound || len(held) != len(got) {
		t.Errorf("the server got %d writes, and the user approved %d", len(got), len(held))
	}
	s.endWithGoroutines(c)
}

func TestSoakScreen(t *testing.T) {
	desk := xtest.Start(t, 1280, 800)
	desk.Accessibility()
	s, form := seatAt(t, desk), desk.Form("Order", "Name", "Street")
	c := dial(t, s.server("--on", "host", "--host-consent"))
	s.soak(c, func(n int) {
		text, at := fmt.Sprint("Grüße ", n), form.At("Street")
		s.planOrLook(c, n, `"apps": ["Order Form"]`, "computer_screenshot")
		name := c.pick(c.call("computer_find", `{"query": "name"}`), `textbox "Name" \[(ref_\d+)`)
		c.call("computer_triple_click", fmt.Sprintf(`{"ref": %q}`, name))
		c.call("computer_type", fmt.Sprintf(`{"text": %q}`, text))
		c.pick(c.call("computer_read_window", `{}`), "("+text+")")
		c.call("computer_triple_click", fmt.Sprintf(`{"x": %d, "y": %d}`, at.X, at.Y))
		c.call("computer_type", fmt.Sprintf(`{"text": %q}`, text))
		c.call("computer_screenshot", `{}`)
		c.call("computer_zoom", `{"region": [0, 0, 400, 300]}`)
		c.call("computer_cursor_position", `{}`)
		if got := []string{form.Value("Name"), form.Value("Street")}; got[0] != text || got[1] != text {
			t.Fatalf("the fields hold %q, want %q", got, text)
		}
	})
	s.wantNothingHeld()
	s.endWithGoroutines(c)
}
