package agent

import (
	"context"
	"slices"

	"chaperone/agent/model"
	"chaperone/agent/tool"
)

// A Turn is a group of calls that run in order. When one is skipped, declined
// or fails, those after it do not run.
type Turn struct {
	cancel  context.CancelCauseFunc
	done    chan struct{}
	results []model.Result
	err     error
}

// Submit queues calls behind the consent and all earlier turns. Cancelling the
// context cancels the turn.
func (r *Run) Submit(ctx context.Context, calls ...tool.Call) *Turn {
	return r.submit(ctx, "", slices.Clone(calls))
}

// submit takes the text that came with the calls, as the intent of those that state none.
func (r *Run) submit(ctx context.Context, said string, calls []tool.Call) *Turn {
	t := &Turn{done: make(chan struct{})}
	ctx, t.cancel = context.WithCancelCause(ctx)
	unlink := context.AfterFunc(r.ctx, func() { t.cancel(context.Cause(r.ctx)) })

	r.mu.Lock()
	before := r.lastTurn
	r.lastTurn = t.done
	r.mu.Unlock()

	go func() {
		defer close(t.done)
		defer t.cancel(nil)
		defer unlink()
		<-before
		if t.err = r.interrupted(ctx); t.err != nil {
			// The record may not be open yet, or be closed already.
			for _, call := range calls {
				t.results = append(t.results, model.Result{Call: call, Result: notRun(call.Name, t.err)})
			}
			return
		}
		reached := true
		for _, call := range calls {
			result := r.perform(ctx, call, said, reached)
			t.results = append(t.results, model.Result{Call: call, Result: result, NotReached: !reached})
			reached = reached && !result.IsError
		}
		t.err = r.interrupted(ctx)
	}()
	return t
}

// Wait returns one result for each call. The error says why the turn was cut
// short, if it was cancelled or the run ended.
func (t *Turn) Wait() ([]model.Result, error) {
	<-t.done
	return t.results, t.err
}

// Cancel withdraws the turn's request or ends its action. The run goes on.
func (t *Turn) Cancel() {
	t.cancel(&StopError{Cause: Aborted, Reason: "the call was cancelled"})
}
