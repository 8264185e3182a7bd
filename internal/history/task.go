package history

import (
	"cmp"
	"encoding/json"
	"fmt"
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
	} else if url := step.Args["url"]; url != nil {
		step.Do = "Open " + url[0]
	} else {
		step.Do = "Let you take over"
	}
	return step
}

// withKeys has a step follow the values that were typed before it, such as the name of a new folder.
func withKeys(step config.TaskStep, values []config.TaskValue) config.TaskStep {
	const shortest = 3
	step = step.Changed(func(text string) string { return strings.ReplaceAll(text, "${", "$${") })
	var pairs []string
	for _, v := range values {
		if len(v.Text) >= shortest {
			pairs = append(pairs, v.Text, "${"+v.Key+"}")
		}
	}
	keyed := strings.NewReplacer(pairs...).Replace
	follow := func(role string, name, in *string) {
		isValue := slices.ContainsFunc(values, func(v config.TaskValue) bool { return v.Text == *name })
		if *in = keyed(*in); isValue && !slices.Contains([]string{"button", "menu", "menuitem", "textbox"}, role) {
			*name, step.Do = keyed(*name), strings.ReplaceAll(step.Do, *name, keyed(*name))
		}
	}
	for _, l := range []*tool.Locator{step.Find, step.FindStart} {
		if l != nil {
			follow(l.Role, &l.Name, &l.In)
		}
	}
	if e := step.Expect; e != nil {
		follow(e.Role, &e.Name, &e.In)
	}
	return step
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
