//go:build bench

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"chaperone/internal/testkit/browsertest"
)

const (
	pythonDocs  = "/usr/share/doc/python3/html"
	counterPage = `<!doctype html><title>Counter</title><h1>Counter</h1>
<button onclick="count.textContent = 'Clicks: ' + ++clicks; navigator.sendBeacon('/clicked')">Add one</button>
<p id=count>Clicks: 0</p><script>let clicks = 0</script>`
)

// A tally is the clicks that a site has heard of.
type tally struct {
	atomic.Int32
	last atomic.Pointer[time.Time]
}

// benchSite serves the counter and Python's manual.
func benchSite(t *testing.T) (host string, clicks *tally) {
	clicks = new(tally)
	pages := http.NewServeMux()
	pages.Handle("/", http.FileServer(http.Dir(pythonDocs)))
	pages.HandleFunc("/counter", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, counterPage) })
	pages.HandleFunc("/clicked", func(http.ResponseWriter, *http.Request) {
		clicks.last.Store(new(time.Now()))
		clicks.Add(1)
	})
	server := httptest.NewServer(pages)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), clicks
}

// A contender is a server, with its tools and the formats of their arguments.
type contender struct {
	*client
	dialect
	name string

	clicked, opened, looked timing
}

func (c *contender) do(tool [2]string, args ...any) string {
	return c.call(tool[0], fmt.Sprintf(tool[1], args...))
}

// Both peers advise one call for a form, and a new snapshot after a page has changed.
var (
	playwrightDialect = dialect{
		open:  [2]string{"browser_navigate", `{"url": %q}`},
		look:  [2]string{"browser_snapshot", `{}`},
		click: [2]string{"browser_click", `{"target": %q}`},
		wait:  [2]string{"browser_wait_for", `{"text": %q}`},
		field: [2]string{"", `{"target": %q, "name": "a field", "type": "textbox", "value": %q}`},
		form:  [2]string{"browser_fill_form", `{"fields": [%s]}`},
		// A name that comes from a link's picture stands only there.
		line: `(?:%[1]s %[2]s ?(?:\[\w+\] )*\[ref=(\w+)|%[1]s \[ref=(\w+).*\n.*/url.*\n *- img %[2]s)`,
	}
	devtoolsDialect = dialect{
		open:  [2]string{"navigate_page", `{"url": %q}`},
		look:  [2]string{"take_snapshot", `{}`},
		click: [2]string{"click", `{"uid": %q}`},
		wait:  [2]string{"wait_for", `{"text": [%q]}`},
		field: [2]string{"", `{"uid": %q, "value": %q}`},
		form:  [2]string{"fill_form", `{"elements": [%s]}`},
		line:  `uid=(\w+) %s ?%s(?: [^"]|\n)`,
	}
)

func browserContenders(t *testing.T, hosts ...string) []*contender {
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", hosts...))
	chromium, err := exec.LookPath("chromium")
	must(t, err)
	args := browsertest.ConfinedArgs(t)
	quoted, err := json.Marshal(args)
	must(t, err)
	devtools := []string{"--headless", "--isolated", "--viewport=1280x800", "--executablePath", chromium, "--no-usageStatistics", "--no-performanceCrux", "--no-pageIdRouting"}
	for _, arg := range args {
		devtools = append(devtools, "--chromeArg="+arg)
	}
	playwright := peer(t, slices.Clone(p.env), "playwright-mcp", "--headless", "--isolated", "--viewport-size=1280x800", "--executable-path", chromium,
		"--config", p.write("playwright.json", fmt.Sprintf(`{"browser": {"launchOptions": {"args": %s}}}`, quoted)))
	return []*contender{
		{client: p.serve("--confirm", "off"), name: "Chaperone", dialect: ourDialect},
		{client: playwright, name: "playwright", dialect: playwrightDialect},
		{client: peer(t, slices.Clone(p.env), "chrome-devtools-mcp", devtools...), name: "devtools", dialect: devtoolsDialect},
	}
}

