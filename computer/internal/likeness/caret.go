package likeness

import (
	"bytes"
	"image"
)

// The largest caret, in logical pixels.
const caretWidth, caretHeight = 3, 48

// SameButForCaret reports whether two pictures of an area differ by a caret at most. GTK 4
// fades its caret in and out, so that a window with one is never still.
func SameButForCaret(a, b *image.RGBA, scale int) bool {
	if a.Rect != b.Rect {
		return false
	}
	var changed image.Rectangle
	for y, width := a.Rect.Min.Y, 4*a.Rect.Dx(); y < a.Rect.Max.Y; y++ {
		if bytes.Equal(a.Pix[a.PixOffset(a.Rect.Min.X, y):][:width], b.Pix[b.PixOffset(a.Rect.Min.X, y):][:width]) {
			continue
		}
		for x := a.Rect.Min.X; x < a.Rect.Max.X; x++ {
			if a.RGBAAt(x, y) != b.RGBAAt(x, y) {
				changed = changed.Union(pixel(image.Pt(x, y)))
			}
		}
		if changed.Dx() > caretWidth*scale || changed.Dy() > caretHeight*scale {
			return false
		}
	}
	return true
}
