package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// A Pane is the base of a widget that lies over a picture and takes the keyboard.
type Pane struct {
	widget.BaseWidget
	// Shift says that a Shift key is down.
	Shift   bool
	focused bool
}

// Renderer draws the widget's objects, and a ring while it has the focus.
func (p *Pane) Renderer(w fyne.Widget, draw func() []fyne.CanvasObject) fyne.WidgetRenderer {
	return Draw(w, func() fyne.Size { return fyne.Size{} }, func(size fyne.Size) []fyne.CanvasObject {
		objects := draw()
		if p.focused {
			objects = append(objects, Place(&canvas.Rectangle{StrokeColor: paint(Ink), StrokeWidth: U(2), CornerRadius: U(7)}, fyne.Position{}, size))
		}
		return objects
	})
}

// FocusGained implements fyne.Focusable.
func (p *Pane) FocusGained() {
	p.focused = true
	p.Refresh()
}

// FocusLost implements fyne.Focusable.
func (p *Pane) FocusLost() {
	p.focused, p.Shift = false, false
	p.Refresh()
}

// TypedRune implements fyne.Focusable.
func (*Pane) TypedRune(rune) {}

// KeyDown implements desktop.Keyable.
func (p *Pane) KeyDown(e *fyne.KeyEvent) { p.Shift = p.Shift || isShift(e) }

// KeyUp implements desktop.Keyable.
func (p *Pane) KeyUp(e *fyne.KeyEvent) { p.Shift = p.Shift && !isShift(e) }
