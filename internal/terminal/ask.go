package terminal

import (
	"context"
	"path/filepath"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/app"
)

// ask shows a request and reads lines until one of them answers it.
func (f *front) ask(ctx context.Context, run *app.Run, request agent.Request) {
	f.write("\n")
	prompt := f.describe(run, request)
	if !f.input.settle(ctx) {
		return
	}
	for {
		f.write(prompt)
		// A consent is given in words, never by the approve key.
		line, ok := f.input.next(ctx, request.Kind != agent.AskConsent)
		if !ok || !f.input.echoed(line) {
			f.say(line.text)
		}
		if ctx.Err() != nil {
			return
		}
		word, reason, _ := strings.Cut(strings.TrimSpace(line.text), " ")
		switch word = strings.ToLower(strings.TrimRight(word, ",.:")); {
		case !ok && request.Kind != agent.AskRetry:
			run.Abort("the terminal's input ended with no answer")
		case (word == "y" || word == "yes") && reason == "":
			run.Approve(request.ID)
		case word == "n" || word == "no" || !ok:
			run.Decline(request.ID, strings.TrimSpace(reason))
		case word == "s" || word == "stop":
			run.Stop()
		default:
			continue
		}
		return
	}
}

// describe prints a request, and returns its prompt.
func (f *front) describe(run *app.Run, request agent.Request) (prompt string) {
	switch request.Kind {
	case agent.AskConsent:
		f.say(request.Terms.Title)
		for _, clause := range request.Terms.Clauses {
			f.say("  - ", clause.Heading, ". ", clause.Detail)
		}
		return "Allow for this run? [y]es, [n]o: "
	case agent.AskLimit:
		f.say("Waiting, because ", request.Text, ".")
		return "Go on? [y]es, [n]o: "
	case agent.AskRetry:
		f.say(request.Failure.Error())
		return "Retry? [y]es, [n]o: "
	}
	for _, step := range request.Steps {
		target := step.Target
		// What was measured comes last, where no long claim can push it out of view.
		if step.Intent != "" {
			f.say("  The agent says: ", step.Intent)
		}
		if target.Frame != nil {
			f.say("  Screenshot: ", filepath.Join(run.RecordDir(), target.Frame.ID+".jpg"))
		}
		if target.Text != "" {
			f.say("  Text: ", target.Text)
		}
		if target.Destination != "" {
			f.say("  Address: ", target.Destination)
		}
		f.say(target.Action, " ", target.Place())
		if step.Verdict.Concern == agent.Risky || target.Effect == tool.Open {
			f.say("  Note: ", step.Verdict.Reason, ".")
		}
		for _, warning := range target.Warnings {
			f.say("  Note: ", warning)
		}
	}
	return "Approve? [y]es, [n]o and an optional reason, [s]top: "
}
