package ui

import (
	"image"
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
)

// An aim lies over the shot, and lets the user move a question's marker: by
// dragging it, or with the arrow keys and Enter.
type aim struct {
	kit.Pane
	shot     *shot
	question *question
	changed  func()

	// moved is the Target as it is shown while the marker is away from its place.
	moved *tool.Target
	// held is the point that is being moved, or -1 if a drag began elsewhere.
	held     int
	dragging bool
}

var arrows = map[fyne.KeyName]image.Point{fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1}}

// newAim returns nil for a question with no marker to move.
func newAim(s *shot, q *question, changed func()) *aim {
	if q == nil || len(q.request.Steps) != 1 || !card.CanMove(q.request.Steps[0]) {
		return nil
	}
	a := &aim{shot: s, question: q, changed: changed}
	a.ExtendBaseWidget(a)
	return a
}

func (a *aim) path() []image.Point {
	if a.moved != nil {
		return a.moved.Path
	}
	return a.question.request.Steps[0].Target.Path
}

func (a *aim) moveTo(p image.Point) {
	target := a.question.request.Steps[0].Target
	target.Box, target.Path = image.Rectangle{}, slices.Clone(a.path())
	target.Path[a.held] = clamp(p, target.Frame.Size)
	a.show(&target)
}

// show keeps the question from being approved while its marker tells of another point.
func (a *aim) show(moved *tool.Target) {
	a.moved, a.question.aiming = moved, moved != nil
	a.question.job.run.Extend(a.question.request.ID)
	a.changed()
}

func (a *aim) drop() {
	if q := a.question; a.moved != nil && q.ready() {
		q.give(agent.Answer{Choice: agent.Revise, Edited: card.Moved(q.request.Steps[0], a.moved.Path)}, 0)
	} else if a.moved != nil && !q.answered {
		a.show(nil)
	}
}

// Dragged implements fyne.Draggable.
func (a *aim) Dragged(e *fyne.DragEvent) {
	if !a.question.ready() || a.shot.picture == nil {
		return
	}
	f := a.shot.fit()
	if !a.dragging {
		a.dragging, a.held = true, -1
		start, nearest := e.Position.Subtract(e.Dragged), float64(kit.U(28))
		for _, i := range []int{0, len(a.path()) - 1} {
			if off := f.centre(a.path()[i]).Subtract(start); math.Hypot(float64(off.X), float64(off.Y)) <= nearest {
				a.held, nearest = i, math.Hypot(float64(off.X), float64(off.Y))
			}
		}
	}
	if a.held >= 0 {
		a.moveTo(f.pixel(e.Position))
	}
}

// DragEnd implements fyne.Draggable.
func (a *aim) DragEnd() {
	a.dragging = false
	a.drop()
}

// TypedKey implements fyne.Focusable.
func (a *aim) TypedKey(e *fyne.KeyEvent) {
	step, arrow := arrows[e.Name]
	switch {
	case !a.question.ready():
	case arrow:
		if !a.Shift {
			step = step.Mul(8)
		}
		a.held = len(a.path()) - 1
		a.moveTo(a.path()[a.held].Add(step))
	case e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter:
		a.drop()
	case e.Name == fyne.KeyEscape:
		a.show(nil)
	default:
		kit.PassKey(a, e)
	}
}

// FocusLost implements fyne.Focusable.
func (a *aim) FocusLost() {
	a.Pane.FocusLost()
	if a.moved != nil && !a.dragging && !a.question.answered {
		a.question.job.do(func() { a.show(nil) }) // Fyne may be in the middle of an update
	}
}

// CreateRenderer implements fyne.Widget.
func (a *aim) CreateRenderer() fyne.WidgetRenderer {
	return a.Renderer(a, func() []fyne.CanvasObject { return nil })
}
