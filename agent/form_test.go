package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// form is a desk with fields. It foresees, restores and lends.
type form struct {
	desk
	// moved holds the fields that are no longer where they were foreseen.
	moved map[string]bool
	// menuClosed makes Restore announce.
	menuClosed bool
	// typed is what reached the fields, as "field=text".
	typed []string
}

type fillArgs struct {
	Field string `json:"field"`
	Text  string `json:"text"`
}

func fill(field, text string) tool.Call {
	args, _ := json.Marshal(fillArgs{field, text})
	return tool.Call{Name: "fill", ID: field, Args: args}
}

func (f *form) Specs() []tool.Spec {
	return append(f.desk.Specs(), tool.Spec{Name: "fill", Surface: tool.Browser, Params: []tool.Param{
		{Name: "field", Kind: tool.String, Required: true}, {Name: "text", Kind: tool.String},
	}})
}

func (f *form) Inspect(ctx context.Context, call tool.Call) (tool.Target, error) {
	if call.Name != "fill" {
		return f.desk.Inspect(ctx, call)
	}
	f.note("INSPECT")
	return f.measure(call)
}

func (*form) measure(call tool.Call) (tool.Target, error) {
	var args fillArgs
	if err := json.Unmarshal(call.Args, &args); err != nil {
		return tool.Target{}, err
	}
	if args.Field == "missing" {
		return tool.Target{}, errors.New("there is no such field")
	}
	area := image.Rect(0, 0, 8, 8)
	frame, err := tool.NewFrame(image.NewRGBA(area), area)
	return tool.Target{Action: "Fill " + args.Field, Gesture: tool.Type, Name: args.Field, Text: args.Text, Frame: frame}, err
}

func (f *form) Forecast(_ context.Context, _ tool.Target, calls []tool.Call) (all []tool.Forecast) {
	for _, call := range calls {
		target, err := f.measure(call)
		if call.Name != "fill" || err != nil {
			break
		}
		all = append(all, tool.Forecast{Target: target, Holds: func(now tool.Target) bool { return !f.moved[now.Name] }})
	}
	return all
}

func (f *form) Restore(_ context.Context, _ tool.Target, announce func(string) error) error {
	if !f.menuClosed {
		return nil
	}
	if err := announce("Open the menu again"); err != nil {
		return err
	}
	f.note("REOPEN")
	return nil
}

func (f *form) Act(ctx context.Context, call tool.Call, target tool.Target, reveal tool.Reveal) (tool.Result, error) {
	result, err := f.desk.Act(ctx, call, target, reveal)
	if call.Name != "fill" {
		return result, err
	}
	text, err := reveal(target.Text)
	if err != nil {
		return tool.Result{}, err
	}
	f.typed = append(f.typed, target.Name+"="+text)
	return tool.Result{Text: "The field shows " + text + ".", Tabs: []tool.Tab{{Title: text}}}, nil
}

func (f *form) BeginTakeOver(context.Context) (tool.Controls, error) {
	f.note("LEND")
	return controls{f}, nil
}

type controls struct{ *form }

func (c controls) Send(_ context.Context, input tool.Input) error {
	c.note("INPUT " + input.Text)
	return nil
}

func (c controls) Close() error {
	c.note("RETURN")
	return nil
}

// byName judges a field by its name: "pay…" is risky, "no…" refused, and the rest ask.
func byName(step agent.Step) agent.Verdict {
	switch name := step.Target.Name; {
	case step.Spec.LookOnly:
		return agent.Verdict{Decision: agent.Continue}
	case strings.HasPrefix(name, "no") || step.Target.Text == "forbidden":
		return agent.Verdict{Decision: agent.Skip, Reason: "it is forbidden"}
	case strings.HasPrefix(name, "pay") || step.Target.Text == "risky":
		return agent.Verdict{Decision: agent.Pause, Concern: agent.Risky}
	}
	return agent.Verdict{Decision: agent.Pause}
}

func (f *form) start(t *testing.T, cfg agent.Config) *agent.Run {
	t.Helper()
	cfg.Together, cfg.AskUser = true, true
	cfg.Hooks = append(cfg.Hooks, agent.Hook{
		Name: "by name", Forecast: byName,
		BeforeToolCall: func(_ context.Context, step agent.Step) (agent.Verdict, error) { return byName(step), nil },
	})
	return f.startWith(t, f, cfg)
}

// card waits for a request about exactly these fields.
func card(t *testing.T, run *agent.Run, fields ...string) agent.Request {
	t.Helper()
	request := pending(t, run, agent.AskCalls)
	var shown []string
	for _, step := range request.Steps {
		shown = append(shown, step.Target.Name)
	}
	want(t, "the card's steps", shown, fields)
	return request
}

func want[T string | bool | int | []string](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if fmt.Sprintf("%#v", got) != fmt.Sprintf("%#v", wanted) {
		t.Fatalf("%s: %#v, want %#v", what, got, wanted)
	}
}

func wantIn(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q lacks %q", text, part)
	}
}
