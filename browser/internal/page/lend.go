package page

import (
	"context"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/agent/tool"
)

// BeginTakeOver says that what pages do from now on is the user's doing. None of it is
// logged, and no picture is kept.
func (b *Browser) BeginTakeOver() { b.update(func() { b.lent = true }) }

// Reclaim ends a Lend.
func (b *Browser) Reclaim() {
	b.update(func() {
		b.lent, b.reclaimed = false, time.Now()
		for _, t := range b.tabs {
			t.news, t.chooser, t.lastFrame = News{}, nil, nil
		}
	})
}

// unwatched reports whether something may have happened during a Lend. The news
// of it can come late, and a page from the history tells its console again. It needs mu.
func (b *Browser) unwatched(happened time.Time) bool { return b.lent || happened.Before(b.reclaimed) }

// Headless reports whether the browser has no window for the user to turn to.
func (b *Browser) Headless() bool { return b.options.Headless }

// A Grip is a mouse button that is down in a tab.
type Grip struct {
	tab    *Tab
	button Button
	count  int
	held   tool.Chord
}

// Grip presses a button, for the count-th time in a row. The caller must
// Release or Drop the Grip, even if this fails.
func (t *Tab) Grip(ctx context.Context, p Point, button Button, count int, held tool.Chord) (*Grip, error) {
	g := &Grip{t, button, count, held}
	return g, g.send(ctx, proto.InputDispatchMouseEventTypeMousePressed, p, buttonBits[button])
}

func (g *Grip) send(ctx context.Context, kind proto.InputDispatchMouseEventType, p Point, buttons int) error {
	event := mouseEvent(kind, p, g.held)
	event.Button, event.Buttons = g.button, &buttons
	if kind != proto.InputDispatchMouseEventTypeMouseMoved {
		event.ClickCount = g.count
	}
	return event.Call(g.tab.on(ctx))
}

// Move moves the pointer with the button down.
func (g *Grip) Move(ctx context.Context, p Point) error {
	return g.send(ctx, proto.InputDispatchMouseEventTypeMouseMoved, p, buttonBits[g.button])
}

// Release lets the button go at a point.
func (g *Grip) Release(ctx context.Context, p Point) error {
	err := g.send(ctx, proto.InputDispatchMouseEventTypeMouseReleased, p, 0)
	if err != nil {
		g.Drop()
	}
	return err
}

// Drop lets the button go so that it clicks and drops nothing.
func (g *Grip) Drop() {
	g.tab.regardless(g.tab.on(g.tab.life).session, func(l link) error { return proto.InputCancelDragging{}.Call(l) })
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
