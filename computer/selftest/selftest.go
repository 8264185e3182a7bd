// Package selftest tries the screen driver on the user's own computer. It opens
// a test window, and judges by what that window receives and by its pixels. No
// other window is sent input, and no picture is kept.
package selftest

import (
	"context"
	"errors"
	"os/exec"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

// A Test is what the checks work with. The caller gets the user's consent first.
type Test struct {
	Driver screen.Driver
	// Window is the program that shows the test window, not yet started.
	Window *exec.Cmd
	// Cover shows a window of this process, in CoverColour, over the middle of the
	// screen, and returns once it is drawn.
	Cover func(context.Context) (remove func(), err error)
	// OpenPage shows PageHTML in a browser's window.
	OpenPage func(context.Context) (closePage func(), err error)

	// StopKey is the key's name, and WatchStop calls pressed for each press of it until stop is called.
	StopKey   tool.Chord
	StopName  string
	WatchStop func(pressed func()) (stop func(), err error)
	// Ask is told what the test window asks the user to do, and Patience is how long they have.
	Ask      func(request string)
	Patience time.Duration
}

// ErrStopped reports that the user ended the self-test.
var ErrStopped = errors.New("the self-test was stopped")

// answerLimit is how long a window may take to appear, to draw or to report input.
const answerLimit = 10 * time.Second

// A trial is one run of a Test.
type trial struct {
	Test
	window *window
	// target is the test window as it was last seen.
	target sighting
	stop   stopKey
}

// Run makes the checks of the screen in turn. It fails only if it is cut short,
// and then returns the Results so far.
func (t Test) Run(ctx context.Context) (results []Result, _ error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	r := &trial{Test: t}
	defer r.stop.watch(t.WatchStop, func() { cancel(ErrStopped) })()

	var unusable error
	if r.window, unusable = openWindow(ctx, t.Window, func() { cancel(ErrStopped) }); unusable == nil {
		defer r.window.close()
	}
	for _, step := range []struct {
		check Check
		try   func(context.Context) (string, error)
	}{
		{Capture, r.taken(r.checkCapture)},
		{Aim, r.taken(r.checkAim)},
		{Typing, r.taken(r.checkTyping)},
		{OwnWindows, r.checkOwnWindow},
		{PrivateWindow, r.taken(r.checkPrivateWindow)},
		{StopKey, r.taken(r.checkStopKey)},
		{Names, r.checkNames}, // It is last, as its browser covers the test window.
	} {
		text, err := "", unusable
		if err == nil {
			text, err = step.try(ctx)
		}
		if ctx.Err() != nil {
			return results, context.Cause(ctx)
		}
		results = append(results, ResultOf(step.check, text, err))
		if step.check == Capture && err != nil && unusable == nil {
			unusable = Unchecked("the test window was not found in a picture", nil)
		}
	}
	return results, nil
}

// taken has a check run while the screen is ours, for a driver that needs that.
func (r *trial) taken(check func(context.Context) (string, error)) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		if taker, ok := r.Driver.(screen.Taker); ok {
			release, err := taker.Take(ctx)
			if err != nil {
				return "", Unchecked("the desktop did not share the screen", err)
			}
			defer release()
		}
		return check(ctx)
	}
}

// inputFailed keeps the user's own doing from counting against the driver.
func inputFailed(what string, err error) error {
	for _, hindrance := range []error{screen.ErrCovered, screen.ErrFocusMoved, screen.ErrUserBusy} {
		if errors.Is(err, hindrance) {
			return Unchecked(hindrance.Error(), nil)
		}
	}
	return Failure(what+" could not be sent", err)
}
