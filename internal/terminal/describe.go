package terminal

import (
	"fmt"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/app"
)

// describe prints a request, and returns its prompt.
func (f *front) describe(run *app.Run, request agent.Request) (prompt string) {
	switch request.Kind {
	case agent.AskConsent:
		f.sayCard(run, request)
		return "Allow for this run? [y]es, [n]o: "
	case agent.AskLimit:
		f.say("Waiting, because ", request.Text, ".")
		return "Go on? [y]es, [n]o: "
	case agent.AskRetry:
		f.say(request.Failure.Error())
		return "Retry? [y]es, [n]o: "
	case agent.AskQuestion:
		f.say("The agent asks: ", run.HidePasswords(request.Text))
		return "Your answer, or stop: "
	case agent.AskPassword:
		f.say(request.Text)
		return "The password, or nothing to skip the step: "
	case agent.AskTakeOver:
		f.say("The agent asks you to take over: ", run.HidePasswords(request.Text))
		if surface := run.Surface(); surface == tool.Virtual || surface == tool.Browser && f.session.Settings.Browser.Headless {
			f.say("  Note: it works out of your sight. To click and type there, run it with --confirm window.")
		}
		return "Take over? [y]es, [n]o and an optional reason, [s]top: "
	}
	return f.describeCalls(run, request)
}

func (f *front) describeCalls(run *app.Run, request agent.Request) (prompt string) {
	if request.Text != "" {
		f.say("  Your correction was undone: ", request.Text)
	}
	if grant, ok := app.GrantOffer(request); ok {
		f.say("  To stop being asked about ", grant.Scope(), ", answer allow (for this run) or always.")
	}
	if editable(request) {
		f.say("  To change the text, answer edit and the new text.")
	}
	f.sayCard(run, request)
	if len(request.Steps) == 1 {
		return "Approve? [y]es, [n]o and an optional reason, [s]top: "
	}
	return fmt.Sprintf("Approve? [y]es to the first, [a]ll %d, [n]o and an optional reason, [s]top: ", len(request.Steps))
}

func (f *front) sayCard(run *app.Run, request agent.Request) {
	for _, line := range run.Lines(request) {
		f.say(line)
	}
}
