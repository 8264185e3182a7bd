package agent

import (
	"context"
	"errors"
	"slices"
	"sync"

	"chaperone/agent/tool"
)

// errTakenOver ends the turns that were written for the surface as it was.
var errTakenOver = &StopError{Cause: Aborted, By: ByUser, Reason: "the user took over; look again once they have handed back"}

const handedBack = "The user took over for a while, and has handed back. Look again before you act."

// A takeOver lasts from [Run.TakeOver] until the run goes on.
type takeOver struct {
	ctx  context.Context
	end  context.CancelFunc
	done chan struct{}

	mu       sync.Mutex // held during input
	controls tool.Controls
}

// TakeOver pauses the run so that the user can work its surface, until Resume.
// Unlike Pause it ends the action under way, and drops the calls that wait.
// Once Status.TakenOver is set, nothing is captured and no time runs.
func (r *Run) TakeOver() {
	r.update(func() {
		if r.takeOver != nil || r.finishing || r.ctx.Err() != nil {
			return
		}
		r.pause()
		r.cancelUntilTakeOver(errTakenOver)
		r.untilTakeOver, r.cancelUntilTakeOver = context.WithCancelCause(r.ctx)
		ctx, end := context.WithCancel(r.ctx)
		r.takeOver = &takeOver{ctx: ctx, end: end, done: make(chan struct{})}
		used := slices.Clone(r.used)
		if len(used) == 0 && len(r.specs) > 0 {
			used = []declaredTool{r.tools[r.specs[0].Name]}
		}
		go r.runTakeOver(r.takeOver, r.lastTurn, used)
	})
}

// noteSurface notes the surface that is about to be inspected.
func (r *Run) noteSurface(next declaredTool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if surface := next.spec.Surface; surface != "" && r.takeOver == nil {
		r.used = append(slices.DeleteFunc(r.used, func(d declaredTool) bool { return d.spec.Surface == surface }), next)
		r.status.Surface = surface
	}
}

// runTakeOver has every surface that was used stop watching, as the user may go to any
// that they can reach. Their input through ForwardInput goes to the last.
func (r *Run) runTakeOver(h *takeOver, lastTurn <-chan struct{}, used []declaredTool) {
	defer close(h.done)
	<-lastTurn
	if r.ctx.Err() == nil && r.record(Entry{Kind: EntryTakeOver, By: ByUser}) == nil {
		var controls tool.Controls
		var begun []tool.Controls
		for _, d := range used {
			controls = nil // without controls the user still has the surface, where they can reach it
			if handler, ok := d.set.(tool.TakeOverHandler); ok {
				controls, _ = catchPanic(func() (tool.Controls, error) { return handler.BeginTakeOver(h.ctx) })
			}
			if controls != nil {
				begun = append(begun, controls)
			}
		}
		h.set(controls)
		r.update(func() { r.status.TakenOver, r.status.TakesInput = true, controls != nil })
		<-h.ctx.Done()
		h.set(nil)
		for _, controls := range begun {
			r.endIfLost(catchPanicErr(controls.Close))
		}
		_ = r.record(Entry{Kind: EntryHandBack, By: ByUser}) // a failure stops the run
	}
	r.update(func() {
		r.takeOver, r.handedBack, r.status.TakenOver, r.status.TakesInput = nil, true, false, false
		r.resume()
	})
}

func (h *takeOver) set(controls tool.Controls) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.controls = controls
}

// ForwardInput sends the user's own input to the surface while Status.TakesInput is
// set, and waits until it has been sent. It is neither judged nor recorded.
func (r *Run) ForwardInput(ctx context.Context, input tool.Input) error {
	r.mu.Lock()
	h := r.takeOver
	r.mu.Unlock()
	if h != nil {
		h.mu.Lock()
		defer h.mu.Unlock()
	}
	if h == nil || h.controls == nil {
		return errors.New("the agent has the controls; take over first")
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(h.ctx, cancel)()
	return h.controls.Send(ctx, input)
}
