package selftest

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"chaperone/computer/screen"
)

const (
	// hearLimit is how long a press of our own may take to be heard, before the user is asked for theirs.
	hearLimit = 2 * time.Second
	// releaseLimit is how long a button may stay down after the stop key.
	releaseLimit = 3 * time.Second
)

// A stopKey ends the self-test, but for the time of its own check.
type stopKey struct {
	// action is what a press does.
	action  atomic.Pointer[func()]
	unheard error
}

func (k *stopKey) watch(watch func(func()) (func(), error), abort func()) (stop func()) {
	k.action.Store(&abort)
	if stop, k.unheard = watch(func() { (*k.action.Load())() }); k.unheard != nil {
		return func() {}
	}
	return stop
}

// checkStopKey stops a held button. Were it to stop typing, the chord's modifiers could make a shortcut of the next letter.
func (r *trial) checkStopKey(ctx context.Context) (string, error) {
	if r.stop.unheard != nil {
		return "", Unchecked("this desktop does not let Chaperone hear its keys", r.stop.unheard)
	}
	if err := r.focus(ctx); err != nil {
		return "", err
	}
	r.window.forget()
	holding, letGo := context.WithCancel(ctx)
	defer letGo()
	heard := func() bool { return holding.Err() != nil }
	defer r.stop.action.Store(r.stop.action.Swap((*func())(&letGo)))

	stroke, ended := r.stroke(centre(r.target.corners[0])), make(chan struct{})
	stroke.Hold = answerLimit + hearLimit + r.Patience + releaseLimit
	var failure error
	go func() {
		defer close(ended)
		failure = r.Driver.Point(holding, stroke)
	}()
	defer func() { letGo(); <-ended }()
	if !r.window.await(ctx, ButtonDown) {
		letGo()
		<-ended
		return "", inputFailed("a press of the button", failure)
	}

	keyboard, pressed := r.Driver.(screen.UserKeyboard)
	if pressed = pressed && keyboard.PressAsUser(r.StopKey) == nil; pressed && screen.Poll(ctx, hearLimit, heard) {
		return r.checkReleased(ctx, "a simulated press of")
	}
	request := "Press " + r.StopName + " now, to try the stop key."
	defer r.window.show(r.window.scene)
	r.window.show(Scene{Turn: r.window.scene.Turn, Text: request})
	r.Ask(request)
	if screen.Poll(ctx, r.Patience, heard) {
		return r.checkReleased(ctx, "your press of")
	}
	isLast := func(e Event) bool { return strings.EqualFold(e.Text, r.StopKey[len(r.StopKey)-1]) }
	if pressed || slices.ContainsFunc(r.window.received(KeyDown), isLast) {
		return "", Failure(r.StopName+" was pressed, and Chaperone did not hear it", nil)
	}
	return "", Unchecked("Chaperone cannot press it itself here, and heard no press of yours", nil)
}

func (r *trial) checkReleased(ctx context.Context, who string) (string, error) {
	if !screen.Poll(ctx, releaseLimit, func() bool { return len(r.window.received(ButtonUp)) > 0 }) {
		return "", Failure("a button stayed down after the stop key", nil)
	}
	return who + " " + r.StopName + " ended an action, and its button came up", nil
}
