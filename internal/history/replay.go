package history

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"chaperone/agent"
	"chaperone/agent/model"
	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/internal/plain"
)

// A Replay is a model that plays a Script, and ends the run at the first step
// that is not done: all that follows was written for the page that it left.
type Replay struct {
	// Failed is the number of the step that was not done, or 0. Read it once the run has ended.
	Failed int

	script Script
	of     string
	// moved turns the record's addresses into today's.
	moved *strings.Replacer
	calls map[string]ScriptCall
}

// NewReplay takes a name for the run, and pairs of a site and where it has moved to.
func NewReplay(script Script, of string, moved ...string) *Replay {
	r := &Replay{script: script, of: of, moved: strings.NewReplacer(moved...), calls: map[string]ScriptCall{}}
	for i, turn := range script.Turns {
		for j, scripted := range turn.Calls {
			r.calls[callID(i, j)] = scripted
		}
	}
	return r
}

func callID(turn, call int) string { return fmt.Sprintf("replay_%d_%d", turn+1, call+1) }

// Length counts its calls.
func (r *Replay) Length() int { return len(r.calls) }

// MustAsk reports whether a step is part of a repair, which only the user can approve.
func (r *Replay) MustAsk(step agent.Step) bool { return r.calls[step.Call.ID].mustAsk }

// Info implements model.Model.
func (r *Replay) Info() model.Info { return model.Info{Name: "replay of " + r.of} }

// Respond implements model.Model.
func (r *Replay) Respond(_ context.Context, request model.Request) (model.Reply, error) {
	played, what, of, answer := 0, "replay", " of the record", "Every step was replayed."
	if r.script.ofTask {
		what, of, answer = "task", "", "Every step of the task was done."
	}
	for _, message := range request.Messages {
		if message.Role == model.Assistant {
			played++
		}
		for _, result := range message.Results {
			if scripted := r.calls[result.Call.ID]; result.IsError {
				where := "at its start"
				if scripted.Name == agent.AskUserTool {
					where = "where the user had taken over"
				}
				if step := scripted.Step; step != nil {
					where, r.Failed = fmt.Sprintf("at step %d%s (%s)", step.Number, of, step.Action()), step.Number
				}
				why := cmp.Or(result.NotSent, plain.WithoutFences(result.AuditLine()))
				if result.NoTarget != "" {
					cause, _, _ := strings.Cut(plain.WithoutFences(result.NoTarget), "; read ") // That advice is for a model.
					why = card.Sentence(cause)
				}
				return model.Reply{}, fmt.Errorf("the %s stopped %s. %s", what, where, why)
			}
		}
	}
	if played >= len(r.script.Turns) {
		return model.Reply{Stop: model.Done, Message: model.Message{Text: answer}}, nil
	}
	turn := r.script.Turns[played]
	reply := model.Reply{Stop: model.ToolUse, Message: model.Message{Text: turn.Say}}
	for i, scripted := range turn.Calls {
		scripted.ID, scripted.Args = callID(played, i), []byte(r.moved.Replace(string(scripted.Args)))
		reply.Message.Calls = append(reply.Message.Calls, scripted.Call)
	}
	return reply, nil
}

// Hook refuses input for another element, context or site than the record's. A search by
// name alone would take "Delete account" where "Delete" is gone.
func (r *Replay) Hook() agent.Hook {
	judge := func(step agent.Step) agent.Verdict {
		recorded, now := r.calls[step.Call.ID].Step, step.Target
		if r.MustAsk(step) {
			return agent.Verdict{Decision: agent.Pause, Concern: agent.Unknown, Reason: "it repairs a step of the task"}
		}
		if recorded != nil && !step.Spec.LookOnly && !r.calls[step.Call.ID].unchecked {
			then := *recorded.Target
			then.Site, then.Destination, now.Destination = r.moved.Replace(then.Site), pageOf(r.moved.Replace(then.Destination)), pageOf(now.Destination)
			// The run itself fills the row of a sheet's cell.
			inPlace := step.Call.Find != nil && (!r.script.ofTask || recorded.contextKey() == "") ||
				recorded.onDesktop() && then.Role == "cell" && then.Name != "" || now.Context.Has(recorded.contextKey())
			if tool.Compare(then, now).Has(tool.Renamed|tool.OtherPlace|tool.OtherEffect) || !inPlace {
				return agent.Verdict{Decision: agent.Skip, Reason: "what is there no longer fits: it was " + strings.TrimSpace(recorded.Action()+" "+recorded.Place()+" "+then.Destination)}
			}
		}
		return agent.Verdict{Decision: agent.Continue, Reason: "it is as in the record"}
	}
	return agent.Hook{
		Name: "replay", Forecast: judge,
		BeforeToolCall: func(_ context.Context, step agent.Step) (agent.Verdict, error) { return judge(step), nil },
	}
}

// pageOf leaves out an address's query, which often differs from visit to visit.
func pageOf(address string) string {
	page, _, _ := strings.Cut(address, "?")
	return page
}
