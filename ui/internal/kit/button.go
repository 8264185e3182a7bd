package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// A Look is a Button's colours.
type Look struct{ Fill, Ink Color }

// The looks.
var (
	Plain   = Look{Grey, Ink}
	Primary = Look{theme.ColorNamePrimary, theme.ColorNameForegroundOnPrimary}
	Danger  = Look{RedFill, Red}
	Link    = Look{"", Blue}
)

// A Button is operated by a click, or by Space or Enter while it has the focus.
type Button struct {
	Focusable
	Label string
	// Hint is a second, smaller line, such as the key that does the same.
	Hint string
	Look Look
	// OnPress, if set, sees every press of the mouse, also while disabled.
	OnPress func()

	action  func()
	content fyne.CanvasObject
	hovered bool
}

// NewButton returns a Button with a label.
func NewButton(label string, look Look, action func()) *Button {
	b := &Button{Label: label, Look: look, action: action}
	b.ExtendBaseWidget(b)
	return b
}

// Tappable makes a Button of any content. The label is for screen readers.
func Tappable(label string, content fyne.CanvasObject, action func()) *Button {
	b := NewButton(label, Look{}, action)
	b.content = content
	return b
}

// SetLabel changes the label. The caller lays the tree out again.
func (b *Button) SetLabel(label string) {
	if b.Label != label {
		b.Label = label
		b.Refresh()
	}
}

// SetEnabled enables or disables the button.
func (b *Button) SetEnabled(on bool) {
	if on {
		b.Enable()
	} else {
		b.Disable()
	}
}

func (b *Button) fonts() (label, hint Font) {
	ink := b.Look.Ink
	if b.Disabled() {
		ink = Muted
	}
	if b.Look == Link {
		return Font{Size: 12, Color: ink}, Font{}
	}
	return Font{Bold: true, Color: ink}, Font{Size: 10.5, Color: ink}
}

func (b *Button) textHeight() float32 {
	label, hint := b.fonts()
	if b.Hint == "" {
		return label.lineHeight()
	}
	return label.lineHeight() + hint.lineHeight()
}

func (b *Button) minSize() fyne.Size {
	if b.content != nil {
		return b.content.MinSize()
	}
	label, hint := b.fonts()
	if b.Look == Link {
		return fyne.NewSize(label.width(b.Label)+U(8), b.textHeight()+U(4))
	}
	return fyne.NewSize(max(label.width(b.Label), hint.width(b.Hint))+U(28), b.textHeight()+U(16))
}

// HeightFor implements [Fitter].
func (b *Button) HeightFor(width float32) float32 {
	if b.content != nil {
		return heightFor(b.content, width)
	}
	return b.minSize().Height
}

// CreateRenderer implements [fyne.Widget].
func (b *Button) CreateRenderer() fyne.WidgetRenderer { return b.Renderer(b, b.minSize, b.draw) }

func (b *Button) draw(size fyne.Size) (objects []fyne.CanvasObject) {
	if b.content != nil {
		objects = append(objects, Place(b.content, fyne.Position{}, size))
	} else {
		fill := b.Look.Fill
		if b.Disabled() && fill != "" {
			fill = Grey
		}
		label, hint := b.fonts()
		top := fyne.NewPos(0, (size.Height-b.textHeight())/2)
		objects = append(objects, Style{Fill: fill, Radius: 7}.rectangle(size), label.line(b.Label, top, size.Width, fyne.TextAlignCenter))
		if b.Hint != "" {
			objects = append(objects, hint.line(b.Hint, top.AddXY(0, label.lineHeight()), size.Width, fyne.TextAlignCenter))
		}
	}
	if b.hovered && !b.Disabled() {
		objects = append(objects, Style{Fill: theme.ColorNameHover, Radius: 7}.rectangle(size))
	}
	return objects
}

// Tapped implements [fyne.Tappable].
func (b *Button) Tapped(*fyne.PointEvent) {
	if !b.Disabled() {
		b.action()
	}
}

// TypedKey implements [fyne.Focusable].
func (b *Button) TypedKey(e *fyne.KeyEvent) {
	switch e.Name {
	case fyne.KeySpace, fyne.KeyReturn, fyne.KeyEnter:
		b.Tapped(nil)
	default:
		PassKey(b, e)
	}
}

// MouseIn implements [desktop.Hoverable].
func (b *Button) MouseIn(*desktop.MouseEvent) { b.hover(true) }

// MouseOut implements [desktop.Hoverable].
func (b *Button) MouseOut() { b.hover(false) }

// MouseMoved implements [desktop.Hoverable].
func (*Button) MouseMoved(*desktop.MouseEvent) {}

// MouseDown implements [desktop.Mouseable].
func (b *Button) MouseDown(*desktop.MouseEvent) {
	if b.OnPress != nil {
		b.OnPress()
	}
}

// MouseUp implements [desktop.Mouseable].
func (*Button) MouseUp(*desktop.MouseEvent) {}

func (b *Button) hover(on bool) {
	b.hovered = on
	b.Refresh()
}

// AccessibilityLabel implements [fyne.Accessible].
func (b *Button) AccessibilityLabel() string { return b.Label }

// AccessibilityRole implements [fyne.Accessible].
func (*Button) AccessibilityRole() fyne.AccessibleRole { return fyne.AccessibleRoleButton }

// Check returns a box to tick, with a label that is shown as plain text.
func Check(label *Text, on bool, changed func(on bool)) *Button {
	icons := map[bool]fyne.Resource{false: theme.CheckButtonIcon(), true: theme.NewPrimaryThemedResource(theme.CheckButtonCheckedIcon())}
	box := widget.NewIcon(icons[on])
	var text fyne.CanvasObject = label
	if label.wraps {
		text = Grow(1, label)
	}
	return Tappable(label.text, Pad(2, 2, Row(6, box, text)), func() {
		on = !on
		box.SetResource(icons[on])
		changed(on)
	})
}

// CopyButton returns a link that puts a text on the clipboard.
func CopyButton(label, text string) *Button {
	return NewButton(label, Link, func() { fyne.CurrentApp().Clipboard().SetContent(text) })
}
