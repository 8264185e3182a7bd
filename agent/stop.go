package agent

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// A StopError ends a run that was stopped, as opposed to one that failed.
type StopError struct {
	Cause Cause
	// By says who stopped it: ByUser, a hook, a standing answer, or "chaperone".
	By     string
	Reason string
}

func (e *StopError) Error() string { return "stopped: " + e.Reason }

// A Cause says what stopped a run.
type Cause string

// The causes.
const (
	Aborted   Cause = "abort" // Abort, Close or the context
	ByHook    Cause = "hook"
	NoConsent Cause = "consent"
	Silence   Cause = "timeout"
	Limit     Cause = "limit"
)

// A fatalError, as the cause of a run's context, fails the run rather than stops it.
type fatalError struct{ error }

func (e *fatalError) Unwrap() error { return e.error }

// causeOf says why a context is done, or returns nil if it is not.
func causeOf(ctx context.Context) error {
	err := context.Cause(ctx)
	if _, failed := errors.AsType[*fatalError](err); failed || err == nil {
		return err
	}
	if stop, ok := errors.AsType[*StopError](err); ok {
		return stop
	}
	reason := err.Error()
	switch {
	case errors.Is(err, context.Canceled):
		reason = "it was cancelled"
	case errors.Is(err, io.EOF): // with which the MCP library ends the calls of a client that has left
		reason = "its caller has gone"
	}
	return &StopError{Cause: Aborted, By: byAgent, Reason: reason}
}

func reasonOf(err error) string {
	if stop, ok := errors.AsType[*StopError](err); ok {
		return stop.Reason
	}
	return err.Error()
}

// catchPanic runs other people's code, and turns its panic into an error.
func catchPanic[T any](f func() (T, error)) (value T, err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	return f()
}

// catchPanicErr is catchPanic for code that returns no value.
func catchPanicErr(f func() error) error {
	_, err := catchPanic(func() (struct{}, error) { return struct{}{}, f() })
	return err
}
