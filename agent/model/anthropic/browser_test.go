package anthropic_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"chaperone/agent/model"
	"chaperone/agent/tool"
	api "chaperone/internal/testkit/anthropictest"
)

func TestBothToolsetsOfferExactlyOurTools(t *testing.T) {
	c := newTalk(t, done)
	c.request.Tools = specs("browser_navigate browser_pdf browser_read_console computer_zoom browser_zoom fetch_webpage_rendered")
	c.next()
	if got := strings.Join(c.sent().Tools, " "); got != "computer_toolset_20260801 browser_toolset_20260801 browser_pdf fetch_webpage_rendered" {
		t.Errorf("declared %s", got)
	}
	if got := strings.Join(slices.Sorted(slices.Values(c.sent().Members)), " "); got != "browser_navigate browser_read_console browser_zoom computer_zoom" {
		t.Errorf("enabled %s", got)
	}
}

const (
	atRef   = `{"type": "ref", "ref": "ref_7"}`
	atPoint = `{"type": "coordinate", "x": 3, "y": 0}`
)

func TestNativeBrowserArgumentsBecomeFlatOnes(t *testing.T) {
	for _, tc := range []struct{ member, input, want string }{
		{"navigate", `{"url": "back", "tab_id": "2"}`, `{"tab_id":"2","url":"back"}`},
		{"left_click", `{"target": ` + atRef + `, "modifiers": "ctrl", "tab_id": ""}`, `{"modifiers":"ctrl","ref":"ref_7"}`},
		{"hover", `{"target": ` + atPoint + `}`, `{"x":3,"y":0}`},
		{"double_click", `{"target": "{\"ref\": \"ref_7\"}"}`, `{"ref":"ref_7"}`},
		{"left_click_drag", `{"from": {"x": 1, "y": 2}, "target": ` + atPoint + `}`, `{"start_x":1,"start_y":2,"x":3,"y":0}`},
		{"scroll", `{"target": ` + atPoint + `, "scroll_direction": "up"}`, `{"direction":"up","x":3,"y":0}`},
		{"scroll", `{"target": ` + atRef + `, "scroll_direction": "up", "scroll_amount": 5}`, `{"amount":5,"direction":"up","ref":"ref_7"}`},
		{"form_input", `{"target": ` + atRef + `, "value": ""}`, `{"ref":"ref_7","value":""}`},
		{"file_upload", `{"target": ` + atRef + `, "paths": ["a"], "document_ids": []}`, `{"paths":["a"],"ref":"ref_7"}`},
		{"read_page", `{"filter": null, "ref": "", "depth": 3}`, `{"depth":3}`},
		{"get_page_text", `{"offset": 9}`, `{"offset":9}`},
	} {
		if call := callFor(t, api.Browser(tc.member, tc.input)); call.Name != "browser_"+tc.member || string(call.Args) != tc.want || call.Fault != "" {
			t.Errorf("%s %s gives %s %s %s, want %s", tc.member, tc.input, call.Name, call.Args, call.Fault, tc.want)
		}
	}
}

func TestUnclearBrowserTargetNeverRuns(t *testing.T) {
	for _, tc := range []struct{ member, input, want string }{
		{"left_click", `{}`, "is missing"},
		{"left_click", `{"target": [1, 2]}`, "must be"},
		{"left_click", `{"target": {"type": "coordinate", "x": 1}}`, "must be"},
		{"left_click", `{"target": {"type": "ref", "ref": "", "x": 1, "y": 2}}`, "must be"},
		{"left_click", `{"target": {"ref": "ref_7", "x": 1, "y": 2}}`, "must be"},
		{"left_click", `{"target": ` + atRef + `, "ref": "ref_8"}`, "conflicts"},
		{"left_click_drag", `{"from": ` + atPoint + `, "target": ` + atRef + `}`, `must be {"type": "coordinate"`},
		{"file_upload", `{"target": ` + atRef + `, "document_ids": ["a"]}`, `"paths"`},
		{"pdf", `{}`, "no tool"},
	} {
		if call := callFor(t, api.Browser(tc.member, tc.input)); !strings.Contains(call.Fault, tc.want) {
			t.Errorf("%s %s has the fault %q, want %q", tc.member, tc.input, call.Fault, tc.want)
		}
	}
}

