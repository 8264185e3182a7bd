package anthropictest_test

import (
	"net/http"
	"reflect"
	"strings"
	"testing"

	api "chaperone/internal/testkit/anthropictest"
)

const (
	opened    = `,"state_changes":[{"type":"tab_opened","tab_id":"2"}]`
	inventory = `"tabs":[{"tab_id":"1","title":"","url":""},{"tab_id":"2","title":"Shop","url":"https://shop.test/","active":true}]`
	state     = `{"type":"browser_state",` + inventory + opened + `}`
	browsing  = `{"model":"claude-sonnet-5-5","max_tokens":9,"stream":true,
		"tools":[{"type":"browser_toolset_20260801","configs":{"file_upload":{"enabled":true},"zoom":{"enabled":false}}}],
		"messages":[{"role":"user","content":"Look."},
		{"role":"assistant","content":[{"type":"tool_use","id":"a","toolset_name":"browser","name":"new_tab","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"a","toolset_name":"browser","content":[` + state + `]}]}]}`
)

func TestBrowserStateAndMembersAreExposed(t *testing.T) {
	s := api.New(t, api.Reply{Text: "Done."})
	if status, answer := post(t, s, api.Key, browsing); status != http.StatusOK {
		t.Fatal(answer)
	}
	request := s.Requests()[0]
	want := &api.BrowserState{Tabs: []api.Tab{{ID: "1"}, {ID: "2", Title: "Shop", URL: "https://shop.test/", Active: true}}, Opened: []string{"2"}}
	if got := request.Last().Results[0].State; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	members := strings.Join(request.Members, " ")
	if len(request.Members) != 27 || !strings.Contains(members, "browser_file_upload") || strings.Contains(members, "zoom") {
		t.Errorf("the members are %s", members)
	}
}

func TestBrokenBrowserStateIsRefused(t *testing.T) {
	s := api.New(t)
	for _, c := range []struct{ from, to, want string }{
		{state, `{"type":"text","text":"Opened."}`, "exactly one browser_state"},
		{state, state + `,{"type":"text","text":"Opened."}`, "exactly one browser_state"},
		{state, state + "," + state, "at most one"},
		{`"tool_use_id":"a"`, `"tool_use_id":"a","is_error":true`, "must be type `text`"},
		{`"toolset_name":"browser",`, "", "only on the result of a browser toolset member"},
		{`"content":"Look."`, `"content":[` + state + `]`, "not permitted in user content"},
		{opened, "", "needs exactly one tab_opened"},
		{`"tab_opened","tab_id":"2"`, `"tab_opened","tab_id":"1"`, "for the active tab"},
		{`"tab_opened","tab_id":"2"`, `"tab_opened","tab_id":"3"`, "not in tabs"},
		{opened, `,"state_changes":[]`, "left out when it is empty"},
		{inventory, `"tabs":null`, "tabs: Field required"},
		{`,"active":true`, "", "found 0"},
		{`"url":""`, `"url":"","active":true`, "found 2"},
		{`"tab_id":"1"`, `"tab_id":"2"`, "unique"},
		{`"tab_id":"1"`, `"tab_id":1`, "not valid"},
		{`"title":"",`, "", "needs a tab_id, a title and a url"},
		{`"zoom"`, `"pdf"`, "configs.pdf"},
		{`"tools":[`, `"tools":[{"name":"browser","input_schema":{"type":"object"}},`, "clashes"},
		{"claude-sonnet-5-5", "claude-opus-4-7", "does not support"},
	} {
		if status, answer := post(t, s, api.Key, strings.ReplaceAll(browsing, c.from, c.to)); status != http.StatusBadRequest || !strings.Contains(answer, c.want) {
			t.Errorf("with %s for %s: got %d %s, want %q", c.to, c.from, status, answer, c.want)
		}
	}
}
