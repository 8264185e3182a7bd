package selftest

import (
	"cmp"
	"encoding/json"
	"image"
	"image/color"
	"io"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"chaperone/computer/selftest"
	"chaperone/ui/internal/kit"
)

// ShowTestWindow shows the window that [selftest.WindowCommand] describes. It quits the app when in ends.
func ShowTestWindow(a fyne.App, in io.Reader, out io.Writer) {
	events := json.NewEncoder(out)
	t := &target{report: func(e selftest.Event) { _ = events.Encode(e) }} // If the parent has gone, in ends too.
	t.ExtendBaseWidget(t)

	w := a.NewWindow(selftest.WindowTitle)
	w.SetPadded(false)
	w.SetContent(kit.Layers(kit.OnPainted(func() { t.report(selftest.Event{Kind: selftest.Drawn}) }), t))
	w.Canvas().SetOnTypedRune(func(r rune) { t.report(selftest.Event{Kind: selftest.Typed, Text: string(r)}) })
	if keys, ok := w.Canvas().(desktop.Canvas); ok {
		keys.SetOnKeyDown(func(e *fyne.KeyEvent) { t.report(selftest.Event{Kind: selftest.KeyDown, Text: string(e.Name)}) })
	}
	w.Resize(sizeOf(selftest.WindowSize))
	w.SetFixedSize(true)
	w.CenterOnScreen()
	go func() {
		for scenes := json.NewDecoder(in); ; {
			var scene selftest.Scene
			if scenes.Decode(&scene) != nil {
				fyne.Do(a.Quit)
				return
			}
			fyne.Do(func() {
				t.scene = scene
				t.Refresh()
			})
		}
	}()
	w.Show()
}

// A target draws a Scene, in the same colours under any theme and zoom, and reports the buttons of the mouse.
type target struct {
	widget.BaseWidget
	scene  selftest.Scene
	report func(selftest.Event)
}

func sizeOf(p image.Point) fyne.Size { return fyne.NewSize(float32(p.X), float32(p.Y)) }

func (t *target) CreateRenderer() fyne.WidgetRenderer {
	return kit.Draw(t, func() fyne.Size { return sizeOf(selftest.WindowSize) }, func(size fyne.Size) []fyne.CanvasObject {
		objects := []fyne.CanvasObject{kit.Place(canvas.NewRectangle(color.White), fyne.Position{}, size)}
		for i, corner := range selftest.Corners {
			at := fyne.NewPos(float32(corner.Min.X), float32(corner.Min.Y))
			objects = append(objects, kit.Place(canvas.NewRectangle(t.scene.Colour(i)), at, sizeOf(corner.Size())))
		}
		text := centred(cmp.Or(t.scene.Text, "Self-test: please leave the mouse and keyboard alone."))
		return append(objects, kit.Place(text, fyne.NewPos(0, 96), fyne.NewSize(size.Width, 30)))
	})
}

func centred(text string) *canvas.Text {
	return &canvas.Text{Text: text, Color: color.Black, TextSize: 18, Alignment: fyne.TextAlignCenter}
}

// MouseDown implements [desktop.Mouseable].
func (t *target) MouseDown(e *desktop.MouseEvent) { t.reportButton(selftest.ButtonDown, e) }

// MouseUp implements [desktop.Mouseable].
func (t *target) MouseUp(e *desktop.MouseEvent) { t.reportButton(selftest.ButtonUp, e) }

func (t *target) reportButton(kind selftest.EventKind, e *desktop.MouseEvent) {
	round := func(v float32) int { return int(math.Round(float64(v))) }
	t.report(selftest.Event{Kind: kind, At: image.Pt(round(e.AbsolutePosition.X), round(e.AbsolutePosition.Y))})
}
