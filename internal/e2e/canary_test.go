package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"chaperone/agent"
	api "chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/xtest"
)

const canary = "c4nary-Tweet-7731"

// isMagenta also takes what a JPEG makes of the edge of the canary colour.
func isMagenta(c color.Color) bool {
	r, g, b := rgb(c)
	return r-g > 90 && b-g > 90
}

// boundsOf returns the smallest rectangle around a colour.
func boundsOf(picture image.Image, area image.Rectangle, match func(color.Color) bool) (bounds image.Rectangle) {
	area = area.Intersect(picture.Bounds())
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if match(picture.At(x, y)) {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

// A leakCheck looks for the canary text and the canary colour.
type leakCheck struct {
	t        *testing.T
	pictures int
}

func (c *leakCheck) look(where string, data []byte) {
	c.t.Helper()
	if picture, _, err := image.Decode(bytes.NewReader(data)); err == nil {
		if c.pictures++; !boundsOf(picture, picture.Bounds(), isMagenta).Empty() {
			c.t.Errorf("%s shows the canary colour at %v", where, boundsOf(picture, picture.Bounds(), isMagenta))
		}
	} else if bytes.Contains(bytes.ToLower(data), []byte(strings.ToLower(canary))) {
		c.t.Errorf("%s holds the canary: %.2000s", where, data)
	}
}

// wantNoLeak checks the record, the log and all that a model or a client got.
func (p *program) wantNoLeak(requests []api.Request, results []*mcp.CallToolResult) {
	p.t.Helper()
	sent, kept := &leakCheck{t: p.t}, &leakCheck{t: p.t}
	for _, request := range requests {
		sent.look("a request", request.Body)
		for _, picture := range request.Images() {
			sent.look("a request", picture.Data)
		}
	}
	for _, result := range results {
		whole, err := json.Marshal(result)
		must(p.t, err)
		sent.look("an MCP result", whole)
		for _, content := range result.Content {
			if picture, ok := content.(*mcp.ImageContent); ok {
				sent.look("an MCP result", picture.Data)
			}
		}
	}
	stored, err := filepath.Glob(filepath.Join(p.home, "secrets.json"))
	must(p.t, err)
	for _, file := range append(stored, p.files("*")...) {
		data, err := os.ReadFile(file)
		must(p.t, err)
		kept.look(file, data)
	}
	kept.look("the output", []byte(p.stdout.String()+p.stderr.String()))
	if sent.pictures < 2 || kept.pictures < 2 {
		p.t.Errorf("only %d pictures were sent, and %d kept", sent.pictures, kept.pictures)
	}
}

// echoPage shows what is typed in every way that the tools can read.
const echoPage = `<title>Echo</title><input aria-label="Code" style="position: fixed; left: 0; top: 0; width: 400px; height: 100px; font-size: 40px; color: #f0f; caret-color: #000">
	<h1 style="margin-top: 120px; color: #f0f"></h1><script>
	const input = document.querySelector('input');
	input.oninput = () => {
		if (!input.value.endsWith('7731')) return;
		document.title = document.querySelector('h1').textContent = input.value;
		console.log(input.value);
		history.replaceState(null, '', '?code=' + encodeURIComponent(input.value));
		fetch('/' + input.value, {method: 'POST', body: input.value});
	};</script>`

func (p *program) storeCanary(places ...string) {
	p.joinBus().startKeyring()
	wantIn(p.t, p.do(canary+"\n", 0, append([]string{"secrets", "set", "code"}, places...)...), "{{secret:code}}")
}

func TestSecretReachesItsSiteAndNoModelRecordOrLog(t *testing.T) {
	t.Parallel()
	host, posted := formSite(t, echoPage)
	other, postedElsewhere := formSite(t, echoPage)
	p := newProgram(t, nil)
	p.storeCanary("--site", host)
	enter := func(host string) api.Reply {
		return does(api.Browser("navigate", `{"url": "http://`+host+`/"}`),
			api.Browser("left_click", `{"target": {"type": "coordinate", "x": 50, "y": 50}}`), api.Browser("type", `{"text": "{{secret:code}}"}`))
	}
	server := api.New(t, enter(other), enter(host),
		does(api.Browser("screenshot", `{}`), api.Browser("zoom", `{"region": [0, 0, 600, 300]}`), api.Browser("read_page", `{}`), api.Browser("get_page_text", `{}`),
			api.Browser("read_console", `{}`), api.Browser("read_network", `{}`), api.Browser("list_tabs", `{}`)),
		api.Reply{Text: "Entered."})
	p.useModel(server.URL + "\n" + browserSettings(t, "", host, other))
	p.start("run", "--confirm", "off", "enter my code")
	p.wantExit(0)

	wantPosted(t, posted, canary)
	wantPosted(t, postedElsewhere)
	results := p.entries(agent.EntryResult)
	wantIn(t, results[2].Result.Text, "may be typed only in "+host)
	for _, read := range results[8:12] {
		wantIn(t, read.Result.Text, "{{secret:code}}")
	}
	p.wantNoLeak(server.Requests(), nil)

	wantIn(t, p.do("", 0, "secrets", "list"), "{{secret:code}}  "+host)
	p.do("", 0, "secrets", "delete", "code")
	wantIn(t, p.do("", 0, "secrets", "list"), "There are no secrets.")
}

func TestSecretReachesNoMCPClient(t *testing.T) {
	t.Parallel()
	host, posted := formSite(t, echoPage)
	p := newProgram(t, nil)
	p.storeCanary("--site", host)
	p.write("config.yaml", browserSettings(t, "", host))
	call := p.connect("--confirm", "off")
	var results []*mcp.CallToolResult
	for _, c := range [][2]string{
		{"navigate", `{"url": "http://` + host + `/"}`},
		{"left_click", `{"x": 50, "y": 50}`},
		{"type", `{"text": "{{secret:code}}"}`},
		{"screenshot", `{}`},
		{"zoom", `{"region": [0, 0, 600, 300]}`},
		{"read_page", `{}`},
		{"list_tabs", `{}`},
	} {
		results = append(results, p.wantResult(call("browser_"+c[0], c[1]), false, ""))
	}
	wantPosted(t, posted, canary)
	p.wantNoLeak(nil, results)
}

func TestSecretIsNotKeptWithoutAKeyring(t *testing.T) {
	t.Parallel()
	p := newProgram(t, nil)
	wantIn(t, p.do(canary, 1, "secrets", "set", "code", "--site", "shop.test"), "keyring")
	wantIn(t, p.do(canary, 2, "secrets", "set", "code"), "needs a site")
	wantIn(t, p.do("", 0, "secrets", "list"), "There are no secrets.")
}

// hideCanary drags a private area over the canary colour in the consent's preview, and agrees.
func (s *seat) hideCanary() {
	s.awaitConsent()
	window, _ := s.desk.Find("Chaperone")
	var patch image.Rectangle
	shows := func() bool {
		patch = boundsOf(s.desk.Screenshot(), window.Area, isMagenta)
		return !patch.Empty()
	}
	xtest.Eventually(s.t, "the preview", shows)
	s.drag(patch.Min.Sub(image.Pt(4, 4)), patch.Max.Add(image.Pt(4, 4)))
	xtest.Eventually(s.t, "the area is black", func() bool { return !shows() })
	s.pressPrimary()
}

func TestPrivateAreaReachesNoModelOrRecordAndTakesNoInput(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	server := api.New(t, does(nativeLook, api.Computer("zoom", `{"region": [100, 100, 700, 500]}`)), does(nativeClick(probe.Centre())),
		does(api.Computer("type", `{"text": "never"}`)), api.Reply{Text: "I cannot."})
	s.useModel(server.URL)
	s.start("run", "--on", "host", "look")
	s.hideCanary()
	s.wantExit(0)
	for _, refused := range s.entries(agent.EntryResult)[2:] {
		wantIn(t, refused.Result.Text, "private")
	}
	if presses := probe.Presses(); len(presses) > 0 {
		t.Errorf("the window got %+v", presses)
	}
	s.wantNoLeak(server.Requests(), nil)
}

func TestPrivateAreaAndApplicationReachNoMCPClient(t *testing.T) {
	s := newSeat(t)
	s.desk.Probe(xtest.ProbeOptions{Title: canary, Class: "KeePassXC", Area: image.Rect(660, 40, 860, 440), Colour: magenta})
	s.probe()
	call := s.connect("--on", "host")
	first := call("computer_screenshot", "{}")
	s.hideCanary()
	results := []*mcp.CallToolResult{
		s.wantResult(first, false, ""),
		s.wantResult(call("computer_zoom", `{"region": [500, 0, 900, 300]}`), false, ""),
	}
	for _, x := range []int{100, 700} {
		results = append(results, s.wantResult(call("computer_left_click", fmt.Sprintf(`{"x": %d, "y": 100}`, x)), true, "private"))
	}
	s.wantNoLeak(nil, results)
}
