package page

import (
	"context"
	"errors"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/agent/tool"
)

// A Button is "left", "middle" or "right".
type Button = proto.InputMouseButton

// Left is the main button.
const Left = proto.InputMouseButtonLeft

var buttonBits = map[Button]int{Left: 1, proto.InputMouseButtonRight: 2, proto.InputMouseButtonMiddle: 4}

func mouseEvent(kind proto.InputDispatchMouseEventType, p Point, held tool.Chord) proto.InputDispatchMouseEvent {
	return proto.InputDispatchMouseEvent{Type: kind, X: p.X, Y: p.Y, Modifiers: modifierBits(held)}
}

// Move moves the pointer.
func (t *Tab) Move(ctx context.Context, p Point, held tool.Chord) error {
	return mouseEvent(proto.InputDispatchMouseEventTypeMouseMoved, p, held).Call(t.on(ctx))
}

// Wheel scrolls at a point by so many pixels.
func (t *Tab) Wheel(ctx context.Context, p, by Point) error {
	event := mouseEvent(proto.InputDispatchMouseEventTypeMouseWheel, p, nil)
	event.DeltaX, event.DeltaY = by.X, by.Y
	return event.Call(t.on(ctx))
}

// Scroll is Wheel for a caller that may change no value. The wheel steps number
// fields, sliders and selects, so over one of those it scrolls what lies around it.
func (t *Tab) Scroll(ctx context.Context, p, by Point) error {
	spot, err := t.At(ctx, p)
	if err != nil {
		return err
	}
	adjustable, err := call[bool](ctx, spot.Element.Doc, "isAdjustable", idArgs{spot.ID})
	if err != nil {
		return err
	}
	if !adjustable {
		return t.Wheel(ctx, p, by)
	}
	for e, moved := spot.Element, false; e.Doc != nil && !moved && err == nil; e = e.Doc.parent() {
		moved, err = call[bool](ctx, e.Doc, "scrollAround", struct {
			ID int   `json:"id"`
			By Point `json:"by"`
		}{e.ID, by})
	}
	return err
}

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
	h := &HeldButton{t, button, count, held}
	return h, h.send(ctx, proto.InputDispatchMouseEventTypeMousePressed, p, buttonBits[button])
}

func (h *HeldButton) send(ctx context.Context, kind proto.InputDispatchMouseEventType, p Point, buttons int) error {
	event := mouseEvent(kind, p, h.held)
	event.Button, event.Buttons = h.button, &buttons
	if kind != proto.InputDispatchMouseEventTypeMouseMoved {
		event.ClickCount = h.count
	}
	return event.Call(h.tab.on(ctx))
}

// Move moves the pointer with the button down.
func (h *HeldButton) Move(ctx context.Context, p Point) error {
	return h.send(ctx, proto.InputDispatchMouseEventTypeMouseMoved, p, buttonBits[h.button])
}

// Release lets the button go at a point.
func (h *HeldButton) Release(ctx context.Context, p Point) error {
	err := h.send(ctx, proto.InputDispatchMouseEventTypeMouseReleased, p, 0)
	if err != nil {
		h.Drop()
	}
	return err
}

// Drop lets the button go so that it clicks and drops nothing.
func (h *HeldButton) Drop() {
	h.tab.callToUndo(h.tab.sessionID(), func(l caller) error { return proto.InputCancelDragging{}.Call(l) })
	h.tab.letGo(h.button)
}

// Click presses and releases a button where the pointer is, so many times, each after a time.
func (t *Tab) Click(ctx context.Context, p Point, button Button, times int, held tool.Chord, hold time.Duration) error {
	for count := 1; count <= times; count++ {
		if err := ctx.Err(); err != nil {
			return context.Cause(ctx)
		}
		down, err := t.HoldButton(ctx, p, button, count, held)
		if err == nil && hold > 0 {
			t.Pause(ctx, hold)
		}
		if err == nil {
			err = down.send(ctx, proto.InputDispatchMouseEventTypeMouseReleased, p, 0)
		}
		if err != nil {
			t.letGo(button)
			return err
		}
	}
	return nil
}

// letGo releases a button away from everything, so that it clicks and drops nothing.
func (t *Tab) letGo(button Button) {
	event := mouseEvent(proto.InputDispatchMouseEventTypeMouseReleased, Point{-1, -1}, nil)
	event.Button, event.Buttons = button, new(0)
	t.callToUndo(t.sessionID(), func(l caller) error { return event.Call(l) })
}

// Drag holds the left button from the first point of a path to the last. It
// asks proceed after the press, and goes no further if that fails. It lingers before the release.
func (t *Tab) Drag(ctx context.Context, in *Doc, path []Point, held tool.Chord, linger time.Duration, proceed func() error) (err error) {
	// The system's own drag would follow the real mouse, so the browser hands it to us.
	l := t.on(ctx)
	t.browser.update(func() { t.dragged = nil })
	if err := (proto.InputSetInterceptDrags{Enabled: true}).Call(l); err != nil {
		return err
	}
	defer t.callToUndo(l.session, func(l caller) error {
		if err != nil {
			_ = proto.InputCancelDragging{}.Call(l) // there may be no drag
		}
		return proto.InputSetInterceptDrags{}.Call(l)
	})
	left := func(kind proto.InputDispatchMouseEventType, p Point, buttons int) error {
		event := mouseEvent(kind, p, held)
		event.Button, event.Buttons, event.ClickCount = Left, &buttons, 1
		return event.Call(l)
	}
	var data *proto.InputDragData
	drag := func(kind proto.InputDispatchDragEventType, p Point) error {
		return proto.InputDispatchDragEvent{Type: kind, X: p.X, Y: p.Y, Data: data, Modifiers: modifierBits(held)}.Call(l)
	}
	move := func(p Point) error {
		begun, err := data != nil, error(nil)
		if begun {
			err = drag(proto.InputDispatchDragEventTypeDragOver, p)
		} else {
			err = left(proto.InputDispatchMouseEventTypeMouseMoved, p, 1)
		}
		if err != nil {
			return err
		}
		if _, err := in.AwaitDraw(ctx); err != nil && !errors.Is(err, ErrStale) {
			return err
		}
		if data = locked(t.browser, func() *proto.InputDragData { return t.dragged }); data != nil && !begun {
			return drag(proto.InputDispatchDragEventTypeDragEnter, p)
		}
		return nil
	}

	if err = left(proto.InputDispatchMouseEventTypeMousePressed, path[0], 1); err == nil {
		err = proceed()
	}
	// Pages tell a drag from a click by the moves on the way.
	const steps = 6
	end := path[len(path)-1]
	for i := 1; i < len(path); i++ {
		for step := 1.0; step <= steps && err == nil; step++ {
			from, to := path[i-1], path[i]
			err = move(Point{from.X + (to.X-from.X)*step/steps, from.Y + (to.Y-from.Y)*step/steps})
		}
	}
	// Boards and sorted lists look for what is under the pointer only now and then, and ignore it while their items slide.
	if err == nil && len(path) > 1 {
		t.Pause(ctx, max(linger, 150*time.Millisecond))
		err = move(end)
	}
	if err == nil && data != nil {
		if err = drag(proto.InputDispatchDragEventTypeDragOver, end); err == nil {
			err = drag(proto.InputDispatchDragEventTypeDrop, end)
		}
	}
	if err == nil {
		err = left(proto.InputDispatchMouseEventTypeMouseReleased, end, 0)
	}
	if err != nil {
		t.letGo(Left)
	}
	return err
}
