package browser

import (
	"context"
	"errors"
	"fmt"
	"image"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/toolarg"
)

// notch is how far one notch of the wheel scrolls, in CSS pixels.
const notch = 100

// A place is where the pointer goes, and how to measure that again.
type place struct {
	page.Spot
	again func(context.Context) (page.Spot, error)
	// pixel is the point as the model gave it, if it gave no ref.
	pixel *image.Point
}

// aim finds a point on an element, which only Inspect and Act may scroll to.
func (p *plan) aim(ctx context.Context, e page.Element) (page.Spot, error) {
	if p.outlook == nil {
		return e.Aim(ctx)
	}
	spot, err := e.Sight(ctx)
	if err == nil && spot.Obstacle != "" {
		err = errUnforeseeable
	}
	return spot, err
}

// reach finds a point at which a click works an element, or says why there is none.
func (p *plan) reach(ctx context.Context, e page.Element) (page.Spot, error) {
	spot, err := p.aim(ctx, e)
	switch {
	case err != nil:
		return spot, err
	case spot.Frame && !p.lookOnly:
		return spot, fmt.Errorf("%s is a page of its own; give the ref of an element in it", p.label(spot.Facts))
	case spot.Obstacle == page.Hidden:
		return spot, fmt.Errorf("%s is not shown; open whatever holds it first", p.label(spot.Facts))
	case spot.Facts.Disabled && !p.lookOnly:
		return spot, fmt.Errorf("%s is disabled; do what the page asks for first, or wait", p.label(spot.Facts))
	case spot.Obstacle == page.Outside:
		return spot, fmt.Errorf("%s cannot be scrolled into view; open whatever holds it first", p.label(spot.Facts))
	case spot.Obstacle == page.Covered:
		return spot, fmt.Errorf("%s is covered by %s; close that first", p.label(spot.Facts), p.coverOf(spot))
	}
	return spot, nil
}

func (s *Set) coverOf(spot page.Spot) string {
	if spot.Cover.Name == "" {
		return spot.Cover.Role
	}
	return spot.Cover.Role + " " + s.quote(spot.Cover.Name)
}

func (p *plan) placeOn(ctx context.Context, e page.Element) (place, error) {
	again := func(ctx context.Context) (page.Spot, error) { return p.reach(ctx, e) }
	spot, err := again(ctx)
	return place{Spot: spot, again: again}, err
}

func (p *plan) placeAt(ctx context.Context, layout *tool.Frame, point image.Point) (place, error) {
	spot, err := p.tab.At(ctx, page.PointOf(point))
	again := func(ctx context.Context) (page.Spot, error) {
		now, err := p.tab.At(ctx, page.PointOf(point))
		// With no name to go by, as on a map, the place within the element is what was approved.
		if err == nil && now.Element == spot.Element && spot.Facts.Name == "" && (now.Box.Left != spot.Box.Left || now.Box.Top != spot.Box.Top) {
			err = changed("what is under the pointer has moved")
		}
		return now, err
	}
	return place{spot, again, new(layout.FromSurface(point))}, err
}

// place measures the call's ref, or its point, or else where the pointer is.
func (p *plan) place(ctx context.Context) (place, error) {
	if p.Ref != "" {
		if p.X != nil || p.Y != nil {
			return place{}, errors.New("give either a ref or x and y, not both")
		}
		e, err := p.element()
		if err != nil {
			return place{}, err
		}
		return p.placeOn(ctx, e)
	}
	layout, err := p.tab.Layout(ctx)
	if err != nil {
		return place{}, err
	}
	frame := layout.Frame()
	point, err := viewportPoint(frame, p.X, p.Y)
	switch {
	case p.X != nil || p.Y != nil:
	case p.name == "scroll":
		point, err = frame.Area.Max.Div(2), nil
	case p.desk.pointer != nil && p.desk.pointer.In(frame.Area) && p.tab == p.desk.current:
		point, err = *p.desk.pointer, nil
	}
	if err != nil {
		return place{}, err
	}
	return p.placeAt(ctx, frame, point)
}

// aimAt makes a place the Target.
func (p *plan) aimAt(at place, gesture tool.Gesture) {
	p.touch(at.Spot, at.again, "another element is under the pointer")
	p.target.Gesture, p.path = gesture, []image.Point{at.Point.Pixel()}
	p.watch = page.Quick
}

// did names a place in an audit line.
func (p *plan) did(at place) string {
	if at.pixel != nil {
		return p.cited(at.Spot) + " at " + toolarg.Spell(*at.pixel)
	}
	return p.cited(at.Spot)
}

func (p *plan) moveTo(ctx context.Context, point page.Point, held tool.Chord) error {
	p.desk.pointer = new(point.Pixel())
	return p.tab.Move(ctx, point, held)
}

