package page

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/agent/tool"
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

// A HeldButton is a mouse button that is down in a tab.
type HeldButton struct {
	tab    *Tab
	button Button
	count  int
	held   tool.Chord
}

// HoldButton presses a button, for the count-th time in a row. The caller must
// Release or Drop it, even if this fails.
func (t *Tab) HoldButton(ctx context.Context, p Point, button Button, count int, held tool.Chord) (*HeldButton, error) {
	g := &HeldButton{t, button, count, held}
	return g, g.send(ctx, proto.InputDispatchMouseEventTypeMousePressed, p, buttonBits[button])
}

func (g *HeldButton) send(ctx context.Context, kind proto.InputDispatchMouseEventType, p Point, buttons int) error {
	event := mouseEvent(kind, p, g.held)
	event.Button, event.Buttons = g.button, &buttons
	if kind != proto.InputDispatchMouseEventTypeMouseMoved {
		event.ClickCount = g.count
	}
	return event.Call(g.tab.on(ctx))
}

// Move moves the pointer with the button down.
func (g *HeldButton) Move(ctx context.Context, p Point) error {
	return g.send(ctx, proto.InputDispatchMouseEventTypeMouseMoved, p, buttonBits[g.button])
}

// Release lets the button go at a point.
func (g *HeldButton) Release(ctx context.Context, p Point) error {
	err := g.send(ctx, proto.InputDispatchMouseEventTypeMouseReleased, p, 0)
	if err != nil {
		g.Drop()
	}
	return err
}

// Drop lets the button go so that it clicks and drops nothing.
func (g *HeldButton) Drop() {
	g.tab.callToUndo(g.tab.on(g.tab.life).session, func(l caller) error { return proto.InputCancelDragging{}.Call(l) })
	g.tab.letGo(g.button)
}

// Passwords returns the values of the password fields in the document that has the focus.
func (t *Tab) Passwords(ctx context.Context) ([]string, error) {
	spot, err := t.Focus(ctx)
	if err != nil {
		return nil, err
	}
	return call[[]string](ctx, spot.Element.Doc, "passwordsHere", struct{}{})
}
