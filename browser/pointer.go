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

// A pointerPlan is the part of a [plan] that the pointer's tools fill in.
type pointerPlan struct {
	// at is where the pointer acts, and dropAt where a drag ends.
	at, dropAt place
	// path is where the pointer goes, in the viewport.
	path   []image.Point
	held   tool.Chord
	pauses pauses
	// keepsDrag marks input that leaves a held-back drag in place.
	keepsDrag bool
}

func (p *plan) moveTo(ctx context.Context, point page.Point, held tool.Chord) error {
	p.memory.pointer = new(point.Pixel())
	return p.tab.Move(ctx, point, held)
}

func (p *plan) clickOn(ctx context.Context, spot page.Spot, button page.Button, times int, held tool.Chord) error {
	if err := p.moveTo(ctx, spot.Point, held); err != nil {
		return err
	}
	if spot.Element == p.around.element {
		if err := p.checkHovered(ctx); err != nil {
			return err
		}
	}
	// A field takes the caret or opens its list, which no picture may show.
	if _, plain := clicks[p.name]; plain && spot.Facts.Kind == "" {
		p.noteUntouched(ctx, spot)
	}
	err := sendGuarded(ctx, spot, false, func(*page.Check) error { return p.tab.Click(ctx, spot.Point, button, times, held, p.Length()) })
	if mismatch, ok := errors.AsType[page.Mismatch](err); ok && mismatch.After == page.Pressed {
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

func (p *plan) readModifiers() (err error) {
	if p.held, err = toolarg.Modifiers(p.Modifiers); p.held != nil {
		p.target.Keys = []tool.Chord{p.held}
	}
	return err
}

func (p *plan) heldWords() string {
	if p.held == nil {
		return ""
	}
	return " with " + p.held.String()
}

func (p *plan) measureClick(ctx context.Context) error {
	kind := clicks[p.name]
	if err := p.readModifiers(); err != nil {
		return err
	}
	at, err := p.place(ctx)
	if err != nil {
		return err
	}
	p.aimAt(at, tool.Click)
	p.target.Action = kind.verb + " " + p.label(at.Facts) + p.HeldFor() + p.heldWords()
	if kind.button != "right" {
		p.activates(ctx, at.Facts)
	}
	if kind.button == "middle" && at.Facts.Link == "" {
		p.warn("On Linux, a middle click pastes the text that was last selected, in any application.")
	}
	return nil
}

func (p *plan) doClick(ctx context.Context, out *report) error {
	kind := clicks[p.name]
	if p.at.Facts.Disabled {
		return fmt.Errorf("%s is disabled; do what the page asks for first, or wait", p.label(p.at.Facts))
	}
	out.say(kind.did + " " + p.did(p.at) + p.HeldFor() + p.heldWords() + ".")
	if p.at.Facts.Kind == page.Select {
		out.say("Its list is drawn by the browser and shows in no screenshot; choose with " + prefix + "form_input.")
	}
	err := p.clickOn(ctx, *p.spot, kind.button, kind.times, p.held)
	if mismatch, ok := errors.AsType[page.Mismatch](err); ok && mismatch.After == page.Clicked {
		out.partial = true
		return fmt.Errorf("only one click was made: %s", mismatch.Reason)
	}
	return err
}

// measureHover also moves the pointer along a drag that is held back.
func (p *plan) measureHover(ctx context.Context) error {
	at, err := p.place(ctx)
	if err != nil {
		return err
	}
	p.target = tool.Target{Action: "Move the pointer to " + p.label(at.Facts), Gesture: tool.Move, Site: at.Facts.Site}
	p.target.Role, p.target.Name = at.Facts.Role, p.secrets.hide(at.Facts.Name)
	p.at = at
	if p.keepsDrag = p.memory.held != nil && p.memory.held.tab == p.tab; !p.keepsDrag {
		p.watch = page.Quick
	}
	return nil
}

func (p *plan) doHover(ctx context.Context, out *report) error {
	out.say("Moved the pointer to " + p.did(p.at) + ".")
	if p.keepsDrag {
		out.say(heldBackNote)
		p.memory.pointer = new(p.at.Point.Pixel())
		return p.memory.held.extend(p.at.Point.Pixel())
	}
	return unlessAnswered(p.moveTo(ctx, p.at.Point, nil))
}

func (p *plan) measureScroll(ctx context.Context) (err error) {
	p.at, err = p.place(ctx)
	p.target, p.watch = tool.Target{Action: "Scroll " + p.scrollWords(), Gesture: tool.Scroll, Direction: p.Direction}, page.InView
	return err
}

func (p *plan) scrollWords() string {
	return p.Direction + " " + toolarg.Count(p.Notches(), "notch", "notches")
}

func (p *plan) doScroll(ctx context.Context, out *report) error {
	way := map[string]image.Point{"up": {0, -1}, "down": {0, 1}, "left": {-1, 0}, "right": {1, 0}}[p.Direction]
	out.say("Scrolled " + p.scrollWords() + ".")
	return unlessAnswered(p.tab.Scroll(ctx, p.at.Point, page.PointOf(way.Mul(p.Notches()*notch))))
}

func (p *plan) measureScrollTo(ctx context.Context) error {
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
	p.at.Spot, p.watch = spot, page.InView
	return nil
}

func (p *plan) doScrollTo(ctx context.Context, out *report) error {
	out.say("Scrolled to " + p.cited(p.at.Spot) + ".")
	return p.at.Element.ScrollTo(ctx)
}
