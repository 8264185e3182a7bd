package computer

import (
	"context"
	"errors"
	"fmt"
	"image"

	"chaperone/agent/tool"
	"chaperone/internal/plain"
	"chaperone/internal/screen"
	"chaperone/internal/toolarg"
)

// The size of a Target's Detail, in logical pixels.
const (
	detailWidth  = 340
	detailHeight = 110
)

// maxName bounds the names and titles that applications choose for themselves.
const maxName = 200

// Inspect measures what a call would touch. It sends no input.
func (s *Set) Inspect(ctx context.Context, call tool.Call) (tool.Target, error) {
	r, lookOnly, err := s.read(call)
	if err != nil {
		return tool.Target{}, err
	}
	layout, err := s.layout()
	if err != nil {
		return tool.Target{}, err
	}
	if lookOnly {
		return inspectLook(r, layout)
	}
	p, err := s.plan(r, layout)
	if err != nil {
		return tool.Target{}, err
	}
	s.settle(ctx, layout.Area)
	// Windows are measured first. One that arrives before the picture is taken
	// then fails the check, where it would otherwise pass without being shown.
	seen, err := s.measure(p, layout)
	if err != nil {
		return tool.Target{}, err
	}
	picture, err := s.driver.Capture(ctx, layout.Area)
	if err != nil {
		return tool.Target{}, err
	}

	target, window := p.target, seen.windows[0]
	seen.request, target.Evidence = r, seen
	target.App, target.Window = plain.Clip(window.App, maxName), plain.Clip(window.Title, maxName)
	if target.Frame, err = tool.NewFrame(picture, layout.Area); err != nil {
		return tool.Target{}, err
	}
	var detail image.Rectangle
	switch shown := window.Area.Intersect(layout.Area); {
	case p.usesPointer():
		detail = around(p.stroke.Path[0], s.driver.Scale(), layout.Area)
	case window.ID == 0:
		target.Warnings = append(target.Warnings, "No window has the keyboard focus.")
	case shown.Empty():
		return tool.Target{}, errors.New("the focused window is not in the screenshot; click where the keys should go first")
	default:
		last := layout.FromSurface(shown.Max.Sub(image.Pt(1, 1)))
		target.Box = image.Rectangle{Min: layout.FromSurface(shown.Min), Max: last.Add(image.Pt(1, 1))}
	}
	if !detail.Empty() {
		target.Detail, err = tool.NewFrame(picture.SubImage(detail), detail)
	}
	return target, err
}

// around returns the Detail's area: centred on p, but moved to stay on the monitor.
func around(p image.Point, scale float64, monitor image.Rectangle) image.Rectangle {
	size := image.Pt(min(int(detailWidth*scale), monitor.Dx()), min(int(detailHeight*scale), monitor.Dy()))
	corner := p.Sub(size.Div(2))
	corner.X = min(max(corner.X, monitor.Min.X), monitor.Max.X-size.X)
	corner.Y = min(max(corner.Y, monitor.Min.Y), monitor.Max.Y-size.Y)
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}

// evidence is what a plan would touch, as Inspect found it.
type evidence struct {
	set     *Set
	request request
	plan    plan
	layout  *tool.Frame
	// windows is the focused window, or those under the ends of the path.
	windows []screen.Window
}

func (s *Set) measure(p plan, layout *tool.Frame) (*evidence, error) {
	e := &evidence{set: s, plan: p, layout: layout}
	if !p.usesPointer() {
		focus, err := s.driver.Focus()
		e.windows = []screen.Window{focus}
		return e, err
	}
	stack, err := s.driver.Windows()
	if err != nil {
		return nil, err
	}
	path := p.stroke.Path
	if at, blocked := stack.Blocks(path); blocked {
		return nil, fmt.Errorf("at %s %w; work around the black rectangle, or ask the user to move that window",
			toolarg.Spell(layout.FromSurface(at)), screen.ErrGuarded)
	}
	e.windows = []screen.Window{stack.At(path[0]), stack.At(path[len(path)-1])}
	return e, nil
}

// Check implements tool.Evidence. Its errors name no window, since they reach
// the model and the new one may be on a monitor that it is not shown.
func (e *evidence) Check(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	changed := func(how string) error { return fmt.Errorf("%w: %s", tool.ErrChanged, how) }
	layout, err := e.set.layout()
	if err != nil {
		return changed(err.Error())
	}
	if layout.Area != e.layout.Area {
		return changed("the monitor's size or place is different")
	}
	now, err := e.set.measure(e.plan, layout)
	if err != nil {
		return changed(err.Error())
	}
	for i, before := range e.windows {
		switch after := now.windows[i]; {
		case !e.plan.usesPointer() && after.ID != before.ID:
			return changed("another window has the keyboard focus")
		case after.ID != before.ID:
			return changed("another window is under the pointer")
		case e.plan.usesPointer() && after.Area != before.Area:
			return changed("the window has moved")
		}
	}
	return nil
}
