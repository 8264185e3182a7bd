package ui

import (
	"image"
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"chaperone/ui/internal/kit"
)

// A curtain lies over the consent's preview, where the user drags out the
// private areas. A click on one removes it. With the keyboard, Enter adds one,
// the arrows move it, Shift and the arrows size it, and Delete removes it.
type curtain struct {
	kit.Pane
	shot *shot
	// areas are in the surface's coordinates.
	areas *[]image.Rectangle
	from  *image.Point // where the drag began, in the preview's pixels
}

func newCurtain(s *shot, areas *[]image.Rectangle) *curtain {
	c := &curtain{shot: s, areas: areas}
	c.ExtendBaseWidget(c)
	return c
}

// Dragged implements fyne.Draggable.
func (c *curtain) Dragged(e *fyne.DragEvent) {
	if c.shot.picture == nil {
		return
	}
	f, frame := c.shot.fit(), c.shot.picture.frame
	if c.from == nil {
		c.from = new(f.pixel(e.Position.Subtract(e.Dragged)))
		*c.areas = append(*c.areas, image.Rectangle{})
	}
	// The preview is small, so the area grows by what one of its points may stand for.
	slack := 1 + int(float32(frame.Area.Dx())/f.size.Width)
	area := image.Rectangle{Min: frame.ToSurface(*c.from), Max: frame.ToSurface(f.pixel(e.Position))}
	(*c.areas)[len(*c.areas)-1] = area.Canon().Inset(-slack).Intersect(frame.Area)
	c.Refresh()
}

// DragEnd implements fyne.Draggable.
func (c *curtain) DragEnd() {
	c.from, *c.areas = nil, slices.DeleteFunc(*c.areas, image.Rectangle.Empty)
}

// Tapped implements fyne.Tappable.
func (c *curtain) Tapped(e *fyne.PointEvent) {
	if c.shot.picture == nil {
		return
	}
	if i := slices.IndexFunc(*c.areas, c.shot.picture.frame.ToSurface(c.shot.fit().pixel(e.Position)).In); i >= 0 {
		*c.areas = slices.Delete(*c.areas, i, i+1)
		c.Refresh()
	}
}

// TypedKey implements fyne.Focusable.
func (c *curtain) TypedKey(e *fyne.KeyEvent) {
	if c.shot.picture == nil {
		return
	}
	whole, last := c.shot.picture.frame.Area, len(*c.areas)-1
	step, arrow := arrows[e.Name]
	switch step = step.Mul(max(1, whole.Dx()/64)); {
	case e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter || e.Name == fyne.KeySpace:
		*c.areas = append(*c.areas, image.Rectangle{Min: whole.Min, Max: whole.Min.Add(whole.Size().Div(4))})
	case last >= 0 && (e.Name == fyne.KeyDelete || e.Name == fyne.KeyBackspace):
		*c.areas = (*c.areas)[:last]
	case last >= 0 && arrow:
		area := (*c.areas)[last].Add(step)
		if c.Shift {
			area.Min = area.Min.Sub(step)
		}
		if area = area.Intersect(whole); !area.Empty() {
			(*c.areas)[last] = area
		}
	default:
		kit.PassKey(c, e)
	}
	c.Refresh()
}

// CreateRenderer implements fyne.Widget.
func (c *curtain) CreateRenderer() fyne.WidgetRenderer {
	return c.Renderer(c, func() (objects []fyne.CanvasObject) {
		if c.shot.picture == nil {
			return nil
		}
		frame, grey := c.shot.picture.frame, color.Gray{Y: 0xb0}
		f := fitFrame(frame.Size, c.Size())
		for _, area := range *c.areas {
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
