package e2e

import (
	"encoding/json"
	"image"
	"image/color"
	"image/gif"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"chaperone/agent"
	"chaperone/internal/history"
	"chaperone/internal/testkit/xtest"
)

func TestDemoReplaysInAShuffledShopThroughTheSameApprovals(t *testing.T) {
	t.Parallel()
	p := newProgram(t, nil)
	p.do("y\ny\nn\ny\ny\ny\n", 0, "demo")
	first := p.lastRun()
	wantIn(t, p.do(strings.Repeat("y\n", 8), 0, "runs", "replay", "last"), "Take care: Looks like a purchase", "Every step was replayed.")

	done := slices.DeleteFunc(first.Steps, func(s *history.Step) bool { return s.Outcome != history.Done || s.Call.Name == "propose_plan" })
	again := p.lastRun().Steps
	if len(again) != len(done) {
		t.Fatalf("%d steps were replayed of %d", len(again), len(done))
	}
	for i, step := range again[1:] {
		if then := done[i+1]; step.Action() != then.Action() || step.By != agent.ByUser || step.Target.Box == then.Target.Box {
			t.Errorf("%q by %s at %v was %q at %v", step.Action(), step.By, step.Target.Box, then.Action(), then.Target.Box)
		}
	}
	wantIn(t, again[len(again)-1].Result.Text, "Thank you, Ada Lovelace", "12 Sample Street", "House blend", "Guji highlands")

	file := filepath.Join(p.home, "demo.gif")
	p.do("", 0, "runs", "export", first.ID, "-o", file)
	data, err := os.Open(file)
	must(t, err)
	defer data.Close()
	if film, err := gif.DecodeAll(data); err != nil || len(film.Image) < 9 || len(slices.DeleteFunc(film.Delay, func(d int) bool { return d != 400 })) != 2 {
		t.Errorf("the GIF lacks a step, or the plan's or the held write's card: %v", err)
	}
}

func TestReplayStopsAndSaysWhereThePageNoLongerFits(t *testing.T) {
	t.Parallel()
	var label atomic.Pointer[string]
	pressed := make(chan string, 9)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			pressed <- string(body)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, `<body onclick="fetch('/', {method: 'POST', body: event.target.textContent})">
			<button style="position: fixed; inset: 0 auto auto 0; width: 99px; height: 99px">`+*label.Load()+`</button><button style="margin: 200px">Next</button>`)
	}))
	defer server.Close()
	host, p := server.Listener.Addr().String(), newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host))
	label.Store(new("Close"))
	p.do("", 0, "run", "--confirm", "off", "--script", p.browserScript(navigate(host), `"tool": "browser_left_click", "args": {"x": 50, "y": 50}`, clickButton("Next")))
	wantPosted(t, pressed, "Close", "Next")
	id := p.lastRun().ID
	wantIn(t, p.do("", 0, "runs", "replay", id, "--print"), `"name": "Close"`)

	label.Store(new("Close account"))
	wantIn(t, p.do("", 1, "runs", "replay", id, "--confirm", "off"), "stopped at step 2 of the record (Click button 'Close')", "no longer fits")
	wantPosted(t, pressed)
	wantIn(t, p.do("", 2, "runs", "replay", "last"), "only a finished run")
}

