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

// A place is where the pointer goes, and how to measure that again.
type place struct {
	page.Spot
	again func(context.Context) (page.Spot, error)
	// pixel is the point as the model gave it, if it gave no ref.
	pixel *image.Point
}

// aim finds a point on an element, which only Inspect and Act may scroll to.
func (p *plan) aim(ctx context.Context, e page.Element) (page.Spot, error) {
	if p.expectedPage == nil {
		return e.Aim(ctx)
	}
	spot, err := e.AimInPlace(ctx)
	if err == nil && spot.Obstacle != "" {
		err = errNoForecast
	}
	return spot, err
}

// clickPoint finds a point at which a click works an element, or says why there is none.
func (p *plan) clickPoint(ctx context.Context, e page.Element) (page.Spot, error) {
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
		return spot, fmt.Errorf("%s cannot be scrolled into view; open whatever holds it, or hover over its row, first", p.label(spot.Facts))
	case spot.Obstacle == page.Covered:
		return spot, fmt.Errorf("%s is covered by %s; close that first", p.label(spot.Facts), p.coverOf(spot))
	case spot.Obstacle == page.Filled:
		return spot, fmt.Errorf("%s is filled by %s; give the ref of what is in it", p.label(spot.Facts), p.coverOf(spot))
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
	again := func(ctx context.Context) (page.Spot, error) { return p.clickPoint(ctx, e) }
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
	case p.memory.pointer != nil && p.memory.pointer.In(frame.Area) && p.tab == p.memory.current:
		point, err = *p.memory.pointer, nil
	}
	if err != nil {
		return place{}, err
	}
	return p.placeAt(ctx, frame, point)
}

// aimAt makes a place the Target.
func (p *plan) aimAt(at place, gesture tool.Gesture) {
	p.setElement(at.Spot, at.again, "another element is under the pointer")
	p.target.Gesture, p.path = gesture, []image.Point{at.Point.Pixel()}
	p.at, p.watch = at, page.Quick
}

// did names a place in an audit line.
func (p *plan) did(at place) string {
	if at.pixel != nil {
		return p.cited(at.Spot) + " at " + toolarg.Spell(*at.pixel)
	}
	return p.cited(at.Spot)
}
