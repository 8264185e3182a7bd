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

// An origin is where a turn's calls came from.
type origin struct {
	// said is the intent of the calls that state none.
	said             string
	output, thinking string
	hook             string
}

// A turnState is a turn as it is played.
type turnState struct {
	origin
	// reported are the turn's calls as a Report may have them.
	reported []tool.Call
	// later are the calls after the current one.
	later []tool.Call
	// failed says that an earlier call did not succeed.
	failed bool
	// oneAtATime says that the user wants a card for each of them.
	oneAtATime bool
	// covered holds, by step number, what an earlier yes of this turn covers.
	covered map[int]forecast
}

// Submit queues calls behind the consent and all earlier turns. Cancelling the
// context cancels the turn.
//
// Given a hook's context, it takes the calls along the path at once, and returns
// when they have ended. Their hooks can make no further calls. A hook must not
// wait for a turn that it submits with any other context.
func (r *Run) Submit(ctx context.Context, calls ...tool.Call) *Turn {
	if v, ctx, leave := r.enter(ctx); v != nil {
		defer leave()
		return v.inline(ctx, slices.Clone(calls))
	}
	return r.submit(ctx, nil, origin{}, slices.Clone(calls))
}

// submit queues a turn. A take-over cancels it through untilTakeOver, which is the
// run's from when the calls were written, or nil for its present one.
func (r *Run) submit(ctx, untilTakeOver context.Context, from origin, calls []tool.Call) *Turn {
	t := &Turn{done: make(chan struct{})}
	ctx, t.cancel = context.WithCancelCause(ctx)

	over := make(chan struct{})
	r.mu.Lock()
	before := r.lastTurn
	r.lastTurn = over
	if untilTakeOver == nil {
		untilTakeOver = r.untilTakeOver
	}
	r.mu.Unlock()
	unlink := context.AfterFunc(untilTakeOver, func() { t.cancel(context.Cause(untilTakeOver)) })
	if untilTakeOver.Err() != nil {
		t.cancel(context.Cause(untilTakeOver))
	}

	go func() {
		select {
		case <-before:
		case <-ctx.Done():
		}
		t.results, t.err = r.performTurn(ctx, from, calls)
		if last := len(t.results) - 1; last >= 0 && r.cfg.Model == nil && t.err == nil {
			if added := r.takeUnread(); added != "" {
				t.results[last].Text += "\n" + added
			}
		}
		if err := r.recordSent(r.cfg.Client, model.Message{Results: t.results}); err != nil {
			for i := range t.results {
				t.results[i].Frame = nil // no frame leaves without its entry
			}
			t.err = err
		}
		unlink()
		t.cancel(nil)
		close(t.done)
		<-before // a turn that left the queue early must not let the next one overtake
		close(over)
	}()
	return t
}

func (r *Run) performTurn(ctx context.Context, from origin, calls []tool.Call) (results []model.Result, err error) {
	if err := r.interrupted(ctx); err != nil {
		// These never reach the path: the record may not be open yet, or be closed already.
		return noneRun(calls, err), err
	}
	turn := &turnState{origin: from}
	for _, call := range calls {
		turn.reported = append(turn.reported, r.passwords.Typing(call, nil))
	}
	r.setUnmeasured(calls)
	for i, call := range calls {
		turn.later = calls[i+1:]
		result := r.perform(ctx, call, turn)
		results = append(results, result)
		turn.failed = turn.failed || result.IsError
	}
	return results, r.interrupted(ctx)
}

func noneRun(calls []tool.Call, cause error) (results []model.Result) {
	for _, call := range calls {
		results = append(results, model.Result{Call: call, Result: notRun(call.Name, cause)})
	}
	return results
}

// Wait returns one result for each call. The error says why the turn was cut
// short, if it was cancelled or the run ended.
func (t *Turn) Wait() ([]model.Result, error) {
	<-t.done
	return t.results, t.err
}

// Cancel withdraws the turn's request or ends its action. The run goes on.
func (t *Turn) Cancel() {
	t.cancel(&StopError{Cause: Aborted, By: byAgent, Reason: "the call was cancelled"})
}
