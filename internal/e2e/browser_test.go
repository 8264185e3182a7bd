package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"chaperone/agent"
	"chaperone/internal/demo"
	api "chaperone/internal/testkit/anthropictest"
	"chaperone/internal/testkit/browsertest"
)

// browserSettings admits the given hosts, and keeps the browser from asking for any other.
func browserSettings(t *testing.T, more string, hosts ...string) string {
	settings, err := json.Marshal(map[string][]string{"args": browsertest.QuietArgs, "allow_private": hosts, "blocked_urls": {"*.com", "*.net", "*.org"}})
	must(t, err)
	return "browser: " + strings.TrimSuffix(string(settings), "}") + more + "}\n"
}

func openShop(t *testing.T) *demo.Shop {
	shop, err := demo.OpenShop()
	must(t, err)
	t.Cleanup(func() { _ = shop.Close() })
	return shop
}

// site serves one page, and counts the requests for other paths.
func site(t *testing.T, page string) (host string, others *atomic.Int32) {
	others = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" && r.URL.Path != "/favicon.ico" {
			others.Add(1)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), others
}

// browserScript writes a script with one call a turn, each as JSON without its braces.
func (p *program) browserScript(calls ...string) string {
	return p.write("script.json", `{"turns": [{"calls": [{`+strings.Join(calls, `}]}, {"calls": [{`)+`}]}, {"say": "All done."}]}`)
}

func navigate(host string) string {
	return fmt.Sprintf(`"tool": "browser_navigate", "args": {"url": "http://%s/"}`, host)
}

func clickButton(name string) string {
	return fmt.Sprintf(`"tool": "browser_left_click", "find": {"role": "button", "name": %q}`, name)
}

func TestBrowserDemoIsApprovedInTheWindowAndTheShopHasTheOrder(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	s.start("demo")
	for i := range 6 {
		approve, decline := s.card()
		if i == 2 || i == 4 {
			approve = decline // the newsletter, and the address that the page would send
		}
		s.user.Click(approve)
	}
	if end := s.await(agent.EntryEnd, 1); !strings.Contains(end.Text, "Order 1001 is placed") || !strings.Contains(end.Text, "Left out: the newsletter, keeping the address.") {
		t.Errorf("the answer is %q", end.Text)
	}
	rule, user, plan := "allowed by policy", "allowed by user", "allowed by grant"
	s.wantVerdicts(rule, user, user, "skipped by policy", "declined by user", rule, plan, plan, plan, plan, plan, user)
	if write := s.await(agent.EntryWrite, 3); write.Fate != agent.Declined || !strings.Contains(fmt.Sprint(write.Target.Write), "12 Sample Street") {
		t.Errorf("the held write is %+v", write)
	}

	response, err := http.Get(s.await(agent.EntryTarget, 1).Target.Destination + "orders")
	must(t, err)
	defer response.Body.Close()
	var orders []demo.Order
	must(t, json.NewDecoder(response.Body).Decode(&orders))
	if got := fmt.Sprint(orders); got != "[{1001 Ada Lovelace 12 Sample Street Filter [{House blend 1 €12.00} {Guji highlands 1 €15.50}] €27.50}]" {
		t.Errorf("the shop has %s", got)
	}
}

func TestBrowserDemoWithNoDisplayCopesWithAnyDecline(t *testing.T) {
	t.Parallel()
	p := newProgram(t, nil)
	p.start("demo")
	p.answer("y\nn\nn\nn\ny\ny\ny\ny\ny\nn\n") // The fourth turns the plan down.
	p.wantExit(0)
	p.wantSaid(&p.stderr, "coupons.example", "Click button 'Place order'", "Take care: Looks like a purchase")
	p.wantSaid(&p.stdout, "Nothing was ordered.", "Left out: the second bag, the newsletter, the order.")
}

