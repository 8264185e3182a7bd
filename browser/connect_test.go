package browser_test

import (
	"encoding/json"
	"fmt"
	"image"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/go-rod/rod/lib/cdp"

	"chaperone/agent/tool"
	"chaperone/browser/guard"
	"chaperone/internal/testkit/browsertest"
)

// devtools asks the user's browser something, as the user would by hand.
func devtools[T any](t *testing.T, method, url string) (reply T) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	must(t, err)
	response, err := http.DefaultClient.Do(req)
	must(t, err)
	defer response.Body.Close()
	must(t, json.NewDecoder(response.Body).Decode(&reply))
	return reply
}

func TestInTheUsersBrowserTheirTabsStayTheirs(t *testing.T) {
	o := options(guard.Rules{})
	o.CDPURL = browsertest.StartOwn(t)
	r := ownRig(t, o)
	equal(t, "the surface", r.set.Specs()[0].Surface, tool.UserBrowser)
	pages := func() (urls []string) {
		for _, target := range devtools[[]struct{ Type, URL string }](t, "GET", o.CDPURL+"/json/list") {
			if target.Type == "page" {
				urls = append(urls, target.URL)
			}
		}
		slices.Sort(urls)
		return urls
	}
	r.serve("mail", `<title>Private mail</title><button style="`+at100+`background:red;border:0" onclick="fetch('forbidden').catch(() => tell('refused'))">Reply</button>
		<script>tell('loaded')</script>`)
	r.attachment("file", "bill.txt", "bill")
	devtools[struct{}](t, "PUT", o.CDPURL+"/json/new?"+r.url("mail"))
	r.awaitHeard("loaded")
	before := pages()

	opened := r.open(`<a href=page target=_blank>Popup</a>`)
	r.lacks(fmt.Sprint(opened), "mail")
	r.click("Popup")
	equal(t, "a download", r.saved(r.do("download", "url", r.url("file"))), "bill")
	tabs := r.do("list_tabs").Tabs
	theirs := tabs[slices.IndexFunc(tabs, func(tab tool.Tab) bool { return strings.HasSuffix(tab.URL, "mail") })].ID
	r.has(r.refused("read_page", "tab_id", theirs), "switch to it")
	r.has(r.refused("navigate", "url", r.url("page"), "tab_id", theirs), "switch to it")

	switching := r.inspect("switch_tab", "tab_id", theirs)
	equal(t, "the Target", fmt.Sprint(switching.Effect, switching.Foreign, switching.Site), fmt.Sprint(tool.SwitchTab, true, web.site))
	switching.approve()
	equal(t, "Foreign once switched to", r.inspect("switch_tab", "tab_id", theirs).Foreign, false)
	c := r.inspect("left_click", "ref", r.ref("Reply"))
	equal(t, "red at the mark", isRed(t, c.Frame, c.Box.Min.Add(image.Pt(5, 5))), true)
	equal(t, "the count of refusals", len(c.approve().Refused), 1)

	closing := r.inspect("close_tab", "tab_id", theirs)
	equal(t, "Foreign for closing", closing.Foreign, true)
	_, err := closing.act()
	r.has(fmt.Sprint(err), "the tab is the user's")
	must(t, r.set.Close())
	equal(t, "the tabs that are left", fmt.Sprint(pages()), fmt.Sprint(before))
}

func TestMarkAndClickAgreeOnALargeDenseScreen(t *testing.T) {
	o := options(guard.Rules{})
	// Headed keeps the browser's own size, and the switch keeps it off any screen.
	o.Headed, o.Args = true, slices.Concat(o.Args, []string{"--headless", "--window-size=1800,1000", "--force-device-scale-factor=2"})
	r := ownRig(t, o)
	r.open(`<button style="` + at100 + `left:1500px;background:red;border:0" onclick="tell('hit')">Far right</button>`)
	c := r.inspect("left_click", "ref", r.ref("Far right"))
	equal(t, "the frame's width", c.Frame.Size.X, 1366)
	equal(t, "red at the mark", isRed(t, c.Frame, c.Box.Min.Add(image.Pt(3, 3))) && !isRed(t, c.Frame, c.Box.Min.Sub(image.Pt(3, 3))), true)
	equal(t, "the detail's size", c.Detail.Size, c.Detail.Area.Size().Mul(2))
	r.do("left_click", "x", c.Path[0].X, "y", c.Path[0].Y)
	r.wantHeard("hit")
	equal(t, "red in a zoom", isRed(t, r.do("zoom", "region", []int{c.Box.Min.X, c.Box.Min.Y, c.Box.Max.X, c.Box.Max.Y}).Frame, image.Pt(15, 15)), true)
}

func TestCrashedTabSaysSoAndCanBeReloaded(t *testing.T) {
	o := options(guard.Rules{})
	o.CDPURL = browsertest.StartOwn(t)
	r := ownRig(t, o)
	r.open(`<button onclick="tell('alive')">Go</button>`)
	for _, target := range devtools[[]struct{ URL, WebSocketDebuggerURL string }](t, "GET", o.CDPURL+"/json/list") {
		if target.URL == r.url("page") {
			socket := &cdp.WebSocket{}
			must(t, socket.Connect(t.Context(), target.WebSocketDebuggerURL, nil))
			defer socket.Close()
			must(t, socket.Send([]byte(`{"id": 1, "method": "Page.crash"}`)))
		}
	}
	r.eventually("the crash is told", func() bool {
		_, err := r.try("read_page")
		return strings.Contains(fmt.Sprint(err), "the tab has crashed; reload it")
	})
	r.has(r.do("navigate", "url", "reload").Text, `button "Go"`)
	r.click("Go")
	r.wantHeard("alive")
}
