package agent

import (
	"context"
	"errors"
	"sync"

	"chaperone/agent/tool"
)

// A hookCall is one call of one hook's function, while the path waits for it.
type hookCall struct {
	run  *Run
	hook string
	step Step
	// shown is the frame of the step's result, once it has one.
	shown *tool.Frame
	// turn is nil once the run is ending, and for a held request.
	turn *turnState
	// path ends when the step must, whatever the hook does with its own context.
	path context.Context

	mu   sync.Mutex // held while the hook uses the tools
	over bool
}

type hookCallKey struct{}

// A hookContext also has the values of Start's context, which a Submit's lacks.
type hookContext struct {
	context.Context
	hookCall *hookCall
}

func (c hookContext) Value(key any) any {
	if key == (hookCallKey{}) {
		return c.hookCall
	}
	if value := c.Context.Value(key); value != nil {
		return value
	}
	return context.WithoutCancel(c.hookCall.run.ctx).Value(key)
}

// RunOf returns the run whose hook was given the context, or nil.
func RunOf(ctx context.Context) *Run {
	if v, ok := ctx.Value(hookCallKey{}).(*hookCall); ok {
		return v.run
	}
	return nil
}

// callHook calls a hook's function, and waits for any call that it has begun.
func (r *Run) callHook(ctx context.Context, v *hookCall, f func(context.Context) error) error {
	v.run, v.path = r, ctx
	err := catchPanicErr(func() error { return f(hookContext{ctx, v}) })
	v.mu.Lock()
	defer v.mu.Unlock()
	v.over = true
	return err
}

// enter gives a hook the tools, which the path has left idle, until leave is
// called. The hookCall is nil unless ctx is that of a hook which has yet to return.
func (r *Run) enter(ctx context.Context) (_ *hookCall, within context.Context, leave func()) {
	v, ok := ctx.Value(hookCallKey{}).(*hookCall)
	if !ok || v.run != r {
		return nil, nil, nil
	}
	v.mu.Lock()
	if v.over || v.turn == nil {
		v.mu.Unlock()
		return nil, nil, nil
	}
	within, cancel := context.WithCancelCause(v.path)
	unlink := context.AfterFunc(ctx, func() { cancel(context.Cause(ctx)) })
	if ctx.Err() != nil {
		cancel(context.Cause(ctx))
	}
	return v, within, func() {
		unlink()
		cancel(nil)
		v.mu.Unlock()
	}
}

var errTooDeep = errors.New("a hook cannot make a call while it handles a hook's call; return early when Step.Hook is set")

// inline plays a hook's calls at once: in the queue they would wait for the hook.
func (v *hookCall) inline(ctx context.Context, calls []tool.Call) *Turn {
	t := &Turn{cancel: func(error) {}, done: make(chan struct{})}
	defer close(t.done)
	if v.step.Hook != "" {
		t.results, t.err = noneRun(calls, errTooDeep), errTooDeep
		return t
	}
	// A forecast knows its step by number, and these calls take the next numbers.
	v.turn.covered, v.turn.oneAtATime = nil, true
	t.results, t.err = v.run.performTurn(ctx, origin{hook: v.hook}, calls)
	return t
}