func TestReportShowsEveryStepAndRunsNothingFromAPage(t *testing.T) {
	t.Parallel()
	trap, sprung := site(t, "")
	hostile := `<img src=x onerror="document.title='ran';fetch('http://` + trap + `/ran')"></svg><script>document.title='ran'</script>`
	escaped := strings.NewReplacer("<", "&lt;", `"`, "&quot;").Replace(hostile)
	host, _ := site(t, "<title>"+escaped+"</title><button>Go&#x202e;&#27;[2J "+escaped+"</button>")
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host))
	p.do("", 0, "run", "--confirm", "off", hostile, "--script",
		p.browserScript(navigate(host), clickButton("Go"), `"tool": "browser_list_tabs"`, `"tool": "browser_screenshot", "args": {"save": true}`, `"tool": "<img src=x>"`))
	for _, args := range []string{"list", "list --json", "show last", "show last --json", "export last --format txt", "export last"} {
		if out := p.do("", 0, append([]string{"runs"}, strings.Fields(args)...)...); strings.ContainsAny(out, "\x1b\u202e") || out == "" {
			t.Errorf("runs %s gives %.300q", args, out)
		}
	}
	if lines := p.do("", 0, "runs", "export", "last", "--format", "text"); strings.Count(lines, "\n") != 5 {
		t.Errorf("the audit lines are:\n%s", lines)
	}

	// The report's own policy would stop a script too, so it is also read without that.
	report := p.do("", 0, "runs", "export", "last")
	reader := newProgram(t, nil)
	whole, _ := site(t, report)
	bare, _ := site(t, strings.Replace(report, "Content-Security-Policy", "none", 1))
	reader.write("config.yaml", browserSettings(t, `, "enable": ["javascript_exec"]`, whole, bare, trap))
	const census = `"tool": "browser_javascript_exec", "args": {"text": "[document.title.slice(0, 9), document.querySelectorAll('article').length, ` +
		`document.querySelectorAll('img, script').length, document.querySelector('#step-2 use').getBBox().width, document.querySelector('h1').innerText.slice(0, 10)].join()"}`
	reader.do("", 0, "run", "--confirm", "off", "--script", reader.browserScript(navigate(whole), census, navigate(bare), census))
	for _, n := range []int{2, 4} {
		wantIn(t, reader.await(agent.EntryResult, n).Result.Text, "Chaperone,5,0,1280,<img src=x")
	}
	if sprung.Load() != 0 {
		t.Error("the page's script ran")
	}

	saved := p.await(agent.EntryResult, 4).Result.Files[0]
	p.do("", 0, "runs", "delete", "last")
	var left []history.Summary
	must(t, json.Unmarshal([]byte(p.do("", 0, "runs", "list", "--json")), &left))
	if _, err := os.Stat(saved); err != nil || len(left) > 0 || len(p.files("*")) > 0 {
		t.Errorf("the saved file: %v; the runs: %v", err, left)
	}
	wantIn(t, p.do("", 2, "runs", "show", "last"), "no run yet")
}

func TestPastRunIsFoundSteppedThroughExportedAndDeletedInTheWindow(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	for _, task := range []string{"paint it", "something else"} {
		s.do("", 0, "run", task, "--on", "host", "--host-consent", "--confirm", "off", "--script", s.script(clickAt(probe.Centre())))
	}
	probe.Close()
	s.start()
	s.awaitStart(true)
	s.user.Press(strings.Repeat("shift+Tab ", 7) + "space") // History
	s.user.Type("PAINT")
	window, _ := s.desk.Find("Chaperone")
	shows := func(area image.Rectangle, match func(color.Color) bool) func() bool {
		return func() bool { return !boundsOf(s.desk.Screenshot(), area.Add(window.Area.Min), match).Empty() }
	}
	green := near(color.RGBA{R: 0x15, G: 0x38, B: 0x2a}, 2)
	xtest.Eventually(t, "one run in the list", func() bool {
		return shows(image.Rect(600, 130, 1100, 190), green)() && !shows(image.Rect(600, 200, 1100, 700), green)()
	})
	s.user.Press("Return Return")
	picture := image.Rect(420, 100, 1190, 560)
	xtest.Eventually(t, "the screenshot", shows(picture, near(magenta, 20)))
	s.user.Press("Down")
	xtest.Eventually(t, "the marker", shows(picture, near(color.RGBA{R: 0xff, G: 0x9f, B: 0x0a}, 6)))

	s.user.Press(strings.Repeat("shift+Tab ", 7) + "space" + strings.Repeat(" shift+Tab", 4) + " space") // Export, Report
	xtest.Eventually(t, "the report", func() bool {
		reports, _ := filepath.Glob(filepath.Join(s.home, "files", "run-*.html"))
		return len(reports) == 1
	})
	s.user.Click(window.Area.Min.Add(image.Pt(window.Area.Dx()-50, 28))) // Delete…
	var confirm image.Point
	xtest.Eventually(t, "the question", func() (ok bool) {
		confirm, ok = lowestPatch(s.desk.Screenshot(), image.Rect(600, 66, 1190, 130).Add(window.Area.Min), danger)
		return ok
	})
	s.user.Click(confirm)
	xtest.Eventually(t, "the run to go", func() bool { return len(s.files("journal.jsonl")) == 1 })
	wantIn(t, s.do("", 0, "runs", "list"), "something else")
}
