package run

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/computer/screen/native"
	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/history"
	"chaperone/ui/internal/fynefix"
	"chaperone/ui/internal/kit"
)

// A controller connects one run to the window. It implements [app.Front].
type controller struct {
	*conversation
	screen *Screen
	task   string
	client string // This is the outside agent, if the run serves one.
	cancel context.CancelCauseFunc

	run    *app.Run // It is nil until its first event.
	status agent.Status
	// agreed says that the consent, if one is needed, has been given, and hasScreen that the desktop has shared it too.
	agreed, hasScreen bool
	question          *question
	ending            *ending
	view              *view
	panel             *panel
	// docked is closed once the panel has its place.
	docked     chan struct{}
	markDocked func()

	// inSettings says that the main window shows the settings, and not the run.
	inSettings bool
	// dismissed says that the user has closed a server's window.
	dismissed bool

	removeKeys func()
	// input keeps what the user sends during a take-over in order.
	input kit.Queue
	// These control the live view, from the observer's goroutine.
	mayLook    atomic.Bool
	forwarding atomic.Bool
	changed    chan struct{}
	lastSeen   string // It belongs to the goroutine that looks.
}

// An ending is how a run ended.
type ending struct {
	answer  string
	err     error
	receipt history.Receipt
	task    app.TaskEnd
}

// StartRun runs a task in the session that was adopted.
func (s *Screen) StartRun(task string) {
	s.startRun(s.Context, app.Task{Text: task}, func(*app.Run, error) {})
}

// startRun calls started in the background, once the run has started or failed to.
func (s *Screen) startRun(ctx context.Context, task app.Task, started func(*app.Run, error)) {
	t := s.conversation
	if t.ctl != nil {
		t.ctl.abandon() // A server's next run can come before the window has heard of the last one's end.
	}
	ctx, cancel := context.WithCancelCause(ctx)
	ctl := &controller{screen: s, conversation: t, task: task.Text, client: task.Client, cancel: cancel, changed: make(chan struct{}, 1), docked: make(chan struct{}), removeKeys: func() {}}
	ctl.markDocked = sync.OnceFunc(func() { close(ctl.docked) })
	t.ctl = ctl
	t.transcript.begin(task.Text, !t.begun)
	for _, note := range t.session.Notes {
		t.transcript.say("Note", note)
	}
	ctl.showIn(s.Main)

	s.Serial.Add(func() {
		defer cancel(nil)
		run, err := t.session.Start(ctx, task, ctl)
		started(run, err)
		if err != nil {
			s.Answer, s.Err = "", err
			end := ending{err: err, task: t.session.TaskEnd()}
			ctl.do(func() { ctl.end(end, t.begun) })
			return
		}
		stopWatching := ctl.watch(ctx, run)
		outcome, err := run.Wait()
		stopWatching()
		if err == nil {
			ctl.look(ctx, run)
		}
		if err := run.Close(); err != nil {
			slog.Warn("the run did not close cleanly", "error", err)
		}
		s.Answer, s.Err = run.HidePasswords(outcome.Answer), err
		begun, end := t.session.Begun(), ending{outcome.Answer, err, run.Receipt(), t.session.TaskEnd()}
		ctl.do(func() { ctl.end(end, begun) })
	})
}

// do runs f on the main goroutine, if the window still shows this run.
func (ctl *controller) do(f func()) {
	ctl.screen.Do(func() {
		if ctl.screen.current() == ctl {
			f()
		}
	})
}

func (ctl *controller) onHost() bool { return ctl.session.Options.Desktop == tool.Host }

// Observe decodes the event's pictures here, so that the window never waits for them.
func (ctl *controller) Observe(run *app.Run, e agent.Event) {
	decoded := decodeEvent(e)
	switched := ctl.forwarding.Swap(e.Status.TakesInput) != e.Status.TakesInput
	// Before a password is given, the user should see the page that wants it.
	holds := e.Status.Pending != nil && e.Status.Pending.Kind != agent.AskPassword
	ctl.mayLook.Store(e.Status.TakesInput || e.Status.Steps > 0 && !holds && !e.Status.Paused)
	if entry := e.Entry; switched || entry != nil && entry.Kind == agent.EntryResult {
		select {
		case ctl.changed <- struct{}{}:
		default:
		}
	}
	ctl.do(func() {
		first := ctl.run == nil
		if ctl.status.TakesInput && !e.Status.TakesInput {
			ctl.panel.returnFocus()
		}
		if ctl.run, ctl.status = run, e.Status; first {
			ctl.begin()
		}
		ctl.transcript.add(decoded)
		if e.Entry != nil && e.Entry.Kind == agent.EntryResult && ctl.transcript.calling == consent.PlanTool {
			ctl.listPlanned()
		}
		if e.Entry != nil && e.Entry.Asked == agent.AskConsent && e.Entry.Choice == agent.Yes {
			ctl.agree()
		}
		ctl.update()
	})
}