// TestBenchTasks plays commonTasks in fresh browsers, and sums up each round.
func TestBenchTasks(t *testing.T) {
	const rounds = 3
	s, spent, read := startSites(t), make([]timing, 3), make([]int, 3)
	var listed int
	for range rounds + 1 {
		t.Run("round", func(t *testing.T) {
			for i, c := range browserContenders(t, s.hosts()...) {
				s.reset()
				c.do(c.open, "http://"+s.widgets+"/board.html") // the browser's start is no part of a task
				w := &worker{client: c.client, dialect: c.dialect}
				for _, task := range commonTasks {
					task.play(t, w, s)
				}
				c.do(c.open, "about:blank")
				spent[i].who, read[i] = c.name, w.read
				if spent[i].add(w.spent); i == 0 {
					listed = browserToolsSize(c.client)
				}
			}
		})
	}
	if t.Failed() {
		return
	}
	b, ratio := newScoreboard(t), float64(read[0])/float64(min(read[1], read[2]))
	b.row("five tasks, time in tools", 0.4, &spent[0], &spent[1], &spent[2])
	fmt.Fprintf(b, "characters read\t%d\tplaywright %d  devtools %d\t%.2f\t0.25\t%s\n", read[0], read[1], read[2], ratio, metIf(ratio <= 0.25))
	fmt.Fprintf(b, "the browser's tool list\t%d\t\t\t15000\t%s\n", listed, metIf(listed <= 15000))
}

func TestBenchBrowser(t *testing.T) {
	host, clicks := benchSite(t)
	all, site := browserContenders(t, host), "http://"+host
	ours, found, sizes := all[0], timing{}, map[string]int{}
	for range rounds + 1 {
		for _, c := range all {
			c.do(c.open, site+"/counter")
			button := c.pick(c.do(c.look), fmt.Sprintf(c.line, "button", `"Add one"`))
			think()
			c.clicked.time(func() { c.do(c.click, button) })
			c.pick(c.do(c.look), "(Clicks: 1)")
			think()
			c.opened.time(func() { c.do(c.open, site+"/library/json.html") })

			c.do(c.open, site+"/library/stdtypes.html")
			think()
			var page string
			c.looked.time(func() { page = c.do(c.look) })
			c.pick(page, "(Truth Value Testing)")
			sizes[c.name] = utf8.RuneCountInString(page)
			if think(); c == ours {
				found.time(func() { page = c.call("browser_find", `{"query": "link to PEP 585"}`) })
				c.pick(page, `link "(PEP 585)"`)
			}
			c.do(c.open, site+"/counter") // so that no large page is at work in another's turn
		}
	}
	if want := int32(len(all) * (rounds + 1)); clicks.Load() != want {
		t.Errorf("the site heard of %d clicks, want %d", clicks.Load(), want)
	}
	for _, c := range all {
		c.clicked.who, c.opened.who, c.looked.who = c.name, c.name, c.name
	}
	b := newScoreboard(t)
	b.row("click a button", 0.25, &ours.clicked, &all[1].clicked, &all[2].clicked)
	b.row("open json.html", 0.75, &ours.opened, &all[1].opened, &all[2].opened)
	b.row("first look at stdtypes.html", 0.2, &ours.looked, &all[1].looked, &all[2].looked)
	fmt.Fprintf(b, "its characters\t%d\tplaywright %d  devtools %d\t\t8000\t%s\n",
		sizes[ours.name], sizes["playwright"], sizes["devtools"], metIf(sizes[ours.name] <= 8000))
	b.row("find on stdtypes.html", 0.5, &found, &all[1].looked, &all[2].looked)

	ours.do(ours.open, site+"/library/stdtypes.html")
	if page := ours.do(ours.look); strings.Contains(page, "Left out") {
		t.Errorf("not every control in view is in the first look:\n%s", page)
	}
}
