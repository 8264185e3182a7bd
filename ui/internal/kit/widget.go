package kit

import (
	"image"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// Draw returns a renderer that calls draw for a widget's objects whenever its
// size, its state or the theme changes.
func Draw(w fyne.Widget, minSize func() fyne.Size, draw func(fyne.Size) []fyne.CanvasObject) fyne.WidgetRenderer {
	return &drawing{widget: w, minSize: minSize, draw: draw}
}

type drawing struct {
	widget  fyne.Widget
	minSize func() fyne.Size
	draw    func(fyne.Size) []fyne.CanvasObject
	objects []fyne.CanvasObject
	// drawn is the size that the objects are for, or nil before the first.
	drawn *fyne.Size
}

func (d *drawing) Destroy()           {}
func (d *drawing) MinSize() fyne.Size { return d.minSize() }

// Layout keeps the objects if it can. Fyne lays a widget out whenever it finds new
// objects in it, so making them anew each time would have it paint for ever.
func (d *drawing) Layout(size fyne.Size) {
	if d.drawn == nil || *d.drawn != size {
		d.objects, d.drawn = d.draw(size), &size
	}
}

func (d *drawing) Objects() []fyne.CanvasObject {
	// Fyne drops a renderer that has not been painted for a while, and does not
	// lay out the one that replaces it.
	if size := d.widget.Size(); d.drawn == nil && !size.IsZero() {
		d.Layout(size)
	}
	return d.objects
}

func (d *drawing) Refresh() {
	d.drawn = nil
	d.Layout(d.widget.Size())
	canvas.Refresh(d.widget)
}

// NoSize is the minimum size of a widget that takes whatever room it is given.
func NoSize() fyne.Size { return fyne.Size{} }

// Place moves and sizes an object, and returns it.
func Place[T fyne.CanvasObject](o T, at fyne.Position, size fyne.Size) T {
	o.Move(at)
	o.Resize(size)
	return o
}

// OnPainted returns an invisible object that calls f once it has been painted,
// which is when what stands beside it has really reached the screen.
func OnPainted(f func()) fyne.CanvasObject {
	once := sync.OnceFunc(func() { go fyne.Do(f) }) // Queued, so it runs when the paint is over.
	return canvas.NewRaster(func(int, int) image.Image {
		once()
		return image.NewRGBA(image.Rect(0, 0, 1, 1))
	})
}

// A Focusable is the base of a widget that takes the keyboard.
type Focusable struct {
	widget.DisableableWidget
	// Shift says that a Shift key is down.
	Shift   bool
	focused bool
}

// Renderer is [Draw] with a ring while the widget has the focus. A nil draw leaves only that.
func (p *Focusable) Renderer(w fyne.Widget, minSize func() fyne.Size, draw func(fyne.Size) []fyne.CanvasObject) fyne.WidgetRenderer {
	return Draw(w, minSize, func(size fyne.Size) (objects []fyne.CanvasObject) {
		if draw != nil {
			objects = draw(size)
		}
		if p.focused {
			objects = append(objects, Place(&canvas.Rectangle{StrokeColor: paint(Ink), StrokeWidth: U(2), CornerRadius: U(7)}, fyne.Position{}, size))
		}
		return objects
	})
}

// FocusGained implements [fyne.Focusable].
func (p *Focusable) FocusGained() {
	p.focused = true
	p.Refresh()
}

// FocusLost implements [fyne.Focusable].
func (p *Focusable) FocusLost() {
	p.focused, p.Shift = false, false
	p.Refresh()
}

// TypedRune implements [fyne.Focusable].
func (*Focusable) TypedRune(rune) {}

// KeyDown implements [desktop.Keyable].
func (p *Focusable) KeyDown(e *fyne.KeyEvent) { p.Shift = p.Shift || isShift(e) }

// KeyUp implements [desktop.Keyable].
func (p *Focusable) KeyUp(e *fyne.KeyEvent) { p.Shift = p.Shift && !isShift(e) }
