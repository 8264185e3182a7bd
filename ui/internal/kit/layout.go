package kit

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// Fyne asks an object for its minimum size before it has a width, so wrapped
// text cannot say how tall it is. These layouts ask for a height at a width.

// A Fitter is a widget whose height depends on its width.
type Fitter interface {
	HeightFor(width float32) float32
}

type fitLayout interface {
	heightFor(objects []fyne.CanvasObject, width float32) float32
}

func heightFor(o fyne.CanvasObject, width float32) float32 {
	if f, ok := o.(Fitter); ok {
		return f.HeightFor(width)
	}
	if c, ok := o.(*fyne.Container); ok {
		if l, ok := c.Layout.(fitLayout); ok {
			return l.heightFor(c.Objects, width)
		}
	}
	return o.MinSize().Height
}

// Relayout lays a tree out again after its content has changed. Unlike
// Refresh, it does not make pictures and texts render again.
func Relayout(o fyne.CanvasObject) {
	layOut(o)
	// Fyne repaints by itself only if something has moved.
	if c, ok := fyne.CurrentApp().Driver().CanvasForObject(o).(interface{ SetDirty() }); ok {
		c.SetDirty()
	}
}

func layOut(o fyne.CanvasObject) {
	switch o := o.(type) {
	case *fyne.Container:
		if o.Layout != nil {
			o.Layout.Layout(o.Objects, o.Size())
		}
		for _, child := range o.Objects {
			layOut(child)
		}
	case *Scroll:
		o.fit(o.Size())
	}
}

// A frame lays all its objects over each other, inside its margins.
type frame struct {
	padX, padY    float32
	width, height float32 // Fixed, if above zero.
	maxWidth      float32
	weight        float32 // The share of spare room in a Row or Column.
}

// Layers lays objects over each other. With none, it is a slot to Fill.
func Layers(objects ...fyne.CanvasObject) *fyne.Container { return container.New(frame{}, objects...) }

// Fill replaces a container's objects. The caller lays the tree out again.
func Fill(slot *fyne.Container, objects ...fyne.CanvasObject) { slot.Objects = objects }

// Refill is [Fill] and then [Relayout].
func Refill(root fyne.CanvasObject, slot *fyne.Container, objects ...fyne.CanvasObject) {
	Fill(slot, objects...)
	Relayout(root)
}

// Pad leaves a margin around an object.
func Pad(x, y float32, o fyne.CanvasObject) *fyne.Container {
	return container.New(frame{padX: x, padY: y}, o)
}

// Sized fixes an object's width, height or both. Zero leaves one as it is.
func Sized(width, height float32, o fyne.CanvasObject) *fyne.Container {
	return container.New(frame{width: width, height: height}, o)
}

// Centered keeps an object in the middle, no wider than given.
func Centered(maxWidth float32, o fyne.CanvasObject) *fyne.Container {
	return container.New(frame{maxWidth: maxWidth}, o)
}

// Grow gives objects a share of the spare room in a Row or Column. With none, it is a gap.
func Grow(weight float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(frame{weight: weight}, objects...)
}

func (f frame) inner(width float32) float32 {
	if f.maxWidth > 0 {
		width = min(width, U(f.maxWidth))
	}
	return width - 2*U(f.padX)
}

func (f frame) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := f.inner(size.Width)
	for _, o := range objects {
		Place(o, fyne.NewPos((size.Width-width)/2, U(f.padY)), fyne.NewSize(width, size.Height-2*U(f.padY)))
	}
}

func (f frame) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	for _, o := range objects {
		size = size.Max(o.MinSize())
	}
	return size.AddWidthHeight(2*U(f.padX), 2*U(f.padY)).Max(fyne.NewSize(U(f.width), U(f.height)))
}

func (f frame) heightFor(objects []fyne.CanvasObject, width float32) (height float32) {
	if f.height > 0 {
		return U(f.height)
	}
	for _, o := range objects {
		height = max(height, heightFor(o, f.inner(width)))
	}
	return height + 2*U(f.padY)
}

func weightOf(o fyne.CanvasObject) float32 {
	if c, ok := o.(*fyne.Container); ok {
		if f, ok := c.Layout.(frame); ok {
			return f.weight
		}
	}
	return 0
}

// present leaves out empty slots, so that they leave no gap.
func present(objects []fyne.CanvasObject) []fyne.CanvasObject {
	return slices.DeleteFunc(slices.Clone(objects), func(o fyne.CanvasObject) bool {
		c, ok := o.(*fyne.Container)
		return !o.Visible() || ok && len(c.Objects) == 0 && weightOf(c) == 0
	})
}

// share gives each object its natural length, and the growing ones the rest.
func share(objects []fyne.CanvasObject, room, gap float32, natural func(fyne.CanvasObject) float32) []float32 {
	lengths := make([]float32, len(objects))
	room -= gap * float32(len(objects)-1)
	var weights float32
	for i, o := range objects {
		if weights += weightOf(o); weightOf(o) == 0 {
			lengths[i] = natural(o)
			room -= lengths[i]
		}
	}
	for i, o := range objects {
		if weight := weightOf(o); weight > 0 {
			lengths[i] = max(0, room) * weight / weights
		}
	}
	return lengths
}

// Show shows or hides an object. The caller lays the tree out again.
func Show(o fyne.CanvasObject, shown bool) {
	if !shown {
		o.Hide()
	} else if !o.Visible() {
		o.Show()
	}
}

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
