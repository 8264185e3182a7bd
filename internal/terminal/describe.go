package terminal

import (
	"fmt"
	"io"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/internal/app"
)

// prompts give the answers that each kind of request takes.
var prompts = map[agent.Kind]string{
	agent.AskConsent:  "Allow for this run? [y]es, [n]o: ",
	agent.AskCalls:    "Approve? [y]es, [n]o and an optional reason, [s]top: ",
	agent.AskLimit:    "Go on? [y]es, [n]o: ",
	agent.AskRetry:    "Retry? [y]es, [n]o: ",
	agent.AskQuestion: "Your answer, or stop: ",
	agent.AskPassword: "The password, or nothing to skip the step: ",
	agent.AskTakeOver: "Take over? [y]es, [n]o and an optional reason, [s]top: ",
}

// Describe prints a request's card as [Run] does, and asks nothing.
func Describe(out io.Writer, session *app.Session, run *app.Run, request agent.Request) {
	(&front{session: session, out: out}).describe(run, request)
}

// describe prints a request's card, and returns its prompt.
func (f *front) describe(run *app.Run, request agent.Request) (prompt string) {
	if grant, ok := consent.GrantOffer(request); ok {
		f.say("  To stop being asked about ", grant.Scope(), ", answer allow (for this run) or always.")
	}
	if editable(request) {
		f.say("  To change the text, answer edit and the new text.")
	}
	for _, line := range run.Lines(request) {
		f.say(line)
	}
	hidden := run.Surface() == tool.Virtual || run.Surface() == tool.Browser && f.session.Settings.Browser.Headless
	if request.Kind == agent.AskTakeOver && hidden {
		f.say("  Note: it works out of your sight. To click and type there, run it with --confirm window.")
	}
	if len(request.Steps) > 1 {
		return fmt.Sprintf("Approve? [y]es to the first, [a]ll %d, [n]o and an optional reason, [s]top: ", len(request.Steps))
	}
	return prompts[request.Kind]
}
