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

// A mark is a Target as it is drawn.
type mark struct {
	tool.Target
	showsPoint bool
}

func markOf(target tool.Target) mark { return mark{target, target.ShowsPoint()} }

// marker draws what a Target would do, over a frame of the given size.
func marker(m mark, frame image.Point, f Fit) (objects []fyne.CanvasObject) {
	u := kit.U(1)
	if f.size.Width < kit.U(500) {
		u *= 0.7
	}
	for _, around := range []image.Rectangle{m.Context.Box, m.Drop.Box} {
		if !around.In(m.Box.Inset(-8)) {
			around = around.Inset(-3).Intersect(image.Rectangle{Max: frame})
			objects = append(objects, pen{markerColor, 2 * u, u}.dashes(f.corner(around.Min), f.corner(around.Max))...)
		}
	}
	return append(objects, outlined(u, func(p pen) []fyne.CanvasObject { return shapes(m, frame, f, p) })...)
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
		objects = append(objects, outlined(kit.U(0.5), func(p pen) []fyne.CanvasObject { return shapes(markOf(target), frame, f, p) })...)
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

func outlined(unit float32, draw func(pen) []fyne.CanvasObject) []fyne.CanvasObject {
	return append(draw(pen{color.Black, 5.8 * unit, unit}), draw(pen{markerColor, 3.6 * unit, unit})...)
}

func shapes(target mark, frame image.Point, f Fit, p pen) (objects []fyne.CanvasObject) {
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
		// The arrow leaves the words at both its ends clear.
		from, to := towards(points[last-1], points[last], 20*p.unit), towards(points[last], points[last-1], 16*p.unit)
		objects = append(objects, p.arrow(from, to)...)
	}
	if d, ok := directions[target.Direction]; ok {
		from, to := 13*p.unit, 44*p.unit
		objects = append(objects, p.arrow(points[0].AddXY(d.DX*from, d.DY*from), points[0].AddXY(d.DX*to, d.DY*to))...)
	}
	if target.showsPoint || target.Direction != "" {
		objects = append(objects, p.pointAt(points[0], f)...)
	}
	return objects
}

// towards returns the point at a distance on the way from one to another, or a third of the way if that is less.
func towards(from, to fyne.Position, distance float32) fyne.Position {
	way := to.Subtract(from)
	part := min(distance/max(1, float32(math.Hypot(float64(way.X), float64(way.Y)))), 1.0/3)
	return from.AddXY(way.X*part, way.Y*part)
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

// pointAt marks a point from above and below, which leaves its line of text readable.
func (p pen) pointAt(at fyne.Position, f Fit) (objects []fyne.CanvasObject) {
	for _, way := range []float32{-p.unit, p.unit} {
		if far := at.AddXY(0, 34*way); far.Y >= f.origin.Y && far.Y <= f.origin.Y+f.size.Height {
			objects = append(objects, p.arrow(far, at.AddXY(0, 13*way))...)
		}
	}
	return objects
}

func (p pen) dashes(from, to fyne.Position) (objects []fyne.CanvasObject) {
	dash := 7 * p.unit
	for x := from.X; x < to.X; x += 1.7 * dash {
		objects = append(objects, p.line(fyne.NewPos(x, from.Y), fyne.NewPos(min(x+dash, to.X), from.Y)), p.line(fyne.NewPos(x, to.Y), fyne.NewPos(min(x+dash, to.X), to.Y)))
	}
	for y := from.Y; y < to.Y; y += 1.7 * dash {
		objects = append(objects, p.line(fyne.NewPos(from.X, y), fyne.NewPos(from.X, min(y+dash, to.Y))), p.line(fyne.NewPos(to.X, y), fyne.NewPos(to.X, min(y+dash, to.Y))))
	}
	return objects
}
