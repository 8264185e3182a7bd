package history

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/internal/config"
	"chaperone/internal/plain"
)

// onlyForModel are the tools whose results a task has no use for.
var onlyForModel = []string{"screenshot", "zoom", "find", "read_page", "get_page_text", "read_window", "list_windows", "cursor_position"}

// AsTask returns a finished run as a task, in which each text that it typed is a value.
func (r *Run) AsTask() (config.Task, error) {
	script, err := r.Script()
	if err != nil {
		return config.Task{}, err
	}
	task := config.Task{Goal: strings.TrimPrefix(r.Task, "Replay: "), Desktop: script.Desktop}
	for _, turn := range script.Turns {
		for _, call := range turn.Calls {
			_, name, _ := strings.Cut(call.Name, "_")
			if slices.Contains(onlyForModel, name) {
				continue
			}
			step := withKeys(stepOf(call), task.Values)
			if call.Step != nil {
				addPlace(&task, *call.Step.Target)
				if argument := map[string]string{"type": "text", "form_input": "value"}[name]; argument != "" {
					addValue(&task, &step, argument, *call.Step.Target)
				}
			}
			task.Steps = append(task.Steps, step)
		}
	}
	task.Goal = goalWithKeys(task.Goal, task.Values)
	return task, nil
}

func stepOf(call ScriptCall) config.TaskStep {
	step := config.TaskStep{Tool: call.Name, Find: call.Find, FindStart: call.FindStart, Args: map[string][]string{}}
	var args map[string]json.RawMessage
	_ = json.Unmarshal(call.Args, &args) // a call with none has none
	delete(args, "intent")
	for key, raw := range args {
		var items []json.RawMessage
		if json.Unmarshal(raw, &items) != nil {
			items = []json.RawMessage{raw}
		}
		for _, item := range items {
			text := string(item)
			_ = json.Unmarshal(item, &text) // a number stays as it is written
			step.Args[key] = append(step.Args[key], text)
		}
	}
	if s := call.Step; s != nil {
		t := s.Target
		step.Do, step.Expect = s.Action(), &config.Expectation{
			Role: t.Role, Name: t.Name, Site: t.Site, App: t.App, Program: t.Program, Effect: string(t.Effect), LeadsTo: pageOf(t.Destination), Submit: t.Submit,
		}
		if call.Find == nil {
			step.Expect.In = s.contextKey()
		}
		if t.Effect == tool.Open { // Its address says all, and is what people will edit.
			step.Expect = nil
		}
	} else {
		step.Do = "Let you take over"
	}
	return step
}

// listed are the roles of what is named by data, and not by the application.
var listed = []string{"link", "cell", "gridcell", "row", "option", "listitem", "list item", "treeitem", "tree item", "icon", "heading", "clickable"}

var (
	addressPart = regexp.MustCompile(`[^/?&=#]+`)
	// A short word or number is too often equal to another by chance.
	common = regexp.MustCompile(`^(.{0,2}|\d{3})$`)
)

// withKeys has a step follow the values that were typed before it, such as the name of a new folder. Only
// a whole name, a whole cell of a row or a whole part of an address does.
func withKeys(step config.TaskStep, values []config.TaskValue) config.TaskStep {
	step = step.Changed(func(text string) string { return strings.ReplaceAll(text, "${", "$${") })
	keyed := func(text string) string {
		for _, v := range slices.Backward(values) {
			if v.Text == text && !common.MatchString(text) {
				return "${" + v.Key + "}"
			}
		}
		return text
	}
	follow := func(role string, name, in *string) {
		parts := strings.Split(*in, tool.WordSeparator)
		for i, part := range parts {
			parts[i] = keyed(part)
		}
		if *in = strings.Join(parts, tool.WordSeparator); slices.Contains(listed, role) || role == "" {
			*name, step.Do = keyed(*name), strings.ReplaceAll(step.Do, "'"+*name+"'", "'"+keyed(*name)+"'")
		}
	}
	inAddress := func(address string) string {
		site := len("https://" + tool.SiteOf(address))
		return address[:min(site, len(address))] + addressPart.ReplaceAllStringFunc(address[min(site, len(address)):], func(part string) string {
			if text, _ := url.PathUnescape(part); keyed(text) != text && config.InAddress(text) == part {
				return keyed(text)
			}
			return part
		})
	}
	for _, l := range []*tool.Locator{step.Find, step.FindStart} {
		if l != nil {
			follow(l.Role, &l.Name, &l.In)
		}
	}
	if e := step.Expect; e != nil {
		follow(e.Role, &e.Name, &e.In)
		e.LeadsTo = inAddress(e.LeadsTo)
	}
	if address := step.Args["url"]; len(address) == 1 {
		address[0] = inAddress(address[0])
		step.Do = "Open " + address[0]
	}
	return step
}

// goalWithKeys has the goal follow the values that it names.
func goalWithKeys(goal string, values []config.TaskValue) string {
	goal = strings.ReplaceAll(goal, "${", "$${")
	for _, v := range values {
		if !common.MatchString(v.Text) {
			word := regexp.MustCompile(`(^|[\s'"“‘(])` + regexp.QuoteMeta(v.Text) + `($|[\s'"”’).,;:!?])`)
			goal = word.ReplaceAllString(goal, "${1}$${"+v.Key+"}${2}")
		}
	}
	return goal
}

func addPlace(task *config.Task, t tool.Target) {
	list, place := &task.Sites, t.Site
	switch {
	case t.Effect == tool.Open:
		place = tool.SiteOf(t.Destination)
	case t.Insecure:
		place = "http://" + t.Site
	case t.Site == "":
		list, place = &task.Apps, t.App
	}
	if place != "" && !slices.Contains(*list, place) {
		*list = append(*list, place)
	}
}

// addValue makes a value of the text that a step enters. A password or a secret is none, nor is a last Enter.
func addValue(task *config.Task, step *config.TaskStep, argument string, field tool.Target) {
	whole := strings.Join(step.Args[argument], "")
	text := strings.TrimRight(whole, "\n\t")
	if len(step.Args[argument]) != 1 || text == "" || field.Password || strings.Contains(text, "{{") {
		return
	}
	words := strings.FieldsFunc(field.Name, func(r rune) bool { return strings.ContainsRune(" \n={}:*$\"'“”‘’", r) })
	name := cmp.Or(strings.Join(words[:min(len(words), 5)], " "), "Text")
	key := name
	for n := 2; slices.ContainsFunc(task.Values, func(v config.TaskValue) bool { return strings.EqualFold(v.Key, key) }); n++ {
		key = fmt.Sprint(name, " ", n)
	}
	task.Values = append(task.Values, config.TaskValue{Key: key, Text: strings.ReplaceAll(text, "$${", "${")})
	step.Args[argument], step.Do = []string{"${" + key + "}" + whole[len(text):]}, "Enter '${"+key+"}'"
	if field.Name != "" {
		step.Do += " in '" + strings.ReplaceAll(plain.Clip(field.Name, 60), "${", "$${") + "'"
	}
}
