package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Column stacks objects from the top down, each at the full width.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(column{gap}, objects...)
}

type column struct{ gap float32 }

func (c column) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects = present(objects)
	var y float32
	for i, height := range share(objects, size.Height, U(c.gap), func(o fyne.CanvasObject) float32 { return heightFor(o, size.Width) }) {
		Place(objects[i], fyne.NewPos(0, y), fyne.NewSize(size.Width, height))
		y += height + U(c.gap)
	}
}

func (c column) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	for _, o := range present(objects) {
		least := o.MinSize()
		size = fyne.NewSize(max(size.Width, least.Width), size.Height+least.Height+U(c.gap))
	}
	return fyne.NewSize(size.Width, max(0, size.Height-U(c.gap)))
}

func (c column) heightFor(objects []fyne.CanvasObject, width float32) (height float32) {
	for _, o := range present(objects) {
		height += heightFor(o, width) + U(c.gap)
	}
	return max(0, height-U(c.gap))
}

// Row lines objects up from the left, centred on one line.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: gap}, objects...)
}

// TallRow is a Row whose objects all get its full height.
func TallRow(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(row{gap: gap, tall: true}, objects...)
}

type row struct {
	gap  float32
	tall bool
}

func (r row) widths(objects []fyne.CanvasObject, room float32) []float32 {
	return share(objects, room, U(r.gap), func(o fyne.CanvasObject) float32 { return o.MinSize().Width })
}

func (r row) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	objects = present(objects)
	var x float32
	for i, width := range r.widths(objects, size.Width) {
		height := size.Height
		if !r.tall {
			height = min(height, heightFor(objects[i], width))
		}
		Place(objects[i], fyne.NewPos(x, (size.Height-height)/2), fyne.NewSize(width, height))
		x += width + U(r.gap)
	}
}

func (r row) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	for _, o := range present(objects) {
		least := o.MinSize()
		size = fyne.NewSize(size.Width+least.Width+U(r.gap), max(size.Height, least.Height))
	}
	return fyne.NewSize(max(0, size.Width-U(r.gap)), size.Height)
}

func (r row) heightFor(objects []fyne.CanvasObject, room float32) (height float32) {
	objects = present(objects)
	for i, width := range r.widths(objects, room) {
		height = max(height, heightFor(objects[i], width))
	}
	return height
}
