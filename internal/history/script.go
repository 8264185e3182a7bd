package history

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

// A Script is a run's steps that were done, as a script file has them.
type Script struct {
	Turns []Turn `json:"turns"`
	// Browser and Desktop say where it works.
	Browser bool         `json:"-"`
	Desktop tool.Surface `json:"-"`

	ofTask bool
}

// A Turn holds the calls that came together.
type Turn struct {
	Say   string       `json:"say,omitempty"`
	Calls []ScriptCall `json:"calls,omitempty"`
}

// A ScriptCall is a call, and what it must touch.
type ScriptCall struct {
	tool.Call
	// Step is the recorded one. It is nil for a call that leads up to the next.
	Step *Step `json:"-"`

	// unchecked says that any Target will do, and mustAsk that the user has to see it.
	unchecked, mustAsk bool
}

// Script returns a finished run as calls that find their elements by
// role, name and context, or says why it cannot be one.
func (r *Run) Script() (Script, error) {
	if r.Outcome != agent.Finished && (r.Outcome != agent.Stopped || !r.served) {
		return Script{}, fmt.Errorf("only a finished run can be replayed, and this one's outcome is %q", r.Outcome)
	}
	var s Script
	apart, opened := true, false
	alone := func(say, name string, args map[string]json.RawMessage) {
		data, _ := json.Marshal(args) // each value is JSON
		s.Turns, apart = append(s.Turns, Turn{say, []ScriptCall{{Call: tool.Call{Name: name, Args: data}}}}), true
	}
	for i, step := range r.Steps {
		apart = apart || step.beginsTurn || r.served
		if step.afterTakeOver {
			alone("", agent.AskUserTool, map[string]json.RawMessage{"question": quoted("You took over here. Do the same again, then hand back."), "take_over": []byte("true")})
		}
		if step.Outcome != Done || step.onDesktop() && step.Target != nil && step.Target.Frame == nil && step.Call.Name != "computer_wait" || step.Caller != "" || step.Target == nil || slices.Contains([]string{agent.AskUserTool, consent.PlanTool}, step.Call.Name) {
			continue
		}
		call, err := step.again()
		if err == nil && call.Find != nil && step.hadNamesakes(r.Steps[:i]) {
			err = errors.New("has a target that the record does not tell from others of its name; do the task once more, and replay that run")
		}
		if err != nil {
			return Script{}, fmt.Errorf("this run cannot be replayed: step %d (%s) %w", step.Number, step.Action(), err)
		}
		// A follow-up began on the page that the run before it had left.
		if address := step.Address(); !opened && step.Target.Effect != tool.Open && strings.HasPrefix(address, "http") {
			alone("This is where the run began.", "browser_navigate", map[string]json.RawMessage{"url": quoted(address)})
		}
		if opened = opened || strings.HasPrefix(step.Address(), "http"); step.onDesktop() {
			s.Desktop = step.Surface
		}
		if apart {
			s.Turns, apart = append(s.Turns, Turn{Say: step.Said}), false
		}
		turn := &s.Turns[len(s.Turns)-1]
		turn.Calls = append(turn.Calls, ScriptCall{Call: call, Step: step})
	}
	if s.Browser = opened; !opened && s.Desktop == "" {
		return Script{}, errors.New("this run opened no page and worked on no desktop, so there is nothing to replay")
	}
	return s, nil
}

func quoted(text string) json.RawMessage {
	data, _ := json.Marshal(text) // a string always encodes
	return data
}

func (s *Step) contextKey() string { return s.Target.Context.Key(s.Risk != "") }

// hadNamesakes reports whether a step has no context, as in a record of format 1,
// though its page had listed several elements like its own.
func (s *Step) hadNamesakes(earlier []*Step) bool {
	if s.Target.Context.Address != "" || s.onDesktop() || s.Call.Find != nil || s.Target.Effect == tool.FollowLink {
		return false
	}
	line := regexp.MustCompile(regexp.QuoteMeta(s.Target.Role+" "+strconv.Quote(s.Target.Name)) + ` \[(ref_\d+)\]`)
	return slices.ContainsFunc(earlier, func(other *Step) bool {
		onPage := func(tab tool.Tab) bool { return tab.Active && tab.URL == s.Address() }
		if other.Result == nil || !slices.ContainsFunc(other.Result.Tabs, onPage) {
			return false
		}
		return len(slices.Compact(slices.Sorted(slices.Values(line.FindAllString(other.Result.Text, -1))))) > 1
	})
}

// onDesktop is false for any step in a record of format 1, which does not say which desktop it had.
func (s *Step) onDesktop() bool { return s.Surface == tool.Host || s.Surface == tool.Virtual }

// again returns the step's call with its element named, since neither a ref nor a point lasts.
func (s *Step) again() (tool.Call, error) {
	call, t := tool.Call{Name: s.Call.Name, Flag: s.Call.Flag}, s.Target
	name, inBrowser := strings.CutPrefix(call.Name, "browser_")
	args := map[string]json.RawMessage{}
	_ = json.Unmarshal(s.Call.Args, &args) // a call with none has none
	if s.onDesktop() {
		name = strings.TrimPrefix(name, "computer_")
		if delete(args, "window"); t.Effect == tool.Raise { // an id does not last
			args["window"] = quoted(t.App)
		}
	}
	switch byRef, byPoint := args["ref"] != nil, args["x"] != nil; {
	case !inBrowser && !s.onDesktop() && name != "fetch_webpage_rendered":
		return call, errors.New("is neither in the browser nor on a desktop that the record names")
	case name == "left_click_drag" && t.Name != "" && t.DropOn != "":
		call.FindStart, call.Find = &tool.Locator{Role: t.Role, Name: t.Name, In: s.contextKey()}, &tool.Locator{Name: t.DropOn}
		maps.DeleteFunc(args, func(key string, _ json.RawMessage) bool {
			return slices.Contains([]string{"ref", "x", "y"}, strings.TrimPrefix(key, "start_"))
		})
	case slices.Contains([]string{"left_click_drag", "left_mouse_down", "left_mouse_up"}, name):
		return call, errors.New("is a drag that goes by coordinates")
	case name == "read_page" || name == "read_window" || name == "scroll" && t.Name == "":
		delete(args, "ref")
	case t.Name != "" && (byRef || byPoint || t.Gesture == tool.Click), byRef && t.Role != "":
		call.Find = &tool.Locator{Role: t.Role, Name: strings.TrimSuffix(t.Name, "…"), In: s.contextKey()}
		delete(args, "ref")
		delete(args, "x")
		delete(args, "y")
	case byRef || t.Gesture == tool.Click || byPoint && s.onDesktop():
		return call, errors.New("has a target with no name to find it by")
	}
	var err error
	call.Args, err = json.Marshal(args)
	return call, err
}
