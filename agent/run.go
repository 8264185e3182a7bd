package agent

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"chaperone/agent/internal/password"
	"chaperone/agent/tool"
)

// A Run is the handle on a live run. Its methods may be called from any
// goroutine, and all but Wait, Close, ForwardInput, Picture, HTML and a hook's Submit
// return at once.
type Run struct {
	cfg    Config
	tools  map[string]declaredTool
	specs  []tool.Spec
	ctx    context.Context
	cancel context.CancelCauseFunc
	events *eventQueue

	requestSlot chan struct{} // held while a request is open, so there is only one
	writeSlot   chan struct{} // held while a page's request is judged, and once the run has ended
	recordMu    sync.Mutex

	mu       sync.Mutex // never held during a hook, a wait or a write
	status   Status
	pending  *pending
	timeout  time.Duration
	resumed  chan struct{} // closed by Resume; nil unless paused
	lastTurn <-chan struct{}
	used     []declaredTool // one tool of each surface that was worked, the latest last
	// untilTakeOver is done when the user next takes over, or the run ends.
	untilTakeOver       context.Context
	cancelUntilTakeOver context.CancelCauseFunc
	takeOver            *takeOver
	// added and handedBack wait for the model, which hears no more once finishing.
	added      []string
	handedBack bool
	finishing  bool
	// guide tells the model of secrets that have changed.
	guide string
	// tasks are the current one and those that are queued.
	tasks   []string
	history []Report
	// unmeasured are the calls of the latest turn whose targets are not known.
	unmeasured []tool.Call
	address    string // of the browser's page, as last seen

	// secrets are the current ones, then all that must still be scrubbed.
	secrets   atomic.Pointer[[]Secrets]
	secretsMu sync.Mutex // held while they change

	passwords *password.Hider
	// rewritten counts those that the record has been cleared of. It needs recordMu.
	rewritten int
	// given are the user's answers for a script's stand-ins. Only the path uses them.
	given map[string]string

	essentials   essentials
	loopDetector loopDetector

	done    chan struct{}
	outcome Outcome
	err     error

	closeOnce sync.Once
	closeErr  error
}

// update changes the run's state and tells the observer.
func (r *Run) update(change func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change()
	r.publish(Event{})
}

// Status returns where the run stands.
func (r *Run) Status() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.status
}

// Over reports whether the run has ended or is ending, and so takes no more calls.
func (r *Run) Over() bool { return r.ctx.Err() != nil }

// Pause holds the run before its next look, action or request to the model.
// An action under way finishes. The timeout does not run while paused.
func (r *Run) Pause() { r.update(r.pause) }

// Resume ends a pause, or hands back after TakeOver. A request that waits gets
// its full time again.
func (r *Run) Resume() {
	r.update(func() {
		if r.takeOver != nil {
			r.takeOver.end() // it resumes once the user's input has ended
		} else {
			r.resume()
		}
	})
}

// pause needs r.mu, and so does resume.
func (r *Run) pause() {
	if r.resumed == nil && r.ctx.Err() == nil {
		r.resumed, r.status.Paused = make(chan struct{}), true
		r.restartCountdown()
	}
}

func (r *Run) resume() {
	if r.resumed != nil {
		close(r.resumed)
		r.resumed, r.status.Paused = nil, false
		r.restartCountdown()
	}
}

// interrupted says why work under ctx must end, if it must. It looks at the
// run too, since a turn's context learns of an abort a moment later.
func (r *Run) interrupted(ctx context.Context) error {
	return cmp.Or(causeOf(r.ctx), causeOf(ctx))
}

// proceed waits out a pause, and says why not if the work must not go on.
func (r *Run) proceed(ctx context.Context) error {
	for {
		if err := r.interrupted(ctx); err != nil {
			return err
		}
		r.mu.Lock()
		resumed := r.resumed
		r.mu.Unlock()
		if resumed == nil {
			return nil
		}
		select {
		case <-resumed:
		case <-ctx.Done():
		}
	}
}

// Abort stops the run at once, in mid-action too, as the user. Wait then returns
// a *StopError with the reason, unless the run had already ended.
func (r *Run) Abort(reason string) {
	r.cancel(&StopError{Cause: Aborted, By: ByUser, Reason: cmp.Or(reason, "the run was aborted")})
}

// Wait blocks until the run has ended and its events have been observed. The
// error is nil if it finished, a *StopError if it was stopped, and anything
// else if it failed. A hook must not call it.
func (r *Run) Wait() (Outcome, error) {
	<-r.done
	return r.outcome, r.err
}

// Close aborts the run if it is live, waits for it, and closes its tools. A
// hook must not call it.
func (r *Run) Close() error {
	r.closeOnce.Do(func() {
		r.cancel(&StopError{Cause: Aborted, By: byAgent, Reason: "the run was closed"})
		<-r.done
		for _, set := range r.cfg.Tools {
			r.closeErr = errors.Join(r.closeErr, set.Close())
		}
	})
	return r.closeErr
}
