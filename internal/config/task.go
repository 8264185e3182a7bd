package config

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"chaperone/agent/tool"
	"chaperone/internal/textfile"
)

const taskFormat = "1"

// A Task is a saved job. Its places are only asked for: it holds no grant.
type Task struct {
	Goal string
	// Desktop is the one that its desktop steps work on.
	Desktop     tool.Surface
	Sites, Apps []string
	Values      []TaskValue
	Steps       []TaskStep
}

// A TaskValue is a text that can differ from run to run. A step writes it as ${Key}.
type TaskValue struct{ Key, Text string }

// A TaskStep is one call of a [Task].
type TaskStep struct {
	// Do is its sentence in the plan, and only a claim.
	Do, Tool string
	// Args are strings, or lists of them: the tool knows which are numbers.
	Args            map[string][]string
	Find, FindStart *tool.Locator
	// Expect, if set, is what the call must touch.
	Expect *Expectation

	line int
}

// An Expectation is the part of a [tool.Target] that lasts from one run to the next.
type Expectation struct {
	Role, Name, In, Site, App, Program, Effect, LeadsTo, Submit string
}

func (e *Expectation) fields() []textField {
	return []textField{
		{"role", &e.Role},
		{"name", &e.Name},
		{"in", &e.In},
		{"site", &e.Site},
		{"app", &e.App},
		{"program", &e.Program},
		{"effect", &e.Effect},
		{"leads_to", &e.LeadsTo},
		{"submit", &e.Submit},
	}
}

func locatorFields(l *tool.Locator) []textField {
	return []textField{{"role", &l.Role}, {"name", &l.Name}, {"in", &l.In}}
}

type textField struct {
	key  string
	text *string
}

// InBrowser reports whether a step needs the browser.
func (t Task) InBrowser() bool {
	return slices.ContainsFunc(t.Steps, func(s TaskStep) bool { return browserTool.MatchString(s.Tool) })
}

// Changed returns a copy of the step with each of its texts changed.
func (s TaskStep) Changed(change func(string) string) TaskStep {
	fields := []textField{{"do", &s.Do}}
	for _, l := range []**tool.Locator{&s.Find, &s.FindStart} {
		if *l != nil {
			*l = new(**l)
			fields = append(fields, locatorFields(*l)...)
		}
	}
	if s.Expect != nil {
		s.Expect = new(*s.Expect)
		fields = append(fields, s.Expect.fields()...)
	}
	s.Args = maps.Clone(s.Args)
	for key, items := range s.Args {
		s.Args[key] = slices.Clone(items)
		for i := range items {
			fields = append(fields, textField{key, &s.Args[key][i]})
		}
	}
	for _, f := range fields {
		*f.text = change(*f.text)
	}
	return s
}

// Call returns the step as a call.
func (s TaskStep) Call() tool.Call {
	args := map[string]json.RawMessage{}
	for key, items := range s.Args {
		if args[key], _ = json.Marshal(items); len(items) == 1 { // strings always encode
			args[key], _ = json.Marshal(items[0])
		}
	}
	data, _ := json.Marshal(args)
	return tool.Call{Name: s.Tool, Args: data, Find: s.Find, FindStart: s.FindStart}
}