func TestDenySkipsRiskyCallsAndNewSitesAndRunsTheRest(t *testing.T) {
	t.Parallel()
	other, _ := site(t, "")
	blocked, reached := site(t, "")
	host, pressed := site(t, `<title>Mail</title><button onclick="fetch('/more')">More</button><button onclick="fetch('/x')">Delete all</button>
		<button onclick="location = 'http://`+blocked+`/away'">Away</button>`)
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, "", host, other))
	p.start("run", "--confirm", "deny", "--script", p.browserScript(navigate(host), clickButton("More"), clickButton("Delete all"), navigate(other), clickButton("Away")))
	p.wantExit(0)
	yes, no := "allowed by --confirm deny", "skipped by --confirm deny"
	p.wantVerdicts(yes, yes, no, no, yes)
	if pressed.Load() != 1 || reached.Load() != 0 {
		t.Errorf("%d buttons reached their site, and %d requests the one that is not admitted", pressed.Load(), reached.Load())
	}
	if result := p.await(agent.EntryResult, 5).Result; !strings.Contains(fmt.Sprint(result.Refused), blocked) || !strings.Contains(result.Text, blocked) {
		t.Errorf("the refusal is not in the record: %+v", result)
	}
}

func TestAnthropicsBrowserToolsetWorksAPage(t *testing.T) {
	t.Parallel()
	host, pressed := site(t, `<title>Page</title><button style="position: fixed; inset: 0; width: 300px; height: 200px" onclick="fetch('/go')">Go</button>`)
	server := api.New(t,
		does(api.Browser("navigate", `{"url": "http://`+host+`/"}`), api.Browser("screenshot", `{}`)),
		does(api.Browser("left_click", `{"target": {"type": "coordinate", "x": 100, "y": 100}}`), api.Browser("new_tab", `{}`)),
		does(api.Browser("list_tabs", `{}`), api.Tool("fetch_webpage_rendered", `{"url": "http://`+host+`/"}`), api.Computer("screenshot", `{}`)),
		api.Reply{Text: "Pressed."})
	p := newProgram(t, nil)
	p.useModel(server.URL + "\n" + browserSettings(t, "", host))
	p.start("run", "--on", "browser,virtual", "--confirm", "off", "press it")
	p.wantExit(0)
	for _, e := range p.entries(agent.EntryResult) {
		if e.Result.IsError {
			t.Errorf("step %d: %s", e.Step, e.Result.Text)
		}
	}
	if pressed.Load() != 1 || len(server.Rejections()) > 0 || p.await(agent.EntryTarget, 3).Target.Action != "Click button 'Go'" {
		t.Errorf("%d presses, rejections %q", pressed.Load(), server.Rejections())
	}
}

func TestOwnChromeIsNotContactedWithoutConsent(t *testing.T) {
	t.Parallel()
	chrome, contacts := site(t, "")
	p := newProgram(t, nil)
	p.write("config.yaml", "browser: {mode: connect, cdp_url: 'http://"+chrome+"'}")
	p.start("run", "--confirm", "terminal", "--script", p.browserScript(`"tool": "browser_list_tabs"`))
	p.answer("n\n")
	p.wantExit(3)
	p.wantSaid(&p.stderr, "Let the agent use your Chrome?", "--remote-debugging-port=", "--user-data-dir=", "loopback")
	if contacts.Load() != 0 {
		t.Errorf("the debugging port got %d requests", contacts.Load())
	}
}

func TestOwnChromeIsUsedAfterConsent(t *testing.T) {
	t.Parallel()
	host, pressed := site(t, `<button onclick="fetch('/go')">Go</button>`)
	p := newProgram(t, nil)
	p.write("config.yaml", browserSettings(t, `, "mode": "connect", "cdp_url": "`+browsertest.StartOwn(t)+`"`, host))
	p.start("run", "--confirm", "terminal", "--script", p.browserScript(navigate(host), clickButton("Go")))
	p.answer("y\ny\ny\n")
	p.wantExit(0)
	p.wantVerdicts("allowed by user", "allowed by user")
	if pressed.Load() != 1 {
		t.Errorf("the button was pressed %d times", pressed.Load())
	}
}
