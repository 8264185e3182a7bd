package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"chaperone/agent"
	"chaperone/internal/testkit/xtest"
)

func TestTypeScriptClientListsTheToolsAndOrdersThroughTheWindow(t *testing.T) {
	s := newSeat(t)
	s.wide = true
	shop := openShop(t)
	s.write("config.yaml", browserSettings(t, "", shop.Host))
	s.command = []string{"node", "testdata/mcpclient/order.js", "http://" + shop.Host + "/", binary}
	s.start("mcp")
	for range 6 {
		s.approve()
	}
	s.wantExit(0)

	var report struct {
		Tools         []mcp.Tool
		Page, Picture string
	}
	must(t, json.Unmarshal([]byte(s.stdout.String()), &report))
	if orders := shop.Orders(); len(orders) != 1 || orders[0].Name != "Grace Hopper" || !strings.Contains(report.Page, "Order 1001") || report.Picture != "image/jpeg" {
		t.Errorf("orders: %+v, page: %q", orders, report.Page)
	}
	looks := map[string]bool{}
	for _, listed := range report.Tools {
		looks[listed.Name] = listed.Annotations.ReadOnlyHint
	}
	if _, optIn := looks["browser_javascript_exec"]; len(looks) < 30 || !looks["browser_read_page"] || looks["browser_type"] || optIn {
		t.Errorf("tools, and whether they only look: %v", looks)
	}
	if sent := s.await(agent.EntrySent, 1); sent.To != "typescript-client" || s.await(agent.EntryEnd, 1).Fate != agent.Stopped {
		t.Errorf("sent: %+v", sent)
	}
}

// connect starts the program as an MCP server, and returns a way to call it in the background.
func (p *program) connect(args ...string) func(tool, input string) <-chan *mcp.CallToolResult {
	return p.serve(args...).begin
}

func (p *program) wantResult(call <-chan *mcp.CallToolResult, failed bool, text string) *mcp.CallToolResult {
	p.t.Helper()
	xtest.Eventually(p.t, "the call's result", func() bool { return len(call) > 0 })
	result := <-call
	if result == nil || result.IsError != failed || !strings.Contains(result.Content[0].(*mcp.TextContent).Text, text) {
		p.t.Fatalf("got %+v, want %q; the record:\n%s", result, text, p.summary())
	}
	return result
}

func TestServedDesktopNeedsConsentAgainAfterStopOrAClosedWindow(t *testing.T) {
	s := newSeat(t)
	probe := s.probe()
	call := s.connect("--on", "host", "--host-consent")
	if _, shown := s.desk.Find("Chaperone"); shown || len(s.files("*")) > 0 {
		t.Fatal("a run began before the first call")
	}
	const click = `{"x": 100, "y": 100}`
	first := call("computer_left_click", click)
	s.card()
	s.pressStop()
	s.wantResult(first, true, "stopped")

	second := call("computer_screenshot", "{}")
	s.awaitConsent()
	window, _ := s.desk.Find("Chaperone")
	s.desk.Conn.TellManager(window.ID, "_NET_CLOSE_WINDOW")
	s.wantResult(second, true, "closed")
	xtest.Eventually(t, "the window is gone", func() bool {
		_, shown := s.desk.Find("Chaperone")
		return !shown
	})

	third := call("computer_left_click", click)
	s.awaitConsent()
	s.pressPrimary()
	s.answered = nil
	s.approve()
	s.wantResult(third, false, "Clicked")
	if presses := probe.Presses(); len(presses) != 1 {
		t.Errorf("the window got %+v", presses)
	}
}

func TestBrowsersToolsAreListedInFewCharacters(t *testing.T) {
	t.Parallel()
	if size := browserToolsSize(newProgram(t, nil).serve("--confirm", "off")); size < 5_000 || size > 15_000 {
		t.Errorf("the list has %d characters", size)
	}
}

func TestRefusedHugeArgumentIsRecordedAsItsBeginningAndSize(t *testing.T) {
	t.Parallel()
	p := newProgram(t, nil)
	c := p.serve("--confirm", "off")
	wantIn(t, textOf(<-c.begin("browser_find", `{"query": "It begins so`+strings.Repeat("o", 15_000_000)+`"}`)), "must have 1 to 500 characters")
	args := string(p.entries(agent.EntryCall)[0].Call.Args)
	if wantIn(t, args, "It begins sooo", "(15000014 bytes in all)"); len(args) > 1000 {
		t.Errorf("%d bytes were recorded", len(args))
	}
}
