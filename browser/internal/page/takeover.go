package page

import (
	"context"
	"time"
)

// BeginTakeOver says that what pages do from now on is the user's doing. None of it is
// logged, and no picture is kept.
func (b *Browser) BeginTakeOver() { b.update(func() { b.takenOver = true }) }

// EndTakeOver ends a take-over.
func (b *Browser) EndTakeOver() {
	b.update(func() {
		b.takenOver, b.handedBack = false, time.Now()
		for _, t := range b.tabs {
			t.notices, t.chooser, t.lastFrame = Notices{}, nil, nil
		}
	})
}

// unwatched reports whether something may have happened during a take-over. The news
// of it can come late, and a page from the history tells its console again. It needs mu.
func (b *Browser) unwatched(happened time.Time) bool {
	return b.takenOver || happened.Before(b.handedBack)
}

// Headless reports whether the browser has no window for the user to turn to.
func (b *Browser) Headless() bool { return b.options.Headless }

// Passwords returns the values of the password fields in the document that has the focus.
func (t *Tab) Passwords(ctx context.Context) ([]string, error) {
	spot, err := t.Focus(ctx)
	if err != nil {
		return nil, err
	}
	return call[[]string](ctx, spot.Element.Doc, "passwordsHere", struct{}{})
}
