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
	name              string
	open, look, click [2]string
	// button finds the counter's button in a look.
	button string

	clicked, opened, looked timing
}

func (c *contender) do(tool [2]string, args ...any) string {
	return c.call(tool[0], fmt.Sprintf(tool[1], args...))
}

func browserContenders(t *testing.T, host string) []*contender {
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host))
	chromium, err := exec.LookPath("chromium")
	must(t, err)
	args := browsertest.ConfinedArgs(t)
	quoted, err := json.Marshal(args)
	must(t, err)
	devtools := []string{"--headless", "--isolated", "--viewport=1280x800", "--executablePath", chromium, "--no-usageStatistics", "--no-performanceCrux", "--no-pageIdRouting"}
	for _, arg := range args {
		devtools = append(devtools, "--chromeArg="+arg)
	}
	return []*contender{{
		client: p.serve("--confirm", "off"), name: "Chaperone", button: `"Add one" \[?(ref_\d+)`,
		open:  [2]string{"browser_navigate", `{"url": %q}`},
		look:  [2]string{"browser_read_page", `{}`},
		click: [2]string{"browser_left_click", `{"ref": %q}`},
	}, {
		client: peer(t, slices.Clone(p.env), "playwright-mcp", "--headless", "--isolated", "--viewport-size=1280x800", "--executable-path", chromium,
			"--config", p.write("playwright.json", fmt.Sprintf(`{"browser": {"launchOptions": {"args": %s}}}`, quoted))),
		name: "playwright", button: `"Add one"[^\n]*\[ref=(\w+)`,
		open:  [2]string{"browser_navigate", `{"url": %q}`},
		look:  [2]string{"browser_snapshot", `{}`},
		click: [2]string{"browser_click", `{"target": %q}`},
	}, {
		client: peer(t, slices.Clone(p.env), "chrome-devtools-mcp", devtools...), name: "devtools", button: `uid=(\w+) button "Add one"`,
		open:  [2]string{"navigate_page", `{"url": %q}`},
		look:  [2]string{"take_snapshot", `{}`},
		click: [2]string{"click", `{"uid": %q}`},
	}}
}

func TestBenchBrowser(t *testing.T) {
	host, clicks := benchSite(t)
	all, site := browserContenders(t, host), "http://"+host
	ours, found, sizes := all[0], timing{}, map[string]int{}
	for range rounds + 1 {
		for _, c := range all {
			c.do(c.open, site+"/counter")
			button := c.pick(c.do(c.look), c.button)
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
	b.row("click a button", 0.33, &ours.clicked, &all[1].clicked, &all[2].clicked)
	b.row("open json.html", 1, &ours.opened, &all[1].opened, &all[2].opened)
	b.row("first look at stdtypes.html", 0.2, &ours.looked, &all[1].looked, &all[2].looked)
	fmt.Fprintf(b, "its characters\t%d\tplaywright %d  devtools %d\t\t8000\t%s\n",
		sizes[ours.name], sizes["playwright"], sizes["devtools"], metIf(sizes[ours.name] <= 8000))
	b.row("find on stdtypes.html", 0.5, &found, &all[1].looked, &all[2].looked)

	ours.do(ours.open, site+"/library/stdtypes.html")
	if page := ours.do(ours.look); strings.Contains(page, "Left out") {
		t.Errorf("not every control in view is in the first look:\n%s", page)
	}
}
