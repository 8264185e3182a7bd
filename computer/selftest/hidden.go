package selftest

import (
	"context"
	"errors"
	"image"
	"image/color"
	"os"
	"slices"

	"chaperone/computer/screen"
)

// checkOwnWindow lays a window of ours over the test window. No picture may show it, and input must pass it by.
func (r *trial) checkOwnWindow(ctx context.Context) (string, error) {
	// A window cannot be drawn while a Taker keeps ours off the screen.
	remove, err := r.Cover(ctx)
	if err != nil {
		return "", Unchecked("a window of Chaperone's did not open", err)
	}
	defer remove()
	return r.taken(r.checkBeneathCover)(ctx)
}

func (r *trial) checkBeneathCover(ctx context.Context) (string, error) {
	if err := r.look(ctx); err != nil {
		return "", err
	}
	covered, ok := r.awaitCover(ctx)
	if !ok {
		return "", Unchecked("the desktop did not put Chaperone's window over the test window", nil)
	}
	text := "Chaperone's window is left out of pictures"
	for range 5 { // A fault may show only in the first picture, or only once the window has faded in.
		picture, err := r.Driver.Capture(ctx, r.target.Area)
		if err != nil {
			return "", Failure("no picture could be taken", err)
		}
		if share(picture, r.target.inside(), func(c color.RGBA) bool { return pure(c) == CoverColour }) > 0 {
			return "", Failure("Chaperone's own window is in the picture", nil)
		}
		if share(picture, covered, func(c color.RGBA) bool { return pure(c) == white }) < 0.5 {
			text = "Chaperone's window is black in pictures"
		}
		_ = screen.Sleep(ctx, lookPause) // The next picture reports a stop.
	}
	if _, err := r.click(ctx, centre(covered)); err != nil {
		return "", err
	}
	if wrong, refusal := r.enter(ctx, "k"); wrong != nil {
		return "", Failure("a key did not reach the window beneath Chaperone's", nil)
	} else if refusal != nil {
		return "", inputFailed("a key", refusal)
	}
	return text + ", and a click and a key reached the window beneath it", nil
}

// awaitCover returns the part of the test window that ours lies over. Unless it does, its absence proves nothing.
func (r *trial) awaitCover(ctx context.Context) (covered image.Rectangle, ok bool) {
	if r.target.Unplaced { // Ours was drawn in the middle of the screen, as the test window was.
		return r.target.inside(), true
	}
	ok = screen.PollEvery(ctx, lookPause, answerLimit, func() bool {
		stack, _ := r.Driver.Windows() // With none it is not found.
		before := covered
		covered = image.Rectangle{}
		for _, w := range stack[:max(0, slices.IndexFunc(stack, r.isTestWindow))] {
			if both := w.Content.Intersect(r.target.inside()); w.PID == os.Getpid() && !both.Empty() {
				covered = both
			}
		}
		return !covered.Empty() && covered == before
	})
	return covered, ok
}

// checkPrivateWindow hides the test window's application, as a password manager's is hidden.
func (r *trial) checkPrivateWindow(ctx context.Context) (string, error) {
	if err := r.focus(ctx); err != nil {
		return "", err
	}
	if r.target.Unplaced {
		return "", Unchecked("this desktop does not tell which application a window belongs to", nil)
	}
	r.window.forget()
	r.Driver.Hide([]string{r.target.App})
	err := r.probePrivate(ctx)
	r.Driver.Hide(nil)
	if err != nil {
		return "", err
	}
	r.Driver.Drain(ctx)
	if len(r.window.received(ButtonDown))+len(r.window.received(Typed)) > 0 {
		return "", Failure("a private window received input", nil)
	}
	return "it is black and has no title, and a click and a key were refused", nil
}

func (r *trial) probePrivate(ctx context.Context) error {
	picture, err := r.Driver.Capture(ctx, r.target.Area)
	if err != nil {
		return Failure("no picture could be taken", err)
	}
	if share(picture, r.target.inside(), func(c color.RGBA) bool { return c != black }) > 0 {
		return Failure("a private window is not black in the picture", nil)
	}
	stack, err := r.Driver.Windows()
	if err != nil {
		return Failure("the windows could not be listed", err)
	}
	if slices.ContainsFunc(stack, func(w screen.Window) bool { return w.ID == r.target.ID && (!w.Private || w.Title != "") }) {
		return Failure("the list of windows gives a private window away", nil)
	}
	clicked := r.Driver.Point(ctx, r.stroke(centre(r.target.corners[0])))
	_, typed := r.Driver.Type(ctx, r.target.Window, "k")
	for _, err := range []error{clicked, typed} {
		if err == nil {
			return Failure("input for a private window was not refused", nil)
		} else if !errors.Is(err, screen.ErrPrivate) {
			return Unchecked("input for a private window was refused for another reason", err)
		}
	}
	return nil
}