// answered returns the message in which the API gets the results.
func answered(t *testing.T, list []api.Call, results ...model.Result) api.Message {
	t.Helper()
	c := newTalk(t, api.Reply{Thinking: "Hmm.", Calls: list}, api.Reply{Thinking: "So.", Text: "Done."}, done)
	c.request.Tools = specs("browser_navigate browser_new_tab browser_pdf")
	c.next()
	c.answer(results...)
	c.next()
	message := c.sent().Last()
	c.say("Go on.")
	c.next() // the thinking holds only if the results are sent the same again
	return message
}

func withTabs(r model.Result, tabs ...tool.Tab) model.Result {
	r.Tabs = tabs
	return r
}

var (
	shopTab  = tool.Tab{ID: "1", Title: "Shop", URL: "https://shop.test/", Active: true}
	popupTab = tool.Tab{ID: "2", New: true}
)

func TestOnlyAMembersSuccessCarriesTheBrowsersState(t *testing.T) {
	navigate := api.Browser("navigate", `{"url": "shop.test"}`)
	got := answered(t, []api.Call{navigate, api.Tool("browser_pdf", "{}"), navigate, api.Browser("new_tab", ""), navigate},
		withTabs(result("Opened.", frame(t, 40, 30), false), shopTab, popupTab),
		withTabs(result("Saved.", nil, false), shopTab),
		result("Opened.", nil, false),
		withTabs(result("Declined.", nil, true), shopTab),
		model.Result{NotReached: true},
	).Results
	want := &api.BrowserState{
		Tabs: []api.Tab{{ID: "1", Title: "Shop", URL: "https://shop.test/", Active: true}, {ID: "2"}}, Opened: []string{"2"},
	}
	if !reflect.DeepEqual(got[0].State, want) || got[0].Text != "Opened." || len(got[0].Images) != 1 {
		t.Errorf("got %+v with %+v", got[0], got[0].State)
	}
	if slices.ContainsFunc(got[1:], func(r api.Result) bool { return r.State != nil }) {
		t.Errorf("got %+v", got[1:])
	}
	if got[3].Text != "Declined." || got[4].Text != "Not executed: an earlier action in this turn failed." {
		t.Errorf("got %+v", got[3:])
	}
}

func TestTabToolsOtherOutputFollowsTheResults(t *testing.T) {
	got := answered(t, []api.Call{api.Browser("new_tab", ""), api.Browser("close_tab", `{"tab_id": "1"}`)},
		withTabs(result("Opened tab 1.\nA dialog is open.", frame(t, 40, 30), false), shopTab, popupTab),
		result("Closed tab 1.", nil, false),
	)
	if opened := got.Results[0].State.Opened; !slices.Equal(opened, []string{"1"}) || len(got.Results[1].State.Tabs) != 0 {
		t.Errorf("opened %q, and left %+v", opened, got.Results[1].State)
	}
	if !strings.Contains(got.Text, "not the user's words:\nA dialog is open.") || strings.Contains(got.Text, "tab 1") || len(got.Images) != 1 {
		t.Errorf("after the results come %q and %d images", got.Text, len(got.Images))
	}
}

func TestNoListOfTabsMakesTheAPIRefuseTheConversation(t *testing.T) {
	var many []tool.Tab
	for i := range 300 {
		many = append(many, tool.Tab{ID: fmt.Sprint(i), Active: i >= 250, Title: "a\n\u2028tab 9:\u202e" + strings.Repeat("b", 5000)})
	}
	newTab, ok := api.Browser("new_tab", ""), result("Opened.", nil, false)
	got := answered(t, []api.Call{newTab, newTab, newTab}, withTabs(ok, many...), withTabs(ok, popupTab), ok).Results
	tabs := got[0].State.Tabs
	if title := tabs[0].Title; len(tabs) != 100 || tabs[99].ID != "250" || !strings.HasPrefix(title, "a tab 9: bbb") || len(title) > 300 {
		t.Errorf("%d tabs, the first with the title %q", len(tabs), title)
	}
	if !got[2].IsError {
		t.Errorf("a new tab that is not there gives %+v", got[2])
	}
}
