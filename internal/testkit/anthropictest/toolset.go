package anthropictest

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

type toolset struct {
	name           string
	members, optIn []string
}

const sharedMembers = `screenshot zoom wait type key hold_key scroll mouse_move left_click right_click middle_click
	double_click triple_click left_click_drag left_mouse_down left_mouse_up `

var tabMembers = strings.Fields("new_tab list_tabs switch_tab close_tab")

// toolsets are listed by their type.
var toolsets = map[string]toolset{
	"computer_toolset_20260801": {name: "computer", members: strings.Fields(sharedMembers + "cursor_position")},
	"browser_toolset_20260801": {
		name:    "browser",
		members: append(strings.Fields(sharedMembers+"navigate hover scroll_to form_input read_page find get_page_text"), tabMembers...),
		optIn:   strings.Fields("javascript_exec file_upload read_console read_network"),
	},
}

type memberConfig struct {
	Enabled *bool `json:"enabled"`
}

func (t toolset) enabled(configs map[string]memberConfig) []string {
	var names []string
	for _, member := range slices.Concat(t.members, t.optIn) {
		if set := configs[member].Enabled; set != nil && *set || set == nil && !slices.Contains(t.optIn, member) {
			names = append(names, t.name+"_"+member)
		}
	}
	return names
}

// A BrowserState is a browser_state block.
type BrowserState struct {
	Tabs []Tab
	// Opened has the ID of each tab_opened.
	Opened []string
}

// A Tab is one of a BrowserState's tabs.
type Tab struct {
	ID, Title, URL string
	Active         bool
}

type wireTab struct {
	ID     string  `json:"tab_id"`
	Title  *string `json:"title"`
	URL    *string `json:"url"`
	Active bool    `json:"active"`
}

type stateChange struct {
	Type  string `json:"type"`
	TabID string `json:"tab_id"`
}

func (b block) isState() bool { return b.Type == "browser_state" }

func (c content) state() *BrowserState {
	i := slices.IndexFunc(c, block.isState)
	if i < 0 {
		return nil
	}
	state := new(BrowserState)
	for _, tab := range c[i].Tabs {
		state.Tabs = append(state.Tabs, Tab{ID: tab.ID, Title: *tab.Title, URL: *tab.URL, Active: tab.Active}) // checkInventory has passed it
	}
	for _, change := range c[i].StateChanges {
		if change.Type == "tab_opened" {
			state.Opened = append(state.Opened, change.TabID)
		}
	}
	return state
}

// checkState applies the rules for browser_state blocks to a call's result.
// That an error holds only text has been checked before.
func checkState(call, result block) error {
	states := slices.DeleteFunc(slices.Clone(result.Content), func(b block) bool { return !b.isState() })
	member := call.toolset() == "browser"
	switch {
	case len(states) > 0 && !member:
		return errors.New("browser_state is permitted only on the result of a browser toolset member")
	case len(states) > 1:
		return errors.New("at most one browser_state is permitted in a tool_result")
	case member && slices.Contains(tabMembers, call.Name) && !result.IsError && (len(states) != 1 || len(result.Content) != 1):
		return fmt.Errorf("a successful %s result must be exactly one browser_state block", call.Name)
	case len(states) == 0:
		return nil
	}
	if err := checkInventory(states[0]); err != nil {
		return fmt.Errorf("browser_state: %w", err)
	}
	state := result.Content.state()
	opensActive := func(t Tab) bool { return t.Active && slices.Equal(state.Opened, []string{t.ID}) }
	if call.Name == "new_tab" && !slices.ContainsFunc(state.Tabs, opensActive) {
		return errors.New("a new_tab result needs exactly one tab_opened, for the active tab")
	}
	return nil
}

func checkInventory(state block) error {
	listed, active := map[string]bool{}, 0
	for _, tab := range state.Tabs {
		if tab.ID == "" || tab.Title == nil || tab.URL == nil {
			return errors.New("each tab needs a tab_id, a title and a url")
		}
		if listed[tab.ID] {
			return fmt.Errorf("the tab_id %q must be unique", tab.ID)
		}
		listed[tab.ID] = true
		if tab.Active {
			active++
		}
	}
	switch {
	case state.Tabs == nil:
		return errors.New("tabs: Field required")
	case len(state.Tabs) > 0 && active != 1:
		return fmt.Errorf("exactly one tab must be active; found %d", active)
	case state.StateChanges != nil && len(state.StateChanges) == 0:
		return errors.New("state_changes must be left out when it is empty")
	}
	for _, change := range state.StateChanges {
		if change.Type == "tab_opened" && !listed[change.TabID] {
			return fmt.Errorf("tab_opened names %q, which is not in tabs", change.TabID)
		}
	}
	return nil
}