func (p *plan) clickOn(ctx context.Context, spot page.Spot, button page.Button, times int, held tool.Chord) error {
	if err := p.moveTo(ctx, spot.Point, held); err != nil {
		return err
	}
	// A field takes the caret or opens its list, which no picture may show.
	if _, plain := clicks[p.name]; plain && spot.Facts.Kind == "" {
		p.noteUntouched(ctx, spot)
	}
	err := checked(ctx, spot, false, func(*page.Check) error { return p.tab.Click(ctx, spot.Point, button, times, held) })
	if mismatch, ok := errors.AsType[page.Mismatch](err); ok && mismatch.AfterPress() {
		p.note("Once the button was pressed, something else came under the pointer, so its release was held back.")
		return nil
	}
	return err
}

var clicks = map[string]struct {
	verb, did string
	button    page.Button
	times     int
}{
	"left_click":   {"Click", "Clicked", "left", 1},
	"right_click":  {"Right-click", "Right-clicked", "right", 1},
	"middle_click": {"Middle-click", "Middle-clicked", "middle", 1},
	"double_click": {"Double-click", "Double-clicked", "left", 2},
	"triple_click": {"Triple-click", "Triple-clicked", "left", 3},
}

// holding reads the call's modifiers, and words them.
func (p *plan) holding() (held tool.Chord, words string, err error) {
	if held, err = toolarg.Modifiers(p.Modifiers); held != nil {
		p.target.Keys, words = []tool.Chord{held}, " with "+held.String()
	}
	return held, words, err
}

func (p *plan) click(ctx context.Context) error {
	kind := clicks[p.name]
	held, with, err := p.holding()
	if err != nil {
		return err
	}
	at, err := p.place(ctx)
	if err != nil {
		return err
	}
	p.aimAt(at, tool.Click)
	p.target.Action = kind.verb + " " + p.label(at.Facts) + with
	if kind.button != "right" {
		p.activates(ctx, at.Facts)
	}
	if kind.button == "middle" && at.Facts.Link == "" {
		p.warn("On Linux, a middle click pastes the text that was last selected, in any application.")
	}
	p.run = func(ctx context.Context, out *report) error {
		if at.Facts.Disabled {
			return fmt.Errorf("%s is disabled; do what the page asks for first, or wait", p.label(at.Facts))
		}
		out.say(kind.did + " " + p.did(at) + with + ".")
		if at.Facts.Kind == page.Select {
			out.say("Its list is drawn by the browser and shows in no screenshot; choose with " + prefix + "form_input.")
		}
		err := p.clickOn(ctx, *p.spot, kind.button, kind.times, held)
		if mismatch, ok := errors.AsType[page.Mismatch](err); ok && mismatch.AfterClick() {
			out.partial = true
			return fmt.Errorf("only one click was made: %s", string(mismatch))
		}
		return err
	}
	return nil
}

// hover also moves the pointer along a drag that is held back.
func (p *plan) hover(ctx context.Context) error {
	at, err := p.place(ctx)
	if err != nil {
		return err
	}
	p.target = tool.Target{Action: "Move the pointer to " + p.label(at.Facts), Gesture: tool.Move, Site: at.Facts.Site}
	p.target.Role, p.target.Name = at.Facts.Role, p.secrets.hide(at.Facts.Name)
	held := p.desk.held
	if p.keepsDrag = held != nil && held.tab == p.tab; !p.keepsDrag {
		p.watch = page.Quick
	}
	p.run = func(ctx context.Context, out *report) error {
		out.say("Moved the pointer to " + p.did(at) + ".")
		if p.keepsDrag {
			out.say(heldBackNote)
			p.desk.pointer = new(at.Point.Pixel())
			return held.extend(at.Point.Pixel())
		}
		return unlessAnswered(p.moveTo(ctx, at.Point, nil))
	}
	return nil
}

func (p *plan) scroll(ctx context.Context) error {
	at, err := p.place(ctx)
	if err != nil {
		return err
	}
	notches := p.Notches()
	way := map[string]image.Point{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}[p.Direction]
	words := p.Direction + " " + toolarg.Count(notches, "notch", "notches")
	p.target = tool.Target{Action: "Scroll " + words, Gesture: tool.Scroll, Direction: p.Direction}
	p.watch = page.InView
	p.run = func(ctx context.Context, out *report) error {
		out.say("Scrolled " + words + ".")
		return unlessAnswered(p.tab.Scroll(ctx, at.Point, page.PointOf(way.Mul(notches*notch))))
	}
	return nil
}

func (p *plan) scrollTo(ctx context.Context) error {
	e, err := p.element()
	if err != nil {
		return err
	}
	spot, err := e.Describe(ctx)
	if err != nil {
		return err
	}
	p.target = tool.Target{Action: "Scroll to " + p.label(spot.Facts), Gesture: tool.Scroll, Site: spot.Facts.Site}
	p.target.Role, p.target.Name = spot.Facts.Role, p.secrets.hide(spot.Facts.Name)
	p.watch = page.InView
	p.run = func(ctx context.Context, out *report) error {
		out.say("Scrolled to " + p.cited(spot) + ".")
		return e.ScrollTo(ctx)
	}
	return nil
}
