package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// A Field is a text entry that leaves the window's own keys to the window:
// Tab moves on, Enter submits, and Shift+Enter makes a new line.
type Field struct {
	widget.Entry
	// OnPress, if set, is called when the field is clicked.
	OnPress func()

	shift bool
}

// NewField returns a Field of one line.
func NewField(placeholder string) *Field {
	f := &Field{}
	f.PlaceHolder, f.Wrapping = placeholder, fyne.TextWrap(fyne.TextTruncateClip)
	f.ExtendBaseWidget(f)
	return f
}

// NewArea returns a Field of several lines.
func NewArea(placeholder, text string) *Field {
	f := NewField(placeholder)
	f.Text, f.MultiLine, f.Wrapping = text, true, fyne.TextWrapWord
	return f
}

// NewPassword returns a Field that shows dots.
func NewPassword(placeholder string) *Field {
	f := NewField(placeholder)
	f.Password = true
	return f
}

// AcceptsTab implements [fyne.Tabbable].
func (*Field) AcceptsTab() bool { return false }

// MouseDown implements [desktop.Mouseable].
func (f *Field) MouseDown(e *desktop.MouseEvent) {
	if f.OnPress != nil {
		f.OnPress()
	}
	f.Entry.MouseDown(e)
}

// KeyDown implements [desktop.Keyable].
func (f *Field) KeyDown(e *fyne.KeyEvent) {
	f.shift = f.shift || isShift(e)
	f.Entry.KeyDown(e)
}

// KeyUp implements [desktop.Keyable].
func (f *Field) KeyUp(e *fyne.KeyEvent) {
	f.shift = f.shift && !isShift(e)
	f.Entry.KeyUp(e)
}

// FocusLost implements [fyne.Focusable].
func (f *Field) FocusLost() {
	f.shift = false
	f.Entry.FocusLost()
}

func isShift(e *fyne.KeyEvent) bool {
	return e.Name == desktop.KeyShiftLeft || e.Name == desktop.KeyShiftRight
}

// TypedKey implements [fyne.Focusable].
func (f *Field) TypedKey(e *fyne.KeyEvent) {
	switch enter := e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter; {
	case enter && f.shift && f.MultiLine:
		f.TypedRune('\n')
	case enter && f.OnSubmitted != nil:
		f.OnSubmitted(f.Text)
	case e.Name == fyne.KeyPageUp || e.Name == fyne.KeyPageDown:
		PassKey(f, e)
	default:
		f.Entry.TypedKey(e)
	}
}

// TypedShortcut implements [fyne.Shortcutable].
func (f *Field) TypedShortcut(s fyne.Shortcut) {
	if _, custom := s.(*desktop.CustomShortcut); custom {
		PassShortcut(f, s)
	}
	f.Entry.TypedShortcut(s)
}

// PassShortcut hands a shortcut to the focused widget's window.
func PassShortcut(o fyne.CanvasObject, s fyne.Shortcut) {
	if window, ok := fyne.CurrentApp().Driver().CanvasForObject(o).(fyne.Shortcutable); ok {
		window.TypedShortcut(s)
	}
}

// PassKey hands a key that the focused widget has no use for to its window.
func PassKey(o fyne.CanvasObject, e *fyne.KeyEvent) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(o); c != nil && c.OnTypedKey() != nil {
		c.OnTypedKey()(e)
	}
}