// InAddress returns a value as it goes into a part of an address.
func InAddress(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

func (t Task) filler(as func(string) string) func(string) string {
	pairs := []string{"$${", "${"}
	for _, v := range t.Values {
		pairs = append(pairs, "${"+v.Key+"}", as(v.Text))
	}
	return strings.NewReplacer(pairs...).Replace
}

// Title returns the goal with the values in the place of their keys.
func (t Task) Title() string { return t.filler(strings.Clone)(t.Goal) }

// Filled returns a step with the task's values in the place of their keys.
func (t Task) Filled(step TaskStep) TaskStep {
	filled := step.Changed(t.filler(strings.Clone))
	if address := step.Args["url"]; len(address) == 1 && !strings.HasPrefix(address[0], "${") {
		filled.Args["url"][0] = t.filler(InAddress)(address[0])
	}
	if step.Expect != nil {
		filled.Expect.LeadsTo = t.filler(InAddress)(step.Expect.LeadsTo)
	}
	return filled
}

// Check says what would keep the task from running as it should, with its values and these tools.
func (t Task) Check(tools []tool.Spec) error {
	var names []string
	for _, spec := range tools {
		names = append(names, spec.Name)
	}
	for _, step := range t.Steps {
		i := slices.Index(names, step.Tool)
		if i < 0 {
			return fmt.Errorf("line %d of the task has the tool %.40q, which is unknown or not enabled; %s", step.line, step.Tool, textfile.Suggest(step.Tool, names))
		}
		for key := range step.Args {
			if !slices.ContainsFunc(tools[i].Params, func(p tool.Param) bool { return p.Name == key }) {
				return fmt.Errorf("the step on line %d of the task has the argument %.40q, which %s does not take", step.line, key, step.Tool)
			}
		}
		finding := TaskStep{Find: step.Find, FindStart: step.FindStart, Expect: step.Expect}.lines("")
		for _, v := range t.Values {
			if strings.Contains(finding, "${"+v.Key+"}") && !strings.ContainsFunc(v.Text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
				return fmt.Errorf("the value %q needs a letter or a digit, as a step finds its element by it", v.Key)
			}
		}
	}
	return nil
}

// With returns the task with other values, each given as KEY=VALUE.
func (t Task) With(settings []string) (Task, error) {
	t.Values = slices.Clone(t.Values)
	for _, setting := range settings {
		key, text, hasText := strings.Cut(setting, "=")
		i := textfile.Match(key, t.keys())
		switch {
		case len(t.Values) == 0:
			return t, fmt.Errorf("this task has no values, so leave out %.40q", setting)
		case !hasText:
			return t, fmt.Errorf("write %.40q as KEY=VALUE, in quotes if it has a space; the keys are %s", setting, strings.Join(t.keys(), ", "))
		case i < 0:
			return t, fmt.Errorf("this task has no value %.40q; %s", key, textfile.Suggest(key, t.keys()))
		}
		t.Values[i].Text = text
	}
	return t, nil
}

func (t Task) keys() (keys []string) {
	for _, v := range t.Values {
		keys = append(keys, v.Key)
	}
	return keys
}

// String returns the task's file.
func (t Task) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# A task for Chaperone. ${Key} in a step stands for one of the values.\nformat: %s\ngoal: %q\n", taskFormat, t.Goal)
	if t.Desktop != "" {
		fmt.Fprintf(&b, "desktop: %s\n", t.Desktop)
	}
	fmt.Fprintf(&b, "sites: %s\napps: %s\nvalues:\n", quotedList(t.Sites), quotedList(t.Apps))
	for _, v := range t.Values {
		fmt.Fprintf(&b, "  %q: %q\n", v.Key, v.Text)
	}
	b.WriteString("steps:\n")
	for _, step := range t.Steps {
		b.WriteString(step.lines("  "))
	}
	return b.String()
}

var simpleNumber = regexp.MustCompile(`^[1-9]\d*$`)

func (s TaskStep) lines(indent string) string {
	text := fmt.Sprintf("%s- do: %q\n%[1]s  tool: %[3]s\n", indent, s.Do, s.Tool)
	add := func(key string, pairs []string) {
		text += indent + "  " + key + ": {" + strings.Join(pairs, ", ") + "}\n"
	}
	set := func(fields []textField) (pairs []string) {
		for _, f := range fields {
			if *f.text != "" {
				pairs = append(pairs, f.key+": "+strconv.Quote(*f.text))
			}
		}
		return pairs
	}
	if s.FindStart != nil {
		add("find_start", set(locatorFields(s.FindStart)))
	}
	if s.Find != nil {
		add("find", set(locatorFields(s.Find)))
	}
	var args []string
	for _, key := range slices.Sorted(maps.Keys(s.Args)) {
		switch items := s.Args[key]; {
		case len(items) != 1:
			args = append(args, key+": "+quotedList(items))
		case simpleNumber.MatchString(items[0]):
			args = append(args, key+": "+items[0])
		default:
			args = append(args, key+": "+strconv.Quote(items[0]))
		}
	}
	if args != nil {
		add("args", args)
	}
	if s.Expect != nil {
		add("expect", set(s.Expect.fields()))
	}
	return text
}

func quotedList(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
