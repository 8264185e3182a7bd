package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"chaperone/agent/tool"
)

// asker is the Set of the ask_user tool.
type asker struct{ run *Run }

func isAsker(set tool.Set) bool {
	_, is := set.(asker)
	return is
}

func (asker) Specs() []tool.Spec {
	return []tool.Spec{{
		Name: "ask_user", LookOnly: true,
		Description: "Ask the user something that only they can know or decide, or ask them to take over for a sign-in, " +
			"a CAPTCHA or payment details. Never ask them to tell you a password.",
		Params: []tool.Param{
			{Name: "question", Kind: tool.String, Required: true, Min: 1, Max: 2000, Description: "The question, or what they should do."},
			{Name: "take_over", Kind: tool.Boolean, Description: "True to have them work the screen themselves. You see nothing until they hand back."},
		},
	}}
}

func requestOf(call tool.Call) Request {
	var args struct {
		Question string `json:"question"`
		TakeOver bool   `json:"take_over"`
	}
	_ = json.Unmarshal(call.Args, &args) // they have been normalised
	if args.TakeOver {
		return Request{Kind: AskTakeOver, Text: args.Question}
	}
	return Request{Kind: AskQuestion, Text: args.Question}
}

func (asker) Inspect(context.Context, tool.Call) (tool.Target, error) {
	return tool.Target{Action: "Ask the user"}, nil
}

func (a asker) Act(ctx context.Context, call tool.Call, _ tool.Target, _ tool.Reveal) (tool.Result, error) {
	request := requestOf(call)
	answer, err := a.run.ask(ctx, request)
	if err != nil {
		return tool.Result{}, err
	}
	if err := a.run.record(answerEntry(request.Kind, answer)); err != nil {
		return tool.Result{}, err
	}
	words := strings.TrimSpace(answer.Text)
	switch {
	case answer.By != ByUser && answer.Choice != Yes:
		return tool.Result{Text: "Asked the user, but nobody is there to answer.\nGo on without them, or stop and say what you need.", IsError: true}, nil
	case answer.Choice != Yes:
		return tool.Result{Text: "Asked the user, who declined.\n" + cmp.Or(words, "Go on without them, or stop and say what you need."), IsError: true}, nil
	case request.Kind == AskTakeOver:
		a.run.TakeOver()
		return tool.Result{Text: "Asked the user to take over, and they did."}, nil
	}
	return tool.Result{Text: "Asked the user.\nThe user says: " + cmp.Or(words, "yes")}, nil
}

func (asker) Close() error { return nil }
