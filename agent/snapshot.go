package agent

import (
	"cmp"
	"context"
	"errors"

	"chaperone/agent/tool"
)

var errNoHook = errors.New("this works only inside a step's hook, with the context that the hook was given")

// Picture returns, to a hook, a frame of where its step works. In a browser it
// is new. On a desktop, or while the run is paused, it is the step's latest. It
// is nil if there is none, or the step was cut short, as by a take-over.
//
// If the frame is to leave the program, to names who gets it, for the record.
func (r *Run) Picture(ctx context.Context, to string) (*tool.Frame, error) {
	v, ctx, leave := r.enter(ctx)
	if v == nil {
		return nil, errNoHook
	}
	defer leave()
	var fresh *tool.Frame
	if source, ok := r.tools[v.step.Call.Name].set.(tool.Snapshotter); ok && r.mayLook(ctx) {
		fresh, _ = catchPanic(func() (*tool.Frame, error) { return source.Picture(ctx), nil })
	}
	if !r.mayLook(ctx) {
		fresh = nil
	}
	frame := scrubbed(r, cmp.Or(fresh, v.shown, v.step.Target.Frame))
	if frame == nil || r.cutShort(ctx) {
		return nil, nil
	}
	if to != "" {
		if err := r.record(Entry{Kind: EntrySent, Step: v.step.Number, Frames: []*tool.Frame{frame}, To: to}); err != nil {
			return nil, err
		}
	}
	return frame, nil
}

// HTML returns, to a hook, the page that its step works in, without secrets or
// passwords. It is empty if there is no page, or the run is paused or taken over.
func (r *Run) HTML(ctx context.Context) (string, error) {
	v, ctx, leave := r.enter(ctx)
	if v == nil {
		return "", errNoHook
	}
	defer leave()
	source, ok := r.tools[v.step.Call.Name].set.(tool.Snapshotter)
	if !ok || !r.mayLook(ctx) {
		return "", nil
	}
	html, err := catchPanic(func() (string, error) { return source.HTML(ctx) })
	if !r.mayLook(ctx) {
		return "", nil
	}
	return r.scrub(html), err
}

// mayLook is asked after a look too, since the user may take over during it.
func (r *Run) mayLook(ctx context.Context) bool {
	return !r.cutShort(ctx) && !r.Status().Paused
}

// cutShort looks at the take-over too, since a turn's context learns of it a moment later.
func (r *Run) cutShort(ctx context.Context) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.takeOver != nil || r.interrupted(ctx) != nil
}
