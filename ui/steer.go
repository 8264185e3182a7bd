package ui

import (
	"image"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"chaperone/agent/tool"
	"chaperone/ui/internal/kit"
)

// A wheel lies over the live view during a take-over, and turns the user's
// mouse and keys into input for the surface.
type wheel struct {
	kit.Pane
	shot *shot
	send func(tool.Input)
	// own are the chords that work Chaperone, which stay with the window.
	own []tool.Chord

	at      image.Point
	pressed []string
	// turned is the part of a notch that a touchpad has scrolled so far.
	turned fyne.Delta
}

func newWheel(s *shot, own []tool.Chord, send func(tool.Input)) *wheel {
	w := &wheel{shot: s, own: own, send: send}
	w.ExtendBaseWidget(w)
	return w
}

var (
	buttonNames = map[desktop.MouseButton]string{
		desktop.MouseButtonPrimary: "left", desktop.MouseButtonSecondary: "right", desktop.MouseButtonTertiary: "middle",
	}
	// unprinted are the keys that bring no character.
	unprinted = strings.Fields("enter tab escape backspace delete insert home end pageup pagedown left right up down " +
		"f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12")
)

// locate notes where the pointer is, and reports whether that is on the picture.
func (w *wheel) locate(p fyne.Position) bool {
	if w.shot.picture == nil {
		return false
	}
	frame, pixel := w.shot.picture.frame, w.shot.fit().pixel(p)
	w.at = frame.ToSurface(clamp(pixel, frame.Size))
	return frame.Contains(pixel)
}

// MouseDown implements desktop.Mouseable.
func (w *wheel) MouseDown(e *desktop.MouseEvent) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(w); c != nil {
		c.Focus(w)
	}
	if button := buttonNames[e.Button]; button != "" && w.locate(e.Position) {
		w.pressed = append(w.pressed, button)
		w.send(tool.Input{Kind: tool.PointerDown, At: w.at, Button: button, Keys: modifiersOf(e.Modifier)})
	}
}

// MouseUp implements desktop.Mouseable.
func (w *wheel) MouseUp(e *desktop.MouseEvent) {
	w.locate(e.Position)
	w.release()
}

func (w *wheel) release() {
	for _, button := range w.pressed {
		w.send(tool.Input{Kind: tool.PointerUp, At: w.at, Button: button})
	}
	w.pressed = nil
}

// MouseMoved implements desktop.Hoverable.
func (w *wheel) MouseMoved(e *desktop.MouseEvent) { w.move(e.Position) }

// Dragged implements fyne.Draggable, which keeps the pointer ours outside the picture.
func (w *wheel) Dragged(e *fyne.DragEvent) { w.move(e.Position) }

func (w *wheel) move(p fyne.Position) {
	if w.locate(p) || len(w.pressed) > 0 {
		w.send(tool.Input{Kind: tool.PointerMove, At: w.at})
	}
}

// DragEnd implements fyne.Draggable.
func (w *wheel) DragEnd() { w.release() }

// MouseIn implements desktop.Hoverable.
func (*wheel) MouseIn(*desktop.MouseEvent) {}

// MouseOut implements desktop.Hoverable.
func (*wheel) MouseOut() {}

// Scrolled implements fyne.Scrollable.
func (w *wheel) Scrolled(e *fyne.ScrollEvent) {
	const notch = 25 // Fyne's step for one
	w.turned.DX, w.turned.DY = w.turned.DX-e.Scrolled.DX/notch, w.turned.DY-e.Scrolled.DY/notch
	notches := image.Pt(int(w.turned.DX), int(w.turned.DY))
	w.turned.DX, w.turned.DY = w.turned.DX-float32(notches.X), w.turned.DY-float32(notches.Y)
	if notches != (image.Point{}) && w.locate(e.Position) {
		w.send(tool.Input{Kind: tool.Wheel, At: w.at, Notches: notches})
	}
}

// AcceptsTab implements fyne.Tabbable. The take-over key is the way out.
func (*wheel) AcceptsTab() bool { return true }

// TypedRune implements fyne.Focusable.
func (w *wheel) TypedRune(r rune) { w.send(tool.Input{Kind: tool.TextInput, Text: string(r)}) }

// TypedKey implements fyne.Focusable.
func (w *wheel) TypedKey(e *fyne.KeyEvent) {
	var held fyne.KeyModifier
	if w.Shift {
		held = fyne.KeyModifierShift
	}
	if chord := chordOf(held, e.Name); chord != nil && slices.Contains(unprinted, chord[len(chord)-1]) {
		w.send(tool.Input{Kind: tool.KeyInput, Keys: chord})
	}
}

// TypedShortcut implements fyne.Shortcutable. A paste types the user's own
// clipboard, which the surface does not share.
func (w *wheel) TypedShortcut(s fyne.Shortcut) {
	if paste, ok := s.(*fyne.ShortcutPaste); ok {
		if text := strings.TrimRight(paste.Clipboard.Content(), "\r\n"); text != "" {
			w.send(tool.Input{Kind: tool.TextInput, Text: text})
		}
		return
	}
	keys, ok := s.(fyne.KeyboardShortcut)
	if !ok {
		return
	}
	if chord := chordOf(keys.Mod(), keys.Key()); slices.ContainsFunc(w.own, chord.Equal) {
		kit.PassShortcut(w, s)
	} else if chord != nil {
		w.send(tool.Input{Kind: tool.KeyInput, Keys: chord})
	}
}

// CreateRenderer implements fyne.Widget.
func (w *wheel) CreateRenderer() fyne.WidgetRenderer {
	return w.Renderer(w, func() []fyne.CanvasObject { return nil })
}
