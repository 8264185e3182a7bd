package selftest

import (
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"chaperone/computer/screen"
)

// lookPause is the time between two pictures.
const lookPause = 50 * time.Millisecond

// A sighting is the test window in one picture.
type sighting struct {
	// Window is what the driver has there. It is Unplaced if the desktop keeps that to itself.
	screen.Window
	corners [4]image.Rectangle
}

// inside is the part of the window that its corners span.
func (s sighting) inside() image.Rectangle { return s.corners[0].Union(s.corners[2]) }

// checkCapture wants the pattern, and then a change of it, as a picture can be stale.
func (r *trial) checkCapture(ctx context.Context) (string, error) {
	if err := r.look(ctx); err != nil {
		return "", err
	}
	r.window.show(Scene{Turn: 1})
	if err := r.look(ctx); ResultOf(Capture, "", err).Outcome == Failed {
		return "", Failure("pictures do not follow a change in the test window", err)
	} else if err != nil {
		return "", err
	}
	scale := float64(r.target.inside().Dx()) / float64(Corners[0].Union(Corners[2]).Dx())
	return fmt.Sprintf("pictures show the test window, at scale %.2f, and follow its changes", scale), nil
}

// look finds the test window by its pixels. It comes before any input, so none can go to another window.
func (r *trial) look(ctx context.Context) (err error) {
	var last sighting
	if !screen.PollEvery(ctx, lookPause, answerLimit, func() bool {
		before := last
		last, err = r.glance(ctx)
		return err == nil && last.corners == before.corners // A window that is opening grows.
	}) && err == nil {
		err = Unchecked("the test window keeps moving", nil)
	}
	r.target = last
	return err
}

func (r *trial) glance(ctx context.Context) (seen sighting, _ error) {
	stack, err := r.Driver.Windows()
	if err != nil {
		return seen, Failure("the windows could not be listed", err)
	}
	if i := slices.IndexFunc(stack, r.isTestWindow); i >= 0 {
		seen.Window = stack[i]
	} else if i = slices.IndexFunc(stack, func(w screen.Window) bool { return w.Unplaced }); i >= 0 {
		seen.Window = stack.At(centre(stack[i].Area))
	} else {
		return seen, Failure("the test window is not in the list of windows", nil)
	}
	picture, err := r.Driver.Capture(ctx, seen.Area)
	if err != nil {
		return seen, Failure("no picture could be taken", err)
	}
	var ok bool
	if seen.corners, ok = findCorners(picture, r.window.scene); ok {
		return seen, nil
	}
	for _, above := range stack[:max(0, slices.IndexFunc(stack, r.isTestWindow))] {
		if above.Owner != screen.Own && !above.Invisible && slices.ContainsFunc(above.Input, seen.Content.Overlaps) {
			if activator, ok := r.Driver.(screen.Activator); ok {
				_ = activator.Activate(ctx, seen.Window) // The next glance tells.
			}
			return seen, Unchecked("another window covers the test window", nil)
		}
	}
	return seen, Failure("the test window is not in the picture of its place", nil)
}

func (r *trial) isTestWindow(w screen.Window) bool {
	return w.PID == r.window.cmd.Process.Pid && w.Title == WindowTitle && !w.Unplaced
}
