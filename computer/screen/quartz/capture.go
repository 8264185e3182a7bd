package quartz

import (
	"image"
	"slices"

	"chaperone/computer/screen"
)

// visibleIDs returns the windows that a picture may be made of.
func visibleIDs(stack screen.Stack) (ids []uint64) {
	for _, w := range stack {
		if w.Refusal() == nil {
			ids = append(ids, w.ID)
		}
	}
	return ids
}

// blackAreas takes the windows from before and after a picture, as one can open
// or move meanwhile. One of ours is black only if it is not known to be left out.
func blackAreas(before, after screen.Stack, leftOut func(id uint64) bool) (areas []image.Rectangle) {
	for _, w := range slices.Concat(before, after) {
		if w.Refusal() != nil && (w.Owner != screen.Own || !leftOut(w.ID)) {
			areas = append(areas, w.Area)
		}
	}
	return areas
}

// inBitmap returns where a part of the desktop is in a bitmap of an area, whose rows Core Graphics counts from the foot.
func inBitmap(part, area image.Rectangle) rect {
	return rect{point{float64(part.Min.X - area.Min.X), float64(area.Max.Y - part.Max.Y)}, size{float64(part.Dx()), float64(part.Dy())}}
}
