// Package marks draws what stands on the user's own screen while the agent works
// there. Its pictures have their place on the screen as their bounds.
package marks

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"chaperone/computer/screen"
)

// Amber edged with black shows on anything.
var amber = image.NewUniform(color.RGBA{R: 0xff, G: 0x9f, B: 0x0a, A: 0xff})

// Border returns the four sides of a frame around a monitor.
func Border(monitor image.Rectangle, scale int) (sides []*image.RGBA) {
	for _, side := range screen.Without([]image.Rectangle{monitor}, monitor.Inset(3*scale)) {
		picture := image.NewRGBA(side)
		draw.Draw(picture, side, amber, image.Point{}, draw.Src)
		sides = append(sides, picture)
	}
	return sides
}

// A Mark is what one step would touch.
type Mark struct {
	// Box is the element, and Around are its context and where a drag ends.
	Box    image.Rectangle
	Around []image.Rectangle
	// Path has the points of a drag, or a point that Box does not tell.
	Path  []image.Point
	Label string
}

type pen struct {
	*image.RGBA
	scale int
	// panels are the areas that are kept clear of labels.
	panels []image.Rectangle
}

// Draw returns one picture of the marks, or nil if none is on the monitor. Nothing
// is drawn over the panels, which are the program's own windows.
func Draw(all []Mark, monitor image.Rectangle, panels []image.Rectangle, scale int) *image.RGBA {
	const margin = 110
	var area image.Rectangle
	for _, m := range all {
		area = area.Union(m.extent(scale))
	}
	if !area.Overlaps(monitor) {
		return nil
	}
	p := pen{image.NewRGBA(area.Inset(-margin * scale).Intersect(monitor)), scale, panels}
	for _, m := range all {
		p.mark(m)
	}
	for _, m := range all {
		p.label(m)
	}
	for _, panel := range panels { // A line across a card would strike its words out.
		draw.Draw(p.RGBA, panel, image.Transparent, image.Point{}, draw.Src)
	}
	return p.RGBA
}

func (m Mark) extent(scale int) image.Rectangle {
	extent := m.Box
	for _, box := range m.Around {
		extent = extent.Union(box)
	}
	for _, at := range m.Path {
		extent = extent.Union(around(at, 16*scale))
	}
	return extent
}

func around(at image.Point, radius int) image.Rectangle {
	return image.Rectangle{Min: at, Max: at}.Inset(-radius)
}

func (p pen) mark(m Mark) {
	s := p.scale
	for _, box := range m.Around {
		if !box.In(m.Box.Inset(-8 * s)) {
			p.dashes(box.Inset(-3 * s).Intersect(p.Rect))
		}
	}
	if !m.Box.Empty() {
		p.ring(m.Box.Inset(-2*s), 3*s)
	}
	if len(m.Path) == 0 {
		return
	}
	// The line leaves the words at both its ends clear.
	first, last := m.Path[0], m.Path[len(m.Path)-1]
	for i, ink := range []image.Image{image.Black, amber} {
		for _, at := range screen.Trace(m.Path) {
			if !at.In(m.Box) && !at.In(around(first, 12*s)) && !at.In(around(last, 12*s)) {
				draw.Draw(p, around(at, (2-i)*s), ink, image.Point{}, draw.Src)
			}
		}
	}
	p.ring(around(last, 11*s), 11*s)
}

// fill paints the pixels whose distance outside a box with round corners is in a range.
func (p pen) fill(box image.Rectangle, radius, from, to int, ink color.Color) {
	core, area := box.Inset(radius), box.Inset(-to).Intersect(p.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			dx, dy := max(core.Min.X-x, x+1-core.Max.X, 0), max(core.Min.Y-y, y+1-core.Max.Y, 0)
			if outside := math.Hypot(float64(dx), float64(dy)) - float64(radius); outside > float64(from) && outside <= float64(to) {
				p.Set(x, y, ink)
			}
		}
	}
}

func (p pen) ring(box image.Rectangle, radius int) {
	p.fill(box, radius, 0, 5*p.scale, color.Black)
	p.fill(box, radius, p.scale, 4*p.scale, amber)
}

func (p pen) dashes(box image.Rectangle) {
	dash := 6 * p.scale
	for _, side := range screen.Without([]image.Rectangle{box}, box.Inset(2*p.scale)) {
		for y := side.Min.Y; y < side.Max.Y; y++ {
			for x := side.Min.X; x < side.Max.X; x++ {
				if along := map[bool]int{true: x - side.Min.X, false: y - side.Min.Y}[side.Dx() > side.Dy()]; along%(2*dash) < dash+dash/3 {
					p.Set(x, y, amber)
				}
			}
		}
	}
}

func (p pen) isClear(box image.Rectangle) bool { return !slices.ContainsFunc(p.panels, box.Overlaps) }

// label writes a mark's word beside it, outside what it marks.
func (p pen) label(m Mark) {
	s, marked := p.scale, m.extent(p.scale)
	typeface, _ := opentype.Parse(gobold.TTF) // The font is built in, and so are the options.
	face, _ := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(12 * s), DPI: 72})
	size := image.Pt(font.MeasureString(face, m.Label).Ceil()+16*s, 22*s)
	level := (m.Box.Min.Y + m.Box.Max.Y - size.Y) / 2
	if m.Box.Empty() && len(m.Path) > 0 {
		level = m.Path[0].Y - size.Y/2
	}
	for _, corner := range []image.Point{{X: marked.Max.X + 12*s, Y: level}, {X: marked.Min.X - 12*s - size.X, Y: level}, {X: marked.Min.X, Y: marked.Min.Y - 10*s - size.Y}} {
		if box := (image.Rectangle{Min: corner, Max: corner.Add(size)}); box.In(p.Rect) && p.isClear(box) && !marked.Empty() {
			p.fill(box, size.Y/2, -size.Y, s, color.Black)
			p.fill(box, size.Y/2, -size.Y, 0, amber)
			(&font.Drawer{Dst: p, Src: image.Black, Face: face, Dot: fixed.P(corner.X+8*s, corner.Y+15*s)}).DrawString(m.Label)
			return
		}
	}
}
