package likeness

import "image"

// These lengths are in logical pixels.
const (
	// A row reaches at most rowReach from a point in it, and plainReach if no frame shows.
	rowReach, plainReach = 30, 12
	// A control is known again by controlReach on each side of the point, and its twin lies within twinReach.
	controlReach, twinReach = 36, 160
)

func isEdge(picture *image.RGBA, at, step image.Point) bool {
	const faint = 14 // the frame of a button may be much fainter than its words
	return contrast(picture, at, at.Add(step)) >= faint
}

// RowAt returns the strip of an area that has the height of the control at a point.
func RowAt(picture *image.RGBA, area image.Rectangle, p image.Point, scale int) image.Rectangle {
	isLine := func(y, fromX, toX int) bool {
		for x := fromX; x < toX; x++ {
			if !isEdge(picture, image.Pt(x, y), down) {
				return false
			}
		}
		return true
	}
	frame := func(step int) int {
		for y := p.Y; y != p.Y+step*rowReach*scale; y += step {
			if length := sideLength * scale; isLine(y, p.X-length, p.X) || isLine(y, p.X, p.X+length) {
				return y
			}
		}
		return p.Y + step*plainReach*scale
	}
	top, bottom := frame(-1), frame(1)
	if bottom-top < plainReach*scale { // those were a frame's two sides, or an underline
		top, bottom = p.Y-plainReach*scale, p.Y+plainReach*scale
	}
	return image.Rect(area.Min.X, top, area.Max.X, bottom+1).Intersect(area)
}

// IsRepeated reports whether the words or the sign at a point of a row come again
// straight above or below, as a button does in a list.
func IsRepeated(picture *image.RGBA, area, row image.Rectangle, p image.Point, scale int) bool {
	control := image.Rect(p.X-controlReach*scale, row.Min.Y+2*scale, p.X+controlReach*scale, row.Max.Y-2*scale).Intersect(area.Inset(1))
	isStroke := func(at image.Point) bool { return contrast(picture, at, at.Add(right)) >= strong }
	var strokes []image.Point
	columns := map[int]bool{}
	for at := range points(control) {
		if isStroke(at) {
			strokes, columns[at.X] = append(strokes, at), true
		}
	}
	for offset := -twinReach * scale; offset <= twinReach*scale && len(columns) > 2*markSize*scale; offset++ {
		shift := image.Pt(0, offset)
		if twin := control.Add(shift); twin.In(area) && !twin.Overlaps(control) && agree(strokes, twin, shift, isStroke) {
			return true
		}
	}
	return false
}

// agree allows for a tenth of the strokes, which a hover effect may gain or lose.
func agree(strokes []image.Point, twin image.Rectangle, shift image.Point, isStroke func(image.Point) bool) bool {
	slack := len(strokes) / 10
	for _, at := range strokes {
		if !isStroke(at.Add(shift)) {
			if slack--; slack < 0 {
				return false
			}
		}
	}
	count := 0
	for at := range points(twin) {
		if isStroke(at) {
			count++
		}
	}
	return count <= len(strokes)+len(strokes)/5
}
