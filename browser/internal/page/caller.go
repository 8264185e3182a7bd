package page

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/browser/internal/chrome"
)

// The reasons for which a tab cannot be worked.
var (
	ErrGone    = chrome.ErrGone
	ErrClosed  = errors.New("the tab has closed")
	ErrCrashed = errors.New("the tab has crashed")
	ErrDialog  = errors.New("a dialog is open")
	ErrBusy    = errors.New("the page does not respond")
	// ErrStale means that an element, or its whole document, is gone.
	ErrStale = errors.New("the element is no longer on the page")
)

// A caller is what the types of package proto are called on.
type caller struct {
	browser *Browser
	ctx     context.Context
	session proto.TargetSessionID
	// tab, if set, ends the call when it cannot answer: a page that shows a
	// dialog, has crashed or is gone would otherwise keep it waiting.
	tab *Tab
}

func (b *Browser) on(ctx context.Context, session proto.TargetSessionID) caller {
	return caller{browser: b, ctx: ctx, session: session}
}

func (t *Tab) on(ctx context.Context) caller { return t.inSession(ctx, t.sessionID()) }

// inSession also reaches a frame in another process, which has a session of its own.
func (t *Tab) inSession(ctx context.Context, session proto.TargetSessionID) caller {
	return caller{browser: t.browser, ctx: ctx, tab: t, session: session}
}

func (t *Tab) sessionID() proto.TargetSessionID {
	return locked(t.browser, func() proto.TargetSessionID { return t.session })
}

type patientKey struct{}

// Patiently returns a context whose calls never stop a script that keeps them waiting.
func Patiently(ctx context.Context) context.Context {
	return context.WithValue(ctx, patientKey{}, true)
}

func (l caller) GetContext() context.Context         { return l.ctx }
func (l caller) GetSessionID() proto.TargetSessionID { return l.session }

func (l caller) Call(ctx context.Context, session, method string, params any) ([]byte, error) {
	if l.tab != nil {
		var release func()
		ctx, release = l.supervised(ctx)
		defer release()
	}
	reply, err := l.browser.chrome.Call(ctx, session, method, params)
	if err != nil && ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return reply, err
}

// supervised returns a context that ends when the tab cannot answer.
func (l caller) supervised(ctx context.Context) (context.Context, func()) {
	ctx, release := until(ctx, locked(l.browser, func() context.Context { return l.tab.free }))
	if ctx.Value(patientKey{}) != nil {
		return ctx, release
	}
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		if l.hangs(ctx) {
			cancel(ErrBusy)
		}
	}()
	return ctx, func() {
		cancel(nil)
		release()
	}
}

// hangs waits for the context to end. It stops a script that keeps the page
// from answering, and reports true if that does not help.
func (l caller) hangs(ctx context.Context) bool {
	const attempts, again = 3, time.Second
	b, t := l.browser, l.tab
	for attempt := 0; attempt <= attempts; {
		wait := b.options.SilenceLimit
		if attempt > 0 || t.Info().Hung {
			wait = again
		}
		select {
		case <-ctx.Done():
			return false
		case <-time.After(wait):
		}
		// Between a request and its page, the browser holds every message back.
		if t.Leaving() || b.options.Holding() {
			continue
		}
		attempt++
		b.update(func() { t.info.Hung, t.notices.Interrupted = true, true })
		go l.stopScript()
	}
	return true
}

func (l caller) stopScript() {
	ctx, cancel := context.WithTimeout(l.browser.life, time.Second)
	defer cancel()
	_ = proto.RuntimeTerminateExecution{}.Call(l.browser.on(ctx, l.session)) // the caller's own wait shows whether it helped
}

// until returns a context that also ends with another, for the same cause.
func until(ctx, other context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	if other.Err() != nil {
		cancel(context.Cause(other))
	}
	stop := context.AfterFunc(other, func() { cancel(context.Cause(other)) })
	return ctx, func() {
		stop()
		cancel(nil)
	}
}

// callToUndo makes a call that undoes something, such as a key being down. It
// goes out even after a cancellation, and a page that cannot answer now gets it
// when it can.
func (t *Tab) callToUndo(session proto.TargetSessionID, call func(caller) error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		ctx, cancel := context.WithTimeout(t.life, time.Minute)
		defer cancel()
		_ = call(t.browser.on(ctx, session)) // there is nothing to undo in a page that is gone
	}()
	select {
	case <-done:
	case <-locked(t.browser, func() context.Context { return t.free }).Done():
	case <-time.After(500 * time.Millisecond):
	}
}
