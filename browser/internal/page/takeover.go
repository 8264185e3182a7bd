package page

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"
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

// InterceptChoosers keeps every frame of the tab from opening a file chooser, which a headless browser could not show.
func (t *Tab) InterceptChoosers(ctx context.Context) {
	sessions := locked(t.browser, func() (own []proto.TargetSessionID) {
		for session, tab := range t.browser.sessions {
			if tab == t {
				own = append(own, session)
			}
		}
		return own
	})
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	for _, session := range sessions {
		_ = proto.PageSetInterceptFileChooserDialog{Enabled: true}.Call(t.inSession(ctx, session)) // such a frame takes no input either
	}
}

// TakeChooser reports whether the page has asked for a file since it was last
// called. With fresh, it first lets the page catch up with its input.
func (t *Tab) TakeChooser(ctx context.Context, fresh bool) (asked bool) {
	if doc := t.Shown(); fresh && doc != nil && !t.Leaving() {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_, _ = doc.AwaitDraw(ctx) // a late chooser is noticed at the next input
	}
	t.browser.update(func() { asked, t.notices.Chooser = t.notices.Chooser, false })
	return asked
}
