package picture

import (
	"image"
	"image/color"
	"math"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"chaperone/agent/tool"
	"chaperone/ui/internal/kit"
)

// The marker is amber edged with black, so that it shows on any screenshot.
var markerColor = color.NRGBA{R: 0xff, G: 0x9f, B: 0x0a, A: 0xff}

var directions = map[string]fyne.Delta{"up": {DY: -1}, "down": {DY: 1}, "left": {DX: -1}, "right": {DX: 1}}

// marker draws what a Target would do, over a frame of the given size.
func marker(target tool.Target, frame image.Point, f Fit) []fyne.CanvasObject {
	u := kit.U(1)
	if f.size.Width < kit.U(500) {
		u *= 0.8
	}
	return outlined(u, func(p pen) []fyne.CanvasObject { return shapes(target, frame, f, p) })
}

// numbered marks a run of steps. Those on one element share a badge, which
// stands at its corner, clear of what the element shows.
func numbered(targets []tool.Target, frame image.Point, f Fit) (objects []fyne.CanvasObject) {
	var badges []fyne.CanvasObject
	for first := 0; first < len(targets); {
		target, last := targets[first], first
		for last+1 < len(targets) && len(targets[last+1].Path) == 0 && (targets[last+1].Box == target.Box || targets[last+1].Box.Empty()) {
			last++
		}
		objects = append(objects, outlined(kit.U(0.5), func(p pen) []fyne.CanvasObject { return shapes(target, frame, f, p) })...)
		label := strconv.Itoa(first + 1)
		if last > first {
			label += "–" + strconv.Itoa(last+1)
		}
		if box := target.Box.Intersect(image.Rectangle{Max: frame}); len(target.Path) > 0 && (box.Empty() || target.Name == "") {
			badges = append(badges, badge(label, f.Centre(target.Path[0]).AddXY(kit.U(16), -kit.U(12)), f)...)
		} else if !box.Empty() {
			badges = append(badges, badge(label, f.corner(image.Pt(box.Max.X, box.Min.Y)), f)...)
		}
		first = last + 1
	}
	return append(objects, badges...)
}

func badge(label string, centre fyne.Position, f Fit) []fyne.CanvasObject {
	text := &canvas.Text{Text: label, Color: color.Black, TextSize: kit.U(11), TextStyle: fyne.TextStyle{Bold: true}, Alignment: fyne.TextAlignCenter}
	size := fyne.NewSize(max(kit.U(18), text.MinSize().Width+kit.U(9)), kit.U(18))
	at := fyne.NewPos(
		min(max(centre.X-size.Width/2, f.origin.X), f.origin.X+f.size.Width-size.Width),
		min(max(centre.Y-size.Height/2, f.origin.Y), f.origin.Y+f.size.Height-size.Height))
	ground := &canvas.Rectangle{FillColor: markerColor, StrokeColor: color.Black, StrokeWidth: kit.U(1.2), CornerRadius: size.Height / 2}
	return []fyne.CanvasObject{kit.Place(ground, at, size), kit.Place(text, at, size)}
}

// crosshair marks a point in a close-up, and leaves what is there readable.
func crosshair(at fyne.Position, f Fit) []fyne.CanvasObject {
	return outlined(kit.U(0.8), func(p pen) []fyne.CanvasObject {
		objects := []fyne.CanvasObject{circle(&canvas.Circle{FillColor: p.color}, at, p.width*0.7)}
		for _, way := range []float32{-p.unit, p.unit} {
			if end := at.AddXY(0, 42*way); end.Y >= f.origin.Y && end.Y <= f.origin.Y+f.size.Height {
				objects = append(objects, p.line(at.AddXY(0, 22*way), end))
			}
		}
		return objects
	})
}

func outlined(unit float32, draw func(pen) []fyne.CanvasObject) []fyne.CanvasObject {
	return append(draw(pen{color.Black, 5.8 * unit, unit}), draw(pen{markerColor, 3.6 * unit, unit})...)
}

func shapes(target tool.Target, frame image.Point, f Fit, p pen) (objects []fyne.CanvasObject) {
	if box := target.Box.Intersect(image.Rectangle{Max: frame}); !box.Empty() {
		objects = append(objects, p.box(f.corner(box.Min).SubtractXY(4*p.unit, 4*p.unit), f.corner(box.Max).AddXY(4*p.unit, 4*p.unit)))
	}
	if len(target.Path) == 0 {
		return objects
	}
	points := make([]fyne.Position, len(target.Path))
	for i, point := range target.Path {
		points[i] = f.Centre(point)
	}
	last := len(points) - 1
	for i := 1; i < last; i++ {
		objects = append(objects, p.line(points[i-1], points[i]))
	}
	if last > 0 {
		objects = append(objects, p.arrow(points[last-1], points[last])...)
	}
	if d, ok := directions[target.Direction]; ok {
		from, to := 13*p.unit, 44*p.unit
		objects = append(objects, p.arrow(points[0].AddXY(d.DX*from, d.DY*from), points[0].AddXY(d.DX*to, d.DY*to))...)
	}
	return append(objects, p.ring(points[0], 13*p.unit), p.dot(points[0]))
}

type pen struct {
	color       color.Color
	width, unit float32
}

func (p pen) line(from, to fyne.Position) fyne.CanvasObject {
	return &canvas.Line{Position1: from, Position2: to, StrokeColor: p.color, StrokeWidth: p.width}
}

func (p pen) arrow(from, to fyne.Position) []fyne.CanvasObject {
	objects := []fyne.CanvasObject{p.line(from, to)}
	back := math.Atan2(float64(from.Y-to.Y), float64(from.X-to.X))
	for _, turn := range []float64{-0.55, 0.55} {
		sin, cos := math.Sincos(back + turn)
		objects = append(objects, p.line(to, to.AddXY(float32(cos)*13*p.unit, float32(sin)*13*p.unit)))
	}
	return objects
}

// Fyne draws a stroke inside its shape, so shapes grow by half the pen's width.

func (p pen) box(from, to fyne.Position) fyne.CanvasObject {
	box := &canvas.Rectangle{StrokeColor: p.color, StrokeWidth: p.width, CornerRadius: 3*p.unit + p.width/2}
	return kit.Place(box, from.SubtractXY(p.width/2, p.width/2), fyne.NewSize(to.X-from.X+p.width, to.Y-from.Y+p.width))
}

func (p pen) ring(centre fyne.Position, radius float32) fyne.CanvasObject {
	return circle(&canvas.Circle{StrokeColor: p.color, StrokeWidth: p.width}, centre, radius+p.width/2)
}

func (p pen) dot(centre fyne.Position) fyne.CanvasObject {
	return circle(&canvas.Circle{FillColor: p.color}, centre, p.unit+p.width/2)
}

func circle(c *canvas.Circle, centre fyne.Position, radius float32) fyne.CanvasObject {
	return kit.Place(c, centre.SubtractXY(radius, radius), fyne.NewSquareSize(2*radius))
}
