package run

import (
	"image"
	"math"
	"slices"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/picture"
)

// A markerDrag lies over the screenshot, and lets the user move a question's marker: by
// dragging it, or with the arrow keys and Enter.
type markerDrag struct {
	kit.Focusable
	screenshot *picture.View
	question   *question
	changed    func()

	// moved is the Target as it is shown while the marker is away from its place.
	moved *tool.Target
	// held is the point that is being moved, or -1 if a drag began elsewhere.
	held     int
	dragging bool
}

// newMarkerDrag returns nil for a question with no marker to move.
func newMarkerDrag(s *picture.View, q *question, changed func()) *markerDrag {
	if q == nil || len(q.request.Steps) != 1 || !card.CanMove(q.request.Steps[0]) {
		return nil
	}
	d := &markerDrag{screenshot: s, question: q, changed: changed}
	d.ExtendBaseWidget(d)
	return d
}

func (d *markerDrag) path() []image.Point {
	if d.moved != nil {
		return d.moved.Path
	}
	return d.question.request.Steps[0].Target.Path
}

func (d *markerDrag) moveTo(p image.Point) {
	target := d.question.request.Steps[0].Target
	target.Box, target.Context, target.Drop, target.Path = image.Rectangle{}, tool.Context{}, tool.Context{}, slices.Clone(d.path())
	target.Path[d.held] = picture.Clamp(p, target.Frame.Size)
	d.show(&target)
}

// show keeps the question from being approved while its marker tells of another point.
func (d *markerDrag) show(moved *tool.Target) {
	d.moved, d.question.markerMoved = moved, moved != nil
	d.question.ctl.run.Extend(d.question.request.ID)
	d.changed()
}

func (d *markerDrag) drop() {
	if q := d.question; d.moved != nil && q.ready() {
		q.give(agent.Answer{Choice: agent.Revise, Edited: card.Moved(q.request.Steps[0], d.moved.Path)}, 0)
	} else if d.moved != nil && !q.answered {
		d.show(nil)
	}
}

// Dragged implements [fyne.Draggable].
func (d *markerDrag) Dragged(e *fyne.DragEvent) {
	if !d.question.ready() || d.screenshot.Picture == nil {
		return
	}
	f := d.screenshot.Fit()
	if !d.dragging {
		d.dragging, d.held = true, -1
		start, nearest := e.Position.Subtract(e.Dragged), float64(kit.U(34))
		if t := d.question.request.Steps[0].Target; !t.ShowsPoint() && f.Pixel(start).In(t.Box.Inset(-12)) {
			d.held = 0
		}
		for _, i := range []int{0, len(d.path()) - 1} {
			if off := f.Centre(d.path()[i]).Subtract(start); math.Hypot(float64(off.X), float64(off.Y)) <= nearest {
				d.held, nearest = i, math.Hypot(float64(off.X), float64(off.Y))
			}
		}
	}
	if d.held >= 0 {
		d.moveTo(f.Pixel(e.Position))
	}
}

// DragEnd implements [fyne.Draggable].
func (d *markerDrag) DragEnd() {
	d.dragging = false
	d.drop()
}

// TypedKey implements [fyne.Focusable].
func (d *markerDrag) TypedKey(e *fyne.KeyEvent) {
	step, arrow := picture.Arrows[e.Name]
	switch {
	case !d.question.ready():
	case arrow:
		if !d.Shift {
			step = step.Mul(8)
		}
		d.held = len(d.path()) - 1
		d.moveTo(d.path()[d.held].Add(step))
	case e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter:
		d.drop()
	case e.Name == fyne.KeyEscape:
		d.show(nil)
	default:
		kit.PassKey(d, e)
	}
}

// FocusLost implements [fyne.Focusable].
func (d *markerDrag) FocusLost() {
	d.Focusable.FocusLost()
	if d.moved != nil && !d.dragging && !d.question.answered {
		d.question.ctl.do(func() { d.show(nil) }) // Fyne may be in the middle of an update.
	}
}

// CreateRenderer implements [fyne.Widget].
func (d *markerDrag) CreateRenderer() fyne.WidgetRenderer { return d.Renderer(d, kit.NoSize, nil) }
