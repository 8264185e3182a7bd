package terminal

import (
	"fmt"
	"path/filepath"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/app"
)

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
	case agent.AskQuestion:
		f.say("The agent asks: ", request.Text)
		return "Your answer, or stop: "
	case agent.AskTakeOver:
		f.say("The agent asks you to take over: ", request.Text)
		if surface := run.Surface(); surface == tool.Virtual || surface == tool.Browser && f.session.Settings.Browser.Headless {
			f.say("  Note: it works out of your sight. To click and type there, run it with --confirm window.")
		}
		return "Take over? [y]es, [n]o and an optional reason, [s]top: "
	}
	return f.describeCalls(run, request)
}

func (f *front) describeCalls(run *app.Run, request agent.Request) (prompt string) {
	first, several := request.Steps[0], len(request.Steps) > 1
	if request.Text != "" {
		f.say("  Your correction was undone: ", request.Text)
	}
	if grant, ok := app.GrantOffer(request); ok {
		f.say("  To stop being asked about ", grant.Scope(), ", answer allow (for this run) or always.")
	}
	if editable(request) {
		f.say("  To change the text, answer edit and the new text.")
	}
	// What was measured comes last, where no long claim can push it out of view.
	if first.Intent != "" {
		f.say("  The agent says: ", first.Intent)
	}
	if frame := first.Target.Frame; frame != nil {
		f.say("  Screenshot: ", filepath.Join(run.RecordDir(), frame.ID+".jpg"))
	}
	if !several {
		f.describeStep("", first)
		return "Approve? [y]es, [n]o and an optional reason, [s]top: "
	}
	for i, step := range request.Steps {
		f.describeStep(fmt.Sprintf("%d. ", i+1), step)
	}
	return fmt.Sprintf("Approve? [y]es to the first, [a]ll %d, [n]o and an optional reason, [s]top: ", len(request.Steps))
}

// describeStep puts a text above the step that has no number, and beneath one that has.
func (f *front) describeStep(number string, step agent.Step) {
	target := step.Target
	if number != "" {
		f.say(number, target.Action, " ", target.Place())
	}
	if target.Text != "" {
		f.say("  Text: ", target.Text)
	}
	if target.Pastes && target.Site == "" { // a browser does not tell its clipboard
		f.say("  Clipboard: ", target.Clipboard)
	}
	if target.Destination != "" {
		f.say("  Address: ", target.Destination)
	}
	if number == "" {
		f.say(target.Action, " ", target.Place())
	}
	if step.Verdict.Concern == agent.Risky || target.Effect == tool.Open {
		f.say("  Note: ", step.Verdict.Reason, ".")
	}
	for _, warning := range target.Warnings {
		f.say("  Note: ", warning)
	}
}
