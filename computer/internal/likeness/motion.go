package likeness

import "image"

// These lengths are in logical pixels.
const (
	tileSize = 8
	// A clock's tick is at most tickWidth wide, and its other digits lie within digitsReach.
	tickWidth, digitsReach = 40, 64
)

// A Motion finds what changes by itself in pictures of one area: a clock, which
// ticks in a narrow place, or a spinner or a video, which never rests. A list
// that is sorted again and again is neither.
type Motion struct {
	// Scale is the number of pixels to a logical one.
	Scale int

	last *image.RGBA
	// ticks counts each tile's narrow changes, and changes all of them.
	ticks, changes map[image.Point]int
	pictures       int
}

// Add takes the next picture, and reports whether enough have been seen.
func (m *Motion) Add(picture *image.RGBA) (enough bool) {
	if m.pictures++; m.last == nil {
		m.last, m.ticks, m.changes = picture, map[image.Point]int{}, map[image.Point]int{}
		return false
	}
	changed, tiles := pixelSet{}, pixelSet{}
	for at := range points(picture.Rect) {
		if picture.RGBAAt(at.X, at.Y) != m.last.RGBAAt(at.X, at.Y) {
			changed[at] = true
		}
	}
	for at := range changed {
		// A caret is thinner than this. It blinks too, and must not excuse the text beside it.
		if changed[at.Add(right.Mul(markSize*m.Scale))] {
			tiles[at.Sub(picture.Rect.Min).Div(tileSize*m.Scale)] = true
		}
	}
	for tile := range tiles {
		if m.changes[tile]++; !isWide(tiles, tile) {
			m.ticks[tile]++
		}
	}
	m.last = picture
	// No clock can have ticked unseen in this many pictures.
	return m.pictures > 15 && len(m.changes) == 0
}

// isWide reports whether the changed tiles in line with one, and near it, span more than a tick does.
func isWide(tiles pixelSet, tile image.Point) bool {
	const span = tickWidth / tileSize
	first, last := tile.X, tile.X
	for x := tile.X - 2*span; x <= tile.X+2*span; x++ {
		if tiles[image.Pt(x, tile.Y)] {
			first, last = min(first, x), max(last, x)
		}
	}
	return last-first > span
}

// Areas returns what has moved.
func (m *Motion) Areas() (areas []image.Rectangle) {
	size, reach := tileSize*m.Scale, image.Pt(digitsReach, tileSize).Mul(m.Scale)
	for tile, changes := range m.changes {
		box := image.Rectangle{Min: tile.Mul(size), Max: tile.Add(image.Pt(1, 1)).Mul(size)}.Add(m.last.Rect.Min)
		if 3*changes >= m.pictures {
			areas = append(areas, box.Inset(-size))
		} else if m.ticks[tile] >= 2 {
			areas = append(areas, image.Rectangle{Min: box.Min.Sub(reach), Max: box.Max.Add(image.Pt(size, size))})
		}
	}
	return areas
}
