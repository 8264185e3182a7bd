package terminal

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/app"
	"chaperone/internal/card"
)

// ask shows a request and reads lines until one of them answers it.
func (f *front) ask(ctx context.Context, run *app.Run, request agent.Request) {
	f.write("\n")
	secret := request.Kind == agent.AskPassword
	if secret {
		defer f.input.hideTyping()()
	}
	prompt := f.describe(run, request)
	if !f.input.settle(ctx) {
		return
	}
	for {
		f.write(prompt)
		// A consent is given in words, never by the approve key.
		line, ok := f.input.next(ctx, request.Kind != agent.AskConsent && !secret)
		if secret {
			f.write("\n")
		} else if !ok || !f.input.echoed(line) {
			f.say(line.text)
		}
		switch {
		case ctx.Err() != nil:
		case !ok && request.Kind == agent.AskRetry:
			run.Decline(request.ID, "")
		case !ok:
			run.Abort("the terminal's input ended with no answer")
		case secret && line.text == "":
			run.Decline(request.ID, "")
		case secret:
			run.Answer(agent.Answer{ID: request.ID, Choice: agent.Yes, Text: line.text})
		case !f.answer(run, request, strings.TrimSpace(line.text)):
			continue
		}
		return
	}
}

// answer reports whether the line meant anything.
func (f *front) answer(run *app.Run, request agent.Request, line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	word, rest = strings.ToLower(strings.TrimRight(word, ",.:")), strings.TrimSpace(rest)
	grant, offered := run.Grants.Offer(request)
	// A plain yes is to one step, so answers that are piped in keep their places.
	yes := agent.Answer{ID: request.ID, Choice: agent.Yes, OnlyFirst: true}
	switch stop := word == "s" || word == "stop"; {
	case request.Kind == agent.AskQuestion && line != "" && (!stop || rest != ""):
		yes.Text = line
		run.Answer(yes)
	case stop:
		run.Stop()
	case word == "n" || word == "no":
		run.Decline(request.ID, rest)
	case word == "edit" && rest != "" && editable(request):
		run.Answer(agent.Answer{ID: request.ID, Choice: agent.Revise, Edited: card.Retyped(request.Steps[0], rest)})
	case word == "file" && rest != "" && uploads(request):
		path, _ := filepath.Abs(strings.Trim(rest, `'"`)) // a terminal quotes a file that is dropped on it
		run.Answer(agent.Answer{ID: request.ID, Choice: agent.Yes, Edited: card.WithFile(request.Steps[0], path)})
	case rest != "" || uploads(request) && request.Steps[0].Target.NeedsFile:
		return false
	case word == "y" || word == "yes":
		f.askedTakeOver.Store(request.Kind == agent.AskTakeOver)
		run.Answer(yes)
	case (word == "a" || word == "all") && request.Kind == agent.AskCalls:
		run.Approve(request.ID)
	case (word == "allow" || word == "always") && offered:
		grant.Always = word == "always"
		if _, err := run.Grants.ApproveWith(run.Run, yes, grant); err != nil {
			f.say("Note: ", err.Error(), ".")
		}
	default:
		return false
	}
	return true
}

func uploads(request agent.Request) bool {
	return request.Kind == agent.AskCalls && request.Steps[0].Target.Effect == tool.Upload
}

func editable(request agent.Request) bool {
	if request.Kind != agent.AskCalls {
		return false
	}
	_, ok := card.TextOf(request.Steps[0])
	return ok
}

// awaitHandBack reads a line only if it cannot be a piped answer to a later question.
func (f *front) awaitHandBack(ctx context.Context, run *app.Run) {
	f.say("You have the controls. The agent sees nothing, and nothing is recorded.")
	if asked := f.askedTakeOver.Swap(false); f.session.Options.Confirm != app.InTerminal || !asked && !f.input.tty || !f.input.settle(ctx) {
		return
	}
	f.write("Press Enter to hand back: ")
	line, ok := f.input.next(ctx, false)
	if !f.input.echoed(line) {
		f.write("\n")
	}
	if ok {
		run.Resume()
	} else if ctx.Err() == nil {
		run.Abort("the terminal's input ended with no answer")
	}
}

// prompts give the answers that each kind of request takes.
var prompts = map[agent.Kind]string{
	agent.AskConsent:  "Allow for this run? [y]es, [n]o: ",
	agent.AskCalls:    "Approve? [y]es, [n]o and an optional reason, [s]top: ",
	agent.AskPlan:     "Approve the plan? [y]es, [n]o to be asked at each step, no and what to change, [s]top: ",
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
	if grant, ok := run.Grants.Offer(request); ok && grant.ForRequests() {
		f.say("  To stop being asked about ", grant.Scope(), " in this run, answer allow.")
	} else if ok {
		f.say("  To let it ", grant.Scope(), ", and be asked only before what looks like saving over, sending or deleting, answer allow (for this run) or always.")
	}
	if uploads(request) {
		f.say("  To choose the file yourself, answer file and its path.")
	}
	if editable(request) {
		f.say("  To change the text, answer edit and the new text.")
	}
	for _, line := range run.Lines(request) {
		f.say(line)
	}
	hidden := run.Surface() == tool.Virtual || run.Surface() == tool.Browser && f.session.Settings().Browser.Headless
	if request.Kind == agent.AskTakeOver && hidden {
		f.say("  Note: it works out of your sight. To click and type there, run it with --confirm window.")
	}
	if uploads(request) && request.Steps[0].Target.NeedsFile {
		return "Which file? file and its path, [n]o and an optional reason, [s]top: "
	} else if len(request.Steps) > 1 {
		return fmt.Sprintf("Approve? [y]es to the first, [a]ll %d, [n]o and an optional reason, [s]top: ", len(request.Steps))
	}
	return prompts[request.Kind]
}