func (ctl *controller) begin() {
	if !ctl.run.HasGlobalKeys() {
		ctl.removeKeys = ctl.addRunKeys()
	}
	for _, grant := range ctl.run.Grants.List() {
		ctl.listGrant(grant)
	}
}

// update brings the window in line with the run's status.
func (ctl *controller) update() {
	request := ctl.status.Pending
	if ctl.question != nil && (request == nil || request.ID != ctl.question.request.ID) {
		ctl.dropQuestion()
		ctl.panel.returnFocus()
	}
	if request != nil && ctl.question == nil {
		ctl.question = ctl.newQuestion(*request)
		var open context.Context
		open, ctl.question.withdraw = context.WithCancel(ctl.screen.Context)
		ctl.remind(open)
		if request.Kind == agent.AskConsent {
			ctl.view = nil
			ctl.showConsent(ctl.question)
		}
	}
	if ctl.hasScreen && ctl.panel == nil && !ctl.status.Ended && ctl.usesPanel() {
		ctl.openPanel()
	} else if ctl.agreed && ctl.view == nil {
		ctl.showIn(ctl.screen.Main)
	}
	if ctl.question != nil {
		ctl.question.update()
	}
	if ctl.view != nil {
		ctl.view.update()
	}
}

func (ctl *controller) dropQuestion() {
	if ctl.question != nil {
		ctl.question.withdraw()
		if dismiss := ctl.question.dismissChooser; dismiss != nil {
			dismiss()
		}
		ctl.question = nil
	}
}

func (ctl *controller) end(e ending, begun bool) {
	s := ctl.screen
	ctl.removeKeys()
	ctl.dropQuestion()
	ctl.ending, ctl.begun = &e, begun
	ctl.transcript.draft = ""
	ctl.transcript.withdrawOffers(false)
	if s.CloseAtEnd {
		s.Quit()
		return
	}
	if !begun && !ctl.session.Options.Serve {
		s.fail(e.err)
		return
	}
	if !ctl.inSettings {
		ctl.showIn(s.Main) // Done any later, the main window would show its consent screen for a moment.
	}
	ctl.closePanel()
}

// abandon stops a run that the window no longer shows.
func (ctl *controller) abandon() {
	ctl.cancel(errors.New("the task was replaced"))
	ctl.dropQuestion()
	if !ctl.screen.Closed.Load() {
		ctl.removeKeys()
		ctl.closePanel()
	}
}

func (ctl *controller) stop() {
	if ctl.run != nil {
		ctl.run.Stop()
	} else {
		ctl.cancel(&agent.StopError{Cause: agent.Aborted, By: agent.ByUser, Reason: "the user stopped the run"})
	}
}

// showSettings holds a served run meanwhile, as its cards would not be seen.
func (ctl *controller) showSettings() {
	s, page := ctl.screen, ctl.screen.Page
	paused := ctl.run != nil && !ctl.status.Paused
	if ctl.inSettings {
		return
	} else if paused {
		ctl.run.Pause()
	}
	ctl.inSettings = true
	s.ShowMain()
	s.ShowSettings(func(problem string) {
		ctl.inSettings = false
		ctl.session.SettingsChanged()
		ctl.transcript.say("Problem", problem)
		if ctl.panel != nil {
			s.Page = page
			s.hideMain()
		} else {
			ctl.showIn(s.Main)
		}
		if paused {
			ctl.run.Resume()
		}
	})
}

func (ctl *controller) togglePause() {
	if ctl.run != nil {
		ctl.run.TogglePause()
	}
}

// Key implements [app.Front].
func (ctl *controller) Key(choice agent.Choice) {
	pressed := time.Now()
	ctl.do(func() {
		// The press may have waited in the queue while the card came up.
		q, window := ctl.question, fynefix.NativeID(ctl.window())
		if q == nil || !q.open() || q.settled.After(pressed) {
			return
		}
		go func() {
			if native.Visible(window) {
				ctl.do(func() { q.answerByKey(choice) })
			}
		}()
	})
}
