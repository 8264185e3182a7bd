package browser

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/toolarg"
)

const (
	heldBackNote  = "Nothing has been sent yet: the whole drag is performed at " + prefix + "left_mouse_up."
	maxDragPoints = 100
)

// A heldDrag is the path since left_mouse_down, none of which has been sent.
type heldDrag struct {
	tab   *page.Tab
	start page.Element
	path  []image.Point
	pauses
}

// pauses are how long a drag holds still, after the press and before the release.
type pauses struct{ first, last time.Duration }

func (p pauses) total() time.Duration { return p.first + p.last }

// wait makes a call to wait part of the drag.
func (h *heldDrag) wait(d time.Duration) {
	if d = min(d, toolarg.MaxSeconds*time.Second-h.total()); len(h.path) == 1 {
		h.first += d
	} else {
		h.last += d
	}
}

func (h *heldDrag) extend(point image.Point) error {
	if len(h.path) >= maxDragPoints {
		return fmt.Errorf("a drag can have %d points at most; end it with %sleft_mouse_up", maxDragPoints, prefix)
	}
	h.path = append(h.path, point)
	return nil
}

func (p *plan) measureMouseDown(ctx context.Context) error {
	at, err := p.place(ctx)
	if err != nil {
		return err
	}
	p.aimAt(at, tool.Drag)
	p.target.Action, p.watch = "Begin a drag on "+p.label(at.Facts), ""
	return nil
}

func (p *plan) doMouseDown(_ context.Context, out *report) error {
	point := p.spot.Point.Pixel()
	p.memory.held, p.memory.pointer = &heldDrag{tab: p.tab, start: p.spot.Element, path: []image.Point{point}}, &point
	out.say("Began a drag on " + p.did(p.at) + ".")
	out.say(heldBackNote)
	return nil
}

func (p *plan) measureMouseUp(ctx context.Context) error {
	end, err := p.place(ctx)
	held := p.memory.held
	if held == nil || held.tab != p.tab {
		return errors.New("no drag has been begun in this tab; use " + prefix + "left_mouse_down first")
	} else if err != nil {
		return err
	}
	if err := p.dragAlong(ctx, slices.Compact(append(slices.Clone(held.path), end.Point.Pixel()))); err != nil {
		return err
	}
	if p.spot.Element != held.start {
		return errors.New("the page has moved since the drag was begun; begin it again, with both ends in view")
	}
	if p.keepsDrag, p.pauses = true, held.pauses; p.pauses.total() > 0 {
		p.target.Action += toolarg.Args{Duration: p.pauses.total().Seconds()}.HeldFor()
	}
	return nil
}

func (p *plan) measureDrag(ctx context.Context) error {
	if p.Ref == "" && p.X == nil && p.Y == nil {
		return errors.New("say where the drag ends, with a ref or with x and y")
	}
	start, err := p.dragStart(ctx)
	if err != nil {
		return err
	}
	before, err := p.tab.Layout(ctx)
	if err != nil {
		return err
	}
	end, err := p.place(ctx)
	if err != nil {
		return err
	}
	if now, err := p.tab.Layout(ctx); err != nil || now != before {
		return errors.New("the page had to be scrolled to show where the drag ends; both ends must be in view, so look again and give its start anew")
	}
	return p.dragAlong(ctx, []image.Point{start, end.Point.Pixel()})
}

func (p *plan) dragStart(ctx context.Context) (image.Point, error) {
	if (p.StartRef == "") == (p.StartX == nil && p.StartY == nil) {
		return image.Point{}, errors.New("say where the drag starts, either with start_ref or with start_x and start_y")
	} else if p.StartRef == "" {
		layout, err := p.tab.Layout(ctx)
		if err != nil {
			return image.Point{}, err
		}
		return viewportPoint(layout.Frame(), p.StartX, p.StartY)
	}
	start := *p
	start.Ref, start.X, start.Y = p.StartRef, nil, nil
	at, err := start.place(ctx)
	if err == nil && start.tab != p.tab {
		err = errors.New("the two ends of the drag are in different tabs")
	}
	return at.Point.Pixel(), err
}

func (p *plan) dragAlong(ctx context.Context, path []image.Point) error {
	if err := p.readModifiers(); err != nil {
		return err
	}
	layout, err := p.tab.Layout(ctx)
	if err != nil {
		return err
	}
	from, err := p.placeAt(ctx, layout.Frame(), path[0])
	if err != nil {
		return err
	}
	to, err := p.placeAt(ctx, layout.Frame(), path[len(path)-1])
	if err != nil {
		return err
	}
	p.aimAt(from, tool.Drag)
	p.addLabels(to.Facts.Name, to.Facts.Shown)
	p.path, p.dropAt = path, to
	p.checks = append(p.checks, func(ctx context.Context) error {
		now, err := to.again(ctx)
		if err != nil {
			return err
		}
		return p.compare(to.Spot, now, "another element is where the drag ends")
	})
	p.target.Action = fmt.Sprintf("Drag %s to %s%s", p.label(from.Facts), p.label(to.Facts), p.heldWords())
	// A press and a release on one element are a click on it, whatever lies between.
	if from.Element != to.Element {
		p.target.DropOn = p.secrets.hide(to.Facts.Name)
	} else {
		p.target.Action = "Press and release the mouse button on " + p.label(from.Facts) + p.heldWords()
		p.activates(ctx, from.Facts)
	}
	return nil
}

func (p *plan) doDrag(ctx context.Context, out *report) error {
	p.memory.held = nil
	out.say(fmt.Sprintf("Dragged from %s to %s%s.", p.did(p.at), p.did(p.dropAt), p.heldWords()))
	points := make([]page.Point, len(p.path))
	for i, point := range p.path {
		points[i] = page.PointOf(point)
	}
	if err := p.moveTo(ctx, points[0], p.held); err != nil {
		return err
	}
	if p.dropAt.Element == p.around.element { // It is a click.
		if err := p.checkHovered(ctx); err != nil {
			return err
		}
	}
	p.memory.pointer, p.untouched = &p.path[len(p.path)-1], p.target.Frame
	// Only the press is checked, since a drag may rightly leave its frame.
	return sendGuarded(ctx, *p.spot, false, func(check *page.Check) error {
		return p.tab.Drag(ctx, p.spot.Element.Doc, points, p.held, p.pauses.last, func() error {
			err := check.Finish(ctx)
			if err == nil {
				p.tab.Pause(ctx, p.Length()+p.pauses.first)
			}
			return err
		})
	})
}
