package history

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/internal/config"
	"chaperone/internal/plain"
)

// A Repair is a way to go on from a task's step that no longer fits.
type Repair string

// The repairs.
const (
	Point   Repair = "point" // the user shows the element
	ByHand  Repair = "hand"  // the user does the step
	ByModel Repair = "model" // the model does all the rest
)

// A TaskPlay is the replay of a task, from one of its steps on.
type TaskPlay struct {
	*Replay
	task config.Task
	// From is the index of the step that it begins with.
	From int
	// Repaired is the step that the user pointed for, once it has been done.
	Repaired *config.TaskStep
}

// PlayTask plays the steps from an index on, after a plan of them. A repair is for the first.
func PlayTask(name string, task config.Task, from int, repair Repair) *TaskPlay {
	const mostLines = 20
	p := &TaskPlay{task: task, From: from}
	script := Script{ofTask: true}
	add := func(call ScriptCall) { script.Turns = append(script.Turns, Turn{Calls: []ScriptCall{call}}) }
	alone := func(step config.TaskStep) ScriptCall { return ScriptCall{Call: step.Call()} }

	perLine := (len(task.Steps) - from + mostLines - 1) / mostLines
	add(ScriptCall{Call: p.plan(perLine)})
	for i := from; i < len(task.Steps); i++ {
		step := task.Filled(task.Steps[i])
		if strings.HasSuffix(step.Tool, "_type") && slices.Equal(step.Args["text"], []string{""}) {
			continue // The user has left this value blank.
		} else if step.Args == nil {
			step.Args = map[string][]string{}
		}
		step.Args["intent"] = []string{fmt.Sprintf("%d: %s", (i-from)/perLine+1, sentenceOf(step))}
		call := ScriptCall{Call: step.Call(), Step: p.expected(i, step), unchecked: step.Expect == nil}
		switch surface, _, _ := strings.Cut(step.Tool, "_"); {
		case i > from:
		case repair == ByHand:
			question := "Do this step yourself, then hand back: " + sentenceOf(step)
			call.Call, call.unchecked = config.TaskStep{Tool: agent.AskUserTool, Args: map[string][]string{"question": {question}, "take_over": {"true"}}}.Call(), true
		case repair == Point:
			add(alone(config.TaskStep{Tool: surface + "_screenshot"}))
			call.unchecked, call.mustAsk = true, true
			click := call
			click.Call = clickToMove(step, surface)
			if add(click); click.Name == step.Tool {
				continue
			}
			call.Find = new(tool.Locator) // The result of the click fills it in.
		}
		add(call)
	}
	p.Replay = NewReplay(script, "the task "+name)
	return p
}

// clickToMove returns a click whose marker the user is to move: the step itself, or one on its field.
func clickToMove(step config.TaskStep, surface string) tool.Call {
	click := config.TaskStep{Tool: surface + "_left_click", Args: map[string][]string{}}
	if strings.HasSuffix(step.Tool, "_click") {
		click.Tool, click.Args = step.Tool, maps.Clone(step.Args)
	}
	click.Args["x"], click.Args["y"] = []string{"320"}, []string{"240"}
	click.Args["intent"] = []string{"Drag the marker onto the right one, then approve. The step was: " + sentenceOf(step)}
	return click.Call()
}

// standIn matches what stands for a password or a secret, which the words of a plan must not ask for.
var standIn = regexp.MustCompile(`\{\{[^{}]*\}\}`)

func wordsOf(step config.TaskStep) string {
	words := cmp.Or(step.Do, step.Tool)
	if step.Find != nil && step.Find.In != "" {
		words += " in " + plain.Clip(step.Find.In, 80)
	}
	return standIn.ReplaceAllString(words, "…")
}

func sentenceOf(step config.TaskStep) string {
	return plain.Clip(strings.Join(strings.Fields(wordsOf(step)), " "), 200)
}

func (p *TaskPlay) plan(perLine int) tool.Call {
	var lines []string
	for steps := range slices.Chunk(p.task.Steps[p.From:], perLine) {
		var line []string
		for _, step := range steps {
			line = append(line, sentenceOf(p.task.Filled(step)))
		}
		lines = append(lines, strings.Join(line, "; "))
	}
	args, _ := json.Marshal(struct { // strings always encode
		Goal  string   `json:"goal"`
		Steps []string `json:"steps"`
		Sites []string `json:"sites,omitempty"`
		Apps  []string `json:"apps,omitempty"`
	}{plain.Clip(standIn.ReplaceAllString(p.task.Title(), "…"), 290), lines, p.task.Sites, p.task.Apps})
	return tool.Call{Name: consent.PlanTool, Args: args}
}

// expected returns a task's step as a record would have it.
func (p *TaskPlay) expected(index int, step config.TaskStep) *Step {
	e := cmp.Or(step.Expect, new(config.Expectation))
	recorded := &Step{Number: index + 1, Target: &tool.Target{
		Action: sentenceOf(step), Role: e.Role, Name: e.Name, Site: e.Site, App: e.App, Program: e.Program,
		Effect: tool.Effect(e.Effect), Destination: e.LeadsTo, Submit: e.Submit, Context: tool.Context{Kind: tool.InDialog, Title: e.In},
	}}
	if strings.HasPrefix(step.Tool, "computer_") {
		recorded.Surface = p.task.Desktop
	}
	return recorded
}

// Hook is the replay's, and learns what the user points at.
func (p *TaskPlay) Hook() agent.Hook {
	hook := p.Replay.Hook()
	hook.ToolCallResult = func(_ context.Context, step agent.Step, result tool.Result) error {
		old, t := p.task.Steps[p.From], step.Target
		find := tool.Locator{Role: t.Role, Name: strings.TrimSuffix(t.Name, "…"), In: t.Context.Key(step.Verdict.Risk() != "")}
		switch {
		case !p.MustAsk(step) || result.IsError || t.Name == "" && t.Role != "textbox":
		case step.Call.Name != old.Tool:
			for _, next := range p.calls {
				if next.mustAsk && next.Find != nil {
					*next.Find = find
				}
			}
		default:
			done := &Step{Target: &t}
			repaired := withKeys(stepOf(ScriptCall{Call: tool.Call{Name: old.Tool, Find: &find}, Step: done}), p.task.Values)
			if repaired.Args = old.Args; strings.Contains(old.Do, "${") {
				repaired.Do = old.Do
			}
			p.Repaired = &repaired
		}
		return nil
	}
	return hook
}

// Rest words the steps from an index on as a task for a model.
func Rest(task config.Task, from int) string {
	text := task.Title() + "\n\nPart of this is done. Look first, as things have changed, and then do the rest:"
	for _, step := range task.Steps[from:] {
		text += "\n- " + wordsOf(task.Filled(step))
	}
	return text
}
