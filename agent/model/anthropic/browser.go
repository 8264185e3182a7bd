package anthropic

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"chaperone/agent/model"
	"chaperone/agent/model/internal/service"
	"chaperone/agent/tool"
	"chaperone/internal/plain"
)

var (
	// An argument that keeps its name is listed so that "" counts as left out.
	tabArg     = nativeArg{name: "tab_id", flat: "tab_id"}
	targetArg  = nativeArg{name: "target", read: readTarget, required: true}
	inTab      = []nativeArg{tabArg}
	onTarget   = []nativeArg{tabArg, targetArg}
	clickOnTab = []nativeArg{tabArg, targetArg, {name: "modifiers", flat: "modifiers"}}
)

var browserOptIn = []string{"javascript_exec", "file_upload", "read_console", "read_network"}

// browserMembers lists every member of the browser toolset.
var browserMembers = map[string][]nativeArg{
	"new_tab": nil, "list_tabs": nil, "switch_tab": inTab, "close_tab": inTab,
	"navigate": inTab, "find": inTab, "get_page_text": inTab, "screenshot": inTab, "zoom": inTab, "wait": inTab,
	"type": inTab, "key": inTab, "hold_key": inTab,
	"javascript_exec": inTab, "read_console": inTab, "read_network": inTab,
	"left_click": clickOnTab, "right_click": clickOnTab, "middle_click": clickOnTab,
	"double_click": clickOnTab, "triple_click": clickOnTab,
	"hover": onTarget, "mouse_move": onTarget, "left_mouse_down": onTarget, "left_mouse_up": onTarget,
	"scroll_to": onTarget, "form_input": onTarget,
	"read_page":   {tabArg, {name: "ref", flat: "ref"}, {name: "filter", flat: "filter"}},
	"file_upload": {tabArg, targetArg, {name: "document_ids", read: readNoDocuments}},
	"left_click_drag": {
		tabArg,
		{name: "from", read: pointReader("start_x", "start_y"), required: true},
		{name: "target", read: pointReader("x", "y"), required: true},
	},
	"scroll": {
		tabArg, targetArg,
		{name: "scroll_direction", flat: "direction", required: true},
		{name: "scroll_amount", flat: "amount"},
	},
}

type target struct {
	Type      string
	Ref, X, Y json.RawMessage
}

// parseTarget goes by the fields where the type is left out, and gives no type
// to a target that is incomplete or could be read two ways.
func parseTarget(value json.RawMessage) target {
	var t target
	if json.Unmarshal(service.Unquoted(value), &t) != nil {
		return target{}
	}
	switch isRef := !absent(t.Ref) && string(t.Ref) != `""`; {
	case isRef && (t.Type == "ref" || t.Type == "" && absent(t.X) && absent(t.Y)):
		t.Type = "ref"
	case !absent(t.X) && !absent(t.Y) && (t.Type == "coordinate" || t.Type == "" && !isRef):
		t.Type = "coordinate"
	default:
		t.Type = ""
	}
	return t
}

const pointForm = `{"type": "coordinate", "x": 412, "y": 230}`

func readTarget(value json.RawMessage) (map[string]json.RawMessage, error) {
	switch t := parseTarget(value); t.Type {
	case "ref":
		return map[string]json.RawMessage{"ref": t.Ref}, nil
	case "coordinate":
		return map[string]json.RawMessage{"x": t.X, "y": t.Y}, nil
	}
	return nil, fmt.Errorf(`must be {"type": "ref", "ref": "ref_7"} or %s, not %.80s`, pointForm, value)
}

func pointReader(x, y string) func(json.RawMessage) (map[string]json.RawMessage, error) {
	return func(value json.RawMessage) (map[string]json.RawMessage, error) {
		t := parseTarget(value)
		if t.Type != "coordinate" {
			return nil, fmt.Errorf("must be %s, not %.80s", pointForm, value)
		}
		return map[string]json.RawMessage{x: t.X, y: t.Y}, nil
	}
}

func readNoDocuments(value json.RawMessage) (map[string]json.RawMessage, error) {
	var ids []string
	if json.Unmarshal(value, &ids) != nil || len(ids) > 0 {
		return nil, errors.New(`names nothing here; give the files' "paths" instead`)
	}
	return nil, nil
}

// browserState returns the block for a member's successful result, if there is
// one, and whether the result must be that block alone.
func browserState(result model.Result) (state *sdk.BrowserStateBlockParam, alone bool) {
	member := strings.TrimPrefix(result.Call.Name, browserToolset+"_")
	alone = slices.Contains([]string{"new_tab", "list_tabs", "switch_tab", "close_tab"}, member)
	if len(result.Tabs) == 0 && (!alone || member == "new_tab") {
		return nil, alone
	}
	// A page can open tabs without end, and each is sent with every later request.
	const mostTabs = 100
	active := max(slices.IndexFunc(result.Tabs, func(t tool.Tab) bool { return t.Active }), 0)
	state = &sdk.BrowserStateBlockParam{Tabs: []sdk.BrowserStateTabEntryParam{}}
	for i, tab := range result.Tabs {
		if i != active && i >= mostTabs-1 {
			continue
		}
		entry := sdk.BrowserStateTabEntryParam{TabID: tab.ID, Title: oneLine(tab.Title, 200), URL: oneLine(tab.URL, 1000)}
		if i == active {
			entry.Active = sdk.Bool(true)
		}
		state.Tabs = append(state.Tabs, entry)
		if member == "new_tab" && i == active || !alone && tab.New {
			state.StateChanges = append(state.StateChanges,
				sdk.BrowserStateChangeUnionParam{OfTabOpened: &sdk.BrowserStateChangeTabOpenedParam{TabID: tab.ID}})
		}
	}
	return state, alone
}

// oneLine keeps a page's words from passing for further lines of the text that
// the API makes of the state, where no wrapper can mark them.
func oneLine(text string, longest int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return plain.Clip(strings.Join(words, " "), longest)
}
