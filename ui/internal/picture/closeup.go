package picture

import (
	"cmp"
	"image"
	"image/color"
	"slices"

	"chaperone/agent/tool"
	"chaperone/internal/raster"
)

// These sizes are in logical pixels. A close-up that fits is shown at about its
// own size, and the largest can still be read.
var fitting, largest = image.Pt(340, 170), image.Pt(500, 290)

// leastGap is what stays of an empty stretch.
const leastGap = 14

// CloseUp returns a Target with its row, dialog or form, marked, or nil. A row
// may be as wide as the screen, so the empty stretches in it are made short.
func CloseUp(t tool.Target) *Picture {
	around := t.Surroundings()
	if around.Empty() {
		return nil
	}
	detail := New(t.Detail)
	if detail == nil {
		return nil
	}
	whole, density := detail.sizes[0], max(1, t.Detail.Density)
	inDetail := func(p image.Point) image.Point { return t.Detail.FromSurface(t.Frame.ToSurface(p)) }
	showsPoint := t.ShowsPoint()
	t = mapped(t, inDetail)
	area := mapped(tool.Target{Box: around}, inDetail).Box.Intersect(whole.Rect)
	if area.Empty() {
		return nil
	}
	columns := axis{whole, area, t, density, func(p image.Point) image.Point { return p }}.kept()
	rows := axis{whole, area, t, density, func(p image.Point) image.Point { return image.Pt(p.Y, p.X) }}.kept()

	part := image.NewRGBA(image.Rect(0, 0, len(columns), len(rows)))
	for y, row := range rows {
		for x, column := range columns {
			if part.SetRGBA(x, y, whole.RGBAAt(column.at, row.at)); column.cut || row.cut {
				part.SetRGBA(x, y, color.RGBA{R: 0x80, G: 0x80, B: 0x80, A: 0xff})
			}
		}
	}
	marked := mapped(t, func(p image.Point) image.Point { return image.Pt(indexOf(columns, p.X), indexOf(rows, p.Y)) })
	p := &Picture{Frame: &tool.Frame{Size: part.Rect.Size()}, sizes: []*image.RGBA{part}, marked: &mark{marked, showsPoint}}
	if density < 2 { // The graphics card's own filter would blur the letters.
		p.sizes = []*image.RGBA{raster.Scale(part, part.Rect.Size().Mul(2)), part}
	}
	return p
}

// mapped returns a Target with its places in other coordinates.
func mapped(t tool.Target, to func(image.Point) image.Point) tool.Target {
	for _, box := range []*image.Rectangle{&t.Box, &t.Context.Box, &t.Drop.Box} {
		if !box.Empty() {
			*box = image.Rectangle{Min: to(box.Min), Max: to(box.Max)}
		}
	}
	t.Path = slices.Clone(t.Path)
	for i, p := range t.Path {
		t.Path[i] = to(p)
	}
	return t
}

// A line is a column or a row of pixels that a close-up keeps. cut marks where some that showed something are left out.
type line struct {
	at  int
	cut bool
}

func indexOf(lines []line, at int) int {
	i, _ := slices.BinarySearchFunc(lines, at, func(l line, at int) int { return cmp.Compare(l.at, at) })
	return i
}

// An axis chooses a close-up's columns or, with turn swapping X and Y, its rows.
type axis struct {
	picture *image.RGBA
	area    image.Rectangle
	target  tool.Target
	density float64
	turn    func(image.Point) image.Point
}

func (a axis) pixels(logical int) int { return int(float64(logical) * a.density) }

// repeats reports whether a line looks like the one before it, allowing for JPEG.
func (a axis) repeats(at int) bool {
	const noise = 14
	for across := a.turn(a.area.Min).Y; across < a.turn(a.area.Max).Y; across++ {
		p, q := a.turn(image.Pt(at, across)), a.turn(image.Pt(at-1, across))
		if now, before := a.picture.RGBAAt(p.X, p.Y), a.picture.RGBAAt(q.X, q.Y); max(now.G, before.G)-min(now.G, before.G) > noise {
			return false
		}
	}
	return true
}

func (a axis) kept() (lines []line) {
	// depth is how far into an empty stretch each line lies.
	depth := map[int]int{}
	for at := a.turn(a.area.Min).X; at < a.turn(a.area.Max).X; at++ {
		if lines = append(lines, line{at: at}); a.repeats(at) {
			depth[at] = depth[at-1] + 1
		}
	}
	keep := func(count int, rank func(at int) int) {
		slices.SortStableFunc(lines, func(x, y line) int { return cmp.Compare(rank(x.at), rank(y.at)) })
		lines = lines[:min(count, len(lines))]
		slices.SortFunc(lines, func(x, y line) int { return cmp.Compare(x.at, y.at) })
	}
	needed := len(slices.DeleteFunc(slices.Clone(lines), func(l line) bool { return depth[l.at] > a.pixels(leastGap) }))
	keep(max(needed, a.pixels(a.turn(fitting).X)), func(at int) int { return depth[at] })

	if len(a.target.Path) == 0 && a.target.Context.Kind != tool.InRow {
		return lines // Keys may land anywhere in it.
	}
	squeezed := slices.Clone(lines)
	keep(a.pixels(a.turn(largest).X), func(at int) int { return a.distance(squeezed, at) })
	for i := 1; i < len(lines); i++ {
		if indexOf(squeezed, lines[i].at) > indexOf(squeezed, lines[i-1].at)+1 {
			lines[i].cut, lines[i-1].cut = true, true
		}
	}
	return lines
}

// distance counts the lines to what matters: the points that are touched, and the beginning of the context.
func (a axis) distance(lines []line, at int) int {
	t, here := a.target, indexOf(lines, at)
	anchors := slices.Concat(t.Path, []image.Point{cmp.Or(t.Box, a.area).Min, cmp.Or(t.Context.Box, t.Box, a.area).Min})
	least := len(lines)
	for _, anchor := range anchors {
		offset := here - indexOf(lines, a.turn(anchor).X)
		least = min(least, max(offset/2, -offset)) // Words go on after where they begin.
	}
	return least
}
