package picture

import (
	"image"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"chaperone/ui/internal/kit"
)

// An AreaEditor lies over the consent's preview, where the user drags out the
// private areas. A click on one removes it. With the keyboard, Enter adds one,
// the arrows move it, Shift and the arrows size it, and Delete removes it.
type AreaEditor struct {
	kit.Focusable
	view *View
	// areas are in the surface's coordinates.
	areas *[]image.Rectangle
	from  *image.Point // The drag began at this pixel of the preview.
}

// NewAreaEditor returns an editor that changes areas in place.
func NewAreaEditor(view *View, areas *[]image.Rectangle) *AreaEditor {
	a := &AreaEditor{view: view, areas: areas}
	a.ExtendBaseWidget(a)
	return a
}

// Arrows gives the direction of each arrow key.
var Arrows = map[fyne.KeyName]image.Point{fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1}}

// Dragged implements [fyne.Draggable].
func (a *AreaEditor) Dragged(e *fyne.DragEvent) {
	if a.view.Picture == nil {
		return
	}
	f, frame := a.view.Fit(), a.view.Picture.Frame
	if a.from == nil {
		a.from = new(f.Pixel(e.Position.Subtract(e.Dragged)))
		*a.areas = append(*a.areas, image.Rectangle{})
	}
	// The preview is small, so the area grows by what one of its points may stand for.
	slack := 1 + int(float32(frame.Area.Dx())/f.size.Width)
	area := image.Rectangle{Min: frame.ToSurface(*a.from), Max: frame.ToSurface(f.Pixel(e.Position))}
	(*a.areas)[len(*a.areas)-1] = area.Canon().Inset(-slack).Intersect(frame.Area)
	a.Refresh()
}

// DragEnd implements [fyne.Draggable].
func (a *AreaEditor) DragEnd() {
	a.from, *a.areas = nil, slices.DeleteFunc(*a.areas, image.Rectangle.Empty)
}

// Tapped implements [fyne.Tappable].
func (a *AreaEditor) Tapped(e *fyne.PointEvent) {
	if a.view.Picture == nil {
		return
	}
	if i := slices.IndexFunc(*a.areas, a.view.Picture.Frame.ToSurface(a.view.Fit().Pixel(e.Position)).In); i >= 0 {
		*a.areas = slices.Delete(*a.areas, i, i+1)
		a.Refresh()
	}
}

// TypedKey implements [fyne.Focusable].
func (a *AreaEditor) TypedKey(e *fyne.KeyEvent) {
	if a.view.Picture == nil {
		return
	}
	whole, last := a.view.Picture.Frame.Area, len(*a.areas)-1
	step, arrow := Arrows[e.Name]
	switch step = step.Mul(max(1, whole.Dx()/64)); {
	case e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter || e.Name == fyne.KeySpace:
		*a.areas = append(*a.areas, image.Rectangle{Min: whole.Min, Max: whole.Min.Add(whole.Size().Div(4))})
	case last >= 0 && (e.Name == fyne.KeyDelete || e.Name == fyne.KeyBackspace):
		*a.areas = (*a.areas)[:last]
	case last >= 0 && arrow:
		area := (*a.areas)[last].Add(step)
		if a.Shift {
			area.Min = area.Min.Sub(step)
		}
		if area = area.Intersect(whole); !area.Empty() {
			(*a.areas)[last] = area
		}
	default:
		kit.PassKey(a, e)
	}
	a.Refresh()
}

// CreateRenderer implements [fyne.Widget].
func (a *AreaEditor) CreateRenderer() fyne.WidgetRenderer {
	return a.Renderer(a, kit.NoSize, func(size fyne.Size) (objects []fyne.CanvasObject) {
		if a.view.Picture == nil {
			return nil
		}
		frame, grey := a.view.Picture.Frame, color.Gray{Y: 0xb0}
		f := fitFrame(frame.Size, size)
		for _, area := range *a.areas {
			from, to := f.corner(frame.FromSurface(area.Min)), f.corner(frame.FromSurface(area.Max))
			size := fyne.NewSize(to.X-from.X, to.Y-from.Y)
			objects = append(objects, kit.Place(&canvas.Rectangle{FillColor: color.Black, StrokeColor: grey, StrokeWidth: kit.U(1.5)}, from, size))
			label := &canvas.Text{Text: "Private ×", Color: grey, TextSize: kit.U(12), Alignment: fyne.TextAlignCenter}
			if least := label.MinSize(); least.Width <= size.Width && least.Height <= size.Height {
				objects = append(objects, kit.Place(label, from, size))
			}
		}
		return objects
	})
}
