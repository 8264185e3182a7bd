package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"chaperone/agent/tool"
)

// AskUserTool is the name of the tool that [Config.AskUser] adds.
const AskUserTool = "ask_user"

// askForTool is [tool.Supervisor.Ask].
func (r *Run) askForTool(ctx context.Context, question tool.Question) (tool.Reply, error) {
	request := Request{Kind: AskQuestion, Text: r.scrub(question.Text)}
	if question.TakeOver {
		request.Kind = AskTakeOver
	} else if question.Plan != nil {
		request.Kind, request.Plan = AskPlan, scrubbed(r, question.Plan)
	}
	answer, err := r.ask(ctx, request)
	if err == nil {
		entry := answerEntry(request.Kind, answer)
		entry.Plan = asAnswered(request.Plan, answer)
		err = r.record(entry)
	}
	if err != nil {
		return tool.Reply{}, err
	}
	if question.TakeOver && answer.Choice == Yes {
		r.TakeOver()
	}
	return tool.Reply{Yes: answer.Choice == Yes, ByUser: answer.By == ByUser, Text: strings.TrimSpace(answer.Text), Unticked: answer.Unticked}, nil
}

// asAnswered returns a plan with only the places that an answer grants.
func asAnswered(plan *tool.Plan, answer Answer) *tool.Plan {
	if plan == nil {
		return nil
	}
	answered := &tool.Plan{Goal: plan.Goal, Steps: plan.Steps}
	for i, place := range plan.Places {
		if answer.Choice == Yes && !slices.Contains(answer.Unticked, i) {
			answered.Places = append(answered.Places, place)
		}
	}
	return answered
}

// askUserSet has the one tool with which a model asks the user.
type askUserSet struct{}

func (askUserSet) Specs() []tool.Spec { return []tool.Spec{AskUserSpec()} }

// AskUserSpec returns that of the tool that [Config.AskUser] adds.
func AskUserSpec() tool.Spec {
	return tool.Spec{
		Name: AskUserTool, LookOnly: true,
		Description: "Ask the user something that only they can know or decide, or ask them to take over for a sign-in, " +
			"a CAPTCHA or payment details. Never ask them to tell you a password.",
		Params: []tool.Param{
			{Name: "question", Kind: tool.String, Required: true, Min: 1, Max: 2000, Description: "The question, or what they should do."},
			{Name: "take_over", Kind: tool.Boolean, Description: "True to have them work the screen themselves. You see nothing until they hand back."},
		},
	}
}

func questionOf(call tool.Call) tool.Question {
	var args struct {
		Text     string `json:"question"`
		TakeOver bool   `json:"take_over"`
	}
	_ = json.Unmarshal(call.Args, &args) // they have been normalised
	return tool.Question{Text: args.Text, TakeOver: args.TakeOver}
}

func (askUserSet) Inspect(context.Context, tool.Call) (tool.Target, error) {
	return tool.Target{Action: "Ask the user"}, nil
}

func (askUserSet) Act(ctx context.Context, call tool.Call, _ tool.Target, _ tool.Reveal) (tool.Result, error) {
	const goWithout = "Go on without them, or stop and say what you need."
	question := questionOf(call)
	switch reply, err := tool.Ask(ctx, question); {
	case err != nil:
		return tool.Result{}, err
	case !reply.Yes && !reply.ByUser:
		return tool.Result{Text: "Asked the user, but nobody is there to answer.\n" + goWithout, IsError: true}, nil
	case !reply.Yes:
		return tool.Result{Text: "Asked the user, who declined.\n" + cmp.Or(reply.Text, goWithout), IsError: true}, nil
	case question.TakeOver:
		return tool.Result{Text: "Asked the user to take over, and they did."}, nil
	default:
		return tool.Result{Text: "Asked the user.\nThe user says: " + cmp.Or(reply.Text, "yes")}, nil
	}
}

func (askUserSet) Close() error { return nil }
