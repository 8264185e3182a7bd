// Package terminal runs a task with no window: it reports each step on one
// stream and, under --confirm terminal, asks its questions there.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"chaperone/agent"
	"chaperone/internal/app"
	"chaperone/internal/plain"
)

// Run runs one task in a session, and returns the answer.
func Run(ctx context.Context, session *app.Session, task string, in *os.File, out io.Writer) (string, error) {
	f := &front{session: session, out: out, input: newInput(in)}
	if session.Options.Demo {
		f.say("This demo is scripted: it uses no AI model, no key and no network.")
	}
	run, err := session.Start(ctx, task, f)
	if err != nil {
		return "", err
	}
	outcome, err := run.Wait()
	f.asking.Wait()
	if _, missing := os.Stat(run.RecordDir()); missing == nil {
		f.say("The record is in ", run.RecordDir())
	}
	return outcome.Answer, errors.Join(err, run.Close())
}

// front implements app.Front.
type front struct {
	session *app.Session
	input   *input

	outMu sync.Mutex
	out   io.Writer

	// These belong to the observer's goroutine.
	open     string
	withdraw context.CancelFunc
	paused   bool
	said     string
	asking   sync.WaitGroup
}

// say prints its parts as one line of plain text. Further lines within them are
// indented, so that none can pass for a question of ours.
func (f *front) say(parts ...string) {
	f.write(strings.ReplaceAll(plain.Text(strings.Join(parts, "")), "\n", "\n    | ") + "\n")
}

func (f *front) write(text string) {
	f.outMu.Lock()
	defer f.outMu.Unlock()
	fmt.Fprint(f.out, text)
}

func (f *front) Observe(run *app.Run, e agent.Event) {
	if e.Entry != nil {
		f.report(*e.Entry)
	}
	if f.paused != e.Status.Paused {
		if f.paused = e.Status.Paused; f.paused {
			f.say("Paused. ", app.KeyName(f.session.Settings.Keys.TakeOver), " resumes.")
		} else if !e.Status.Ended {
			f.say("Resumed.")
		}
	}
	request := e.Status.Pending
	if f.open != "" && (request == nil || request.ID != f.open) {
		f.withdraw()
		f.asking.Wait()
		f.open = ""
	}
	if request != nil && f.open == "" {
		ctx, cancel := context.WithCancel(context.Background())
		f.open, f.withdraw = request.ID, cancel
		f.asking.Go(func() { f.ask(ctx, run, *request) })
	}
}

func (f *front) report(e agent.Entry) {
	switch e.Kind {
	case agent.EntryReply:
		f.said = e.Text // if no call follows, it is the answer, which goes to stdout
	case agent.EntryCall:
		if f.said != "" {
			f.say("Agent: ", f.said)
			f.said = ""
		}
	case agent.EntryResult:
		f.say("Step ", fmt.Sprint(e.Step), ": ", e.Result.AuditLine())
	}
}

func (f *front) Key(choice agent.Choice) { f.input.key(choice) }
