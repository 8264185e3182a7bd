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
	"sync/atomic"

	"golang.org/x/term"

	"chaperone/agent"
	"chaperone/browser/guard"
	"chaperone/computer/host"
	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/plain"
)

// Run runs one task in a session, and returns the answer.
func Run(ctx context.Context, session *app.Session, task string, in *os.File, out io.Writer) (string, error) {
	f := &front{session: session, out: out, input: newInput(in)}
	run, err := f.start(ctx, app.Task{Text: task})
	if err != nil {
		return "", err
	}
	return f.finish(run)
}

// Serve reports the runs that a server starts, and returns when the server
// does. It asks nothing itself.
func Serve(ctx context.Context, session *app.Session, out io.Writer, serve func(context.Context, app.Starter) error) error {
	var last sync.WaitGroup
	defer last.Wait()
	return serve(ctx, func(ctx context.Context, task app.Task) (*app.Run, error) {
		last.Wait()
		f := &front{session: session, out: out, input: &input{}}
		run, err := f.start(ctx, task)
		if err == nil {
			last.Go(func() {
				if _, err := f.finish(run); err != nil {
					f.say("The run has ended: ", err.Error())
				}
			})
		}
		return run, err
	})
}

func (f *front) start(ctx context.Context, task app.Task) (*app.Run, error) {
	ctx, f.cancel = context.WithCancelCause(ctx)
	if f.session.Options.Demo {
		f.say("This demo is scripted: it uses no AI model, no key and no network.")
	}
	for _, note := range f.session.Notes {
		f.say(note)
	}
	run, err := f.session.Start(ctx, task, f)
	if err != nil {
		f.cancel(nil)
	}
	return run, err
}

func (f *front) finish(run *app.Run) (string, error) {
	defer f.cancel(nil)
	outcome, err := run.Wait()
	f.asking.Wait()
	if _, missing := os.Stat(run.RecordDir()); missing == nil {
		for _, line := range run.Receipt().Lines() {
			f.say(line)
		}
		f.say("The record is in ", run.RecordDir())
	}
	return run.HidePasswords(outcome.Answer), errors.Join(err, run.Close())
}

// front implements app.Front.
type front struct {
	session *app.Session
	input   *input
	cancel  context.CancelCauseFunc

	outMu sync.Mutex
	out   io.Writer

	askedTakeOver atomic.Bool // the agent asked for the take-over, so a line may end it

	// These belong to the observer's goroutine.
	open     string
	withdraw context.CancelFunc
	paused   bool
	said     string
	asking   sync.WaitGroup
}

// say prints its parts as plain text.
func (f *front) say(parts ...string) {
	width := 0
	if file, ok := f.out.(*os.File); ok {
		width, _, _ = term.GetSize(int(file.Fd())) // zero for anything but a terminal
	}
	f.write(fold(plain.Text(strings.Join(parts, "")), width) + "\n")
}

// fold breaks text before the terminal would, and starts each further line with
// a gutter, so that no padding can make foreign text pass for a line of ours.
func fold(text string, width int) string {
	const gutter = "    | "
	var b strings.Builder
	column := 0
	for _, r := range text {
		cells := 1
		if r >= 0x1100 { // from here on a character may be wide
			cells = 2
		}
		if r == '\n' || width > 2*len(gutter) && column+cells >= width {
			b.WriteString("\n" + gutter)
			column = len(gutter)
		}
		if r != '\n' {
			b.WriteRune(r)
			column += cells
		}
	}
	return b.String()
}

// write stops the run if nobody can be told what it does.
func (f *front) write(text string) {
	f.outMu.Lock()
	defer f.outMu.Unlock()
	if _, err := io.WriteString(f.out, text); err != nil {
		f.cancel(fmt.Errorf("the output was closed: %w", err))
	}
}

func (f *front) Observe(run *app.Run, e agent.Event) {
	if e.Entry != nil {
		f.report(run, *e.Entry)
	}
	if f.paused != e.Status.Paused {
		key := host.KeyName(f.session.Settings().Keys.TakeOver)
		if f.paused = e.Status.Paused; f.paused && run.PausedByInput() {
			f.say("Paused, because you used the mouse or the keyboard. ", key, " takes over, and a second press resumes.")
		} else if f.paused {
			f.say("Paused. ", key, " resumes.")
		} else if !e.Status.Ended {
			f.say("Resumed.")
		}
	}
	id, ask := "", func(context.Context) {}
	if request := e.Status.Pending; request != nil && f.session.Options.Confirm != app.Elicit {
		id, ask = request.ID, func(ctx context.Context) { f.ask(ctx, run, *request) }
	} else if e.Status.TakenOver {
		id, ask = "take-over", func(ctx context.Context) { f.awaitHandBack(ctx, run) }
	}
	if f.open != "" && id != f.open {
		f.withdraw()
		f.asking.Wait()
		f.open = ""
	}
	if id != "" && f.open == "" {
		ctx, cancel := context.WithCancel(context.Background())
		f.open, f.withdraw = id, cancel
		f.asking.Go(func() { ask(ctx) })
	}
}

func (f *front) report(run *app.Run, e agent.Entry) {
	switch e.Kind {
	case agent.EntryReply:
		f.said = e.Text // if no call follows, it is the answer, which goes to stdout
	case agent.EntryCall:
		if f.said != "" {
			f.say("Agent: ", run.HidePasswords(f.said))
			f.said = ""
		}
	case agent.EntryVerdict:
		if e.By == consent.ByGrant {
			f.say("Granted: ", e.Text, ".")
		}
	case agent.EntryWrite:
		if e.Fate != agent.Allowed {
			f.say("Step ", fmt.Sprint(e.Step), ": ", card.Capital(string(e.Fate)), ": ", e.Target.Action, ".")
		}
	case agent.EntryNote:
		f.say("Note: ", e.Text)
	case agent.EntryRestore:
		f.say("Step ", fmt.Sprint(e.Step), ": ", e.Text)
	case agent.EntryResult:
		f.say("Step ", fmt.Sprint(e.Step), ": ", e.Result.AuditLine())
		for _, refusal := range e.Result.Refused {
			f.say("  Refused: ", refusal)
		}
	}
}

func (f *front) Key(choice agent.Choice) { f.input.key(choice) }

func (*front) ToggleFocus() {}

func (*front) Refused(guard.Exception) {}

func (*front) AwaitPlace(context.Context) {}

func (*front) Uncover(bool) {}

// Aside has no window to move.
func (*front) Aside(context.Context) (func(), error) { return nil, nil }
