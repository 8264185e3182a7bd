package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"
)

// A Style is the ground and the padding of a Box.
type Style struct {
	Fill, Stroke Color
	Radius       float32
	PadX, PadY   float32
}

// The styles of a quotation, of the frame around a list, and of a question above a screen's content.
var (
	Inset     = Style{Fill: Well, Stroke: Edge, Radius: 7, PadX: 10, PadY: 8}
	ListFrame = Style{Fill: Paper, Stroke: Edge, Radius: 10, PadX: 4, PadY: 4}
	Prompt    = Style{Fill: Paper, Stroke: Blue, Radius: 10, PadX: 14, PadY: 8}
)

func (s Style) rectangle(size fyne.Size) *canvas.Rectangle {
	r := &canvas.Rectangle{FillColor: paint(s.Fill), StrokeColor: paint(s.Stroke), CornerRadius: min(U(s.Radius), size.Height/2)}
	if s.Stroke != "" {
		r.StrokeWidth = U(1)
	}
	return Place(r, fyne.Position{}, size)
}

// Box puts content on a ground.
func Box(style Style, content fyne.CanvasObject) *fyne.Container {
	g := &background{style: style}
	g.ExtendBaseWidget(g)
	return Layers(g, Pad(style.PadX, style.PadY, content))
}

// Card is the Box that most things stand in.
func Card(stroke Color, content fyne.CanvasObject) *fyne.Container {
	return Box(Style{Fill: Paper, Stroke: stroke, Radius: 10, PadX: 14, PadY: 14}, content)
}

// Pill is a short label on the ground that goes with its ink.
func Pill(text string, ink Color) *fyne.Container {
	return Box(Style{Fill: fills[ink], Radius: 20, PadX: 10, PadY: 3}, Label(text, Font{Size: 12, Bold: true, Color: ink}))
}

// Notice is a sentence on the ground that goes with its ink.
func Notice(text string, ink Color) *fyne.Container {
	return Box(Style{Fill: fills[ink], Radius: 7, PadX: 10, PadY: 6}, Wrapped(text, Font{Size: 13, Color: ink}))
}

var fills = map[Color]Color{Ink: Grey, Amber: AmberFill, Red: RedFill, Green: GreenFill, Blue: BlueFill}

// TopBar is the row at the head of a screen.
func TopBar(items ...fyne.CanvasObject) *fyne.Container {
	return Column(0, Box(Style{Fill: Bar, PadX: 16, PadY: 10}, Sized(0, 36, Row(10, items...))), Sized(0, 1, Box(Style{Fill: Edge}, Layers())))
}

type background struct {
	widget.BaseWidget
	style Style
}

func (g *background) CreateRenderer() fyne.WidgetRenderer {
	return Draw(g, NoSize, func(size fyne.Size) []fyne.CanvasObject {
		return []fyne.CanvasObject{g.style.rectangle(size)}
	})
}
