package ui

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
	"chaperone/internal/app"
)

// A job is one run in the window. It implements app.Front.
type job struct {
	shell  *shell
	talk   *talk
	task   string
	client string // the outside agent, if the run serves one
	cancel context.CancelCauseFunc

	run    *app.Run // nil until its first event
	status agent.Status
	// agreed says that the consent, if one is needed, has been given.
	agreed   bool
	question *question
	ending   *ending
	view     *runView
	panel    *panel
	// docked is closed once the panel has its place.
	docked     chan struct{}
	markDocked func()

	// dismissed says that the user has closed a server's window.
	dismissed bool

	removeKeys func()
	errands    errands
	// These steer the live view, from the observer's goroutine.
	mayLook  atomic.Bool
	steering atomic.Bool
	changed  chan struct{}
	lastSeen string // belongs to whoever looks
}

// An ending is how a run ended.
type ending struct {
	answer string
	err    error
}

func (s *shell) startJob(task string) {
	s.startJobIn(s.ctx, app.Task{Text: task}, func(*app.Run, error) {})
}

// startJobIn calls started in the background, once the run has started or failed to.
func (s *shell) startJobIn(ctx context.Context, task app.Task, started func(*app.Run, error)) {
	t := s.talk
	if t.job != nil {
		t.job.abandon() // a server's next run can come before the window has heard of the last one's end
	}
	ctx, cancel := context.WithCancelCause(ctx)
	j := &job{shell: s, talk: t, task: task.Text, client: task.Client, cancel: cancel, changed: make(chan struct{}, 1), docked: make(chan struct{}), removeKeys: func() {}}
	j.markDocked = sync.OnceFunc(func() { close(j.docked) })
	t.job = j
	t.story.begin(task.Text, !t.begun)
	for _, note := range t.session.Notes {
		t.story.say("Note", note)
	}
	j.showIn(s.main)

	s.later(func() {
		defer cancel(nil)
		run, err := t.session.Start(ctx, task, j)
		started(run, err)
		if err != nil {
			s.answer, s.err = "", err
			j.do(func() { j.end(ending{err: err}, t.begun) })
			return
		}
		stopWatching := j.watch(ctx, run)
		outcome, err := run.Wait()
		stopWatching()
		if err == nil {
			j.look(ctx, run)
		}
		if err := run.Close(); err != nil {
			slog.Warn("the run did not close cleanly", "error", err)
		}
		s.answer, s.err = run.HidePasswords(outcome.Answer), err
		begun := t.session.Begun()
		j.do(func() { j.end(ending{outcome.Answer, err}, begun) })
	})
}

// do runs f on the main goroutine, if the window still shows this job.
func (j *job) do(f func()) {
	j.shell.do(func() {
		if j.shell.talk == j.talk && j.talk.job == j {
			f()
		}
	})
}

func (j *job) onHost() bool { return j.talk.session.Options.Desktop == tool.Host }

// Observe decodes the event's pictures here, so that the window never waits for them.
func (j *job) Observe(run *app.Run, e agent.Event) {
	news := newsOf(e)
	turned := j.steering.Swap(e.Status.TakesInput) != e.Status.TakesInput
	// Before a password is given, the user should see the page that wants it.
	holds := e.Status.Pending != nil && e.Status.Pending.Kind != agent.AskPassword
	j.mayLook.Store(e.Status.TakesInput || e.Status.Steps > 0 && !holds && !e.Status.Paused)
	if entry := e.Entry; turned || entry != nil && entry.Kind == agent.EntryResult {
		select {
		case j.changed <- struct{}{}:
		default:
		}
	}
	j.do(func() {
		first := j.run == nil
		if j.status.TakesInput && !e.Status.TakesInput {
			j.panel.returnFocus()
		}
		if j.run, j.status = run, e.Status; first {
			j.begin()
		}
		j.talk.story.add(news)
		j.agreed = j.agreed || e.Entry != nil && e.Entry.Asked == agent.AskConsent && e.Entry.Choice == agent.Yes
		j.update()
	})
}

func (j *job) begin() {
	if !j.run.HasGlobalKeys() {
		j.removeKeys = j.addRunKeys()
	}
	for _, grant := range j.run.Grants.List() {
		j.listGrant(grant)
	}
}

// update brings the window in line with the run's status.
func (j *job) update() {
	request := j.status.Pending
	if j.question != nil && (request == nil || request.ID != j.question.request.ID) {
		j.dropQuestion()
		j.panel.returnFocus()
	}
	if request != nil && j.question == nil {
		j.question = j.newQuestion(*request)
		var open context.Context
		open, j.question.withdraw = context.WithCancel(j.shell.ctx)
		j.remind(open)
		if request.Kind == agent.AskConsent {
			j.view = nil
			j.showConsent(j.question)
		}
	}
	if j.agreed && j.panel == nil && !j.status.Ended && j.usesPanel() {
		j.openPanel()
	} else if j.agreed && j.view == nil {
		j.showIn(j.shell.main)
	}
	if j.question != nil {
		j.question.update()
	}
	if j.view != nil {
		j.view.update()
	}
}

func (j *job) dropQuestion() {
	if j.question != nil {
		j.question.withdraw()
		j.question = nil
	}
}

func (j *job) end(e ending, begun bool) {
	s := j.shell
	j.removeKeys()
	j.dropQuestion()
	j.ending, j.talk.begun = &e, begun
	j.talk.story.draft = ""
	j.talk.story.withdrawOffers(false)
	if s.closeAtEnd {
		s.quit()
		return
	}
	if !begun && !j.talk.session.Options.Serve {
		s.fail(e.err)
		return
	}
	j.showIn(s.main) // before it comes back, or it would show its consent screen for a moment
	j.closePanel()
}

// abandon stops a job that the window no longer shows.
func (j *job) abandon() {
	j.cancel(errors.New("the task was replaced"))
	j.dropQuestion()
	if !j.shell.closed.Load() {
		j.removeKeys()
		j.closePanel()
	}
}

func (j *job) stop() {
	if j.run != nil {
		j.run.Stop()
	} else {
		j.cancel(&agent.StopError{Cause: agent.Aborted, By: agent.ByUser, Reason: "the user stopped the run"})
	}
}

func (j *job) togglePause() {
	if j.run != nil {
		j.run.TogglePause()
	}
}

// Key implements app.Front.
func (j *job) Key(choice agent.Choice) {
	pressed := time.Now()
	j.do(func() {
		// The press may have waited in the queue while the card came up.
		q, window := j.question, nativeID(j.window())
		if q == nil || !q.open() || q.settled.After(pressed) {
			return
		}
		go func() {
			if native.Visible(window) {
				j.do(func() { q.answerByKey(choice) })
			}
		}()
	})
}
