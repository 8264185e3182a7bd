package selftest

import (
	"image"
	"image/color"
	"slices"
)

// The test window is white, with a square in each corner. Its measures are in logical pixels.
var (
	WindowSize = image.Pt(680, 440)
	// Corners go clockwise from the top left.
	Corners = [4]image.Rectangle{image.Rect(16, 16, 80, 80), image.Rect(600, 16, 664, 80), image.Rect(600, 360, 664, 424), image.Rect(16, 360, 80, 424)}
	Colours = [4]color.RGBA{{R: 255, A: 255}, {G: 255, A: 255}, {B: 255, A: 255}, {R: 255, G: 255, A: 255}}
	// CoverColour is nowhere in the test window.
	CoverColour = color.RGBA{R: 255, B: 255, A: 255}

	cornerNames  = [4]string{"top left", "top right", "bottom right", "bottom left"}
	white, black = color.RGBA{R: 255, G: 255, B: 255, A: 255}, color.RGBA{A: 255}
)

// Colour returns that of one of the Corners.
func (s Scene) Colour(corner int) color.RGBA { return Colours[(corner+s.Turn)%len(Colours)] }

// pure returns the nearest colour whose channels are all off or full, as a display's profile shifts them.
func pure(c color.RGBA) color.RGBA {
	level := func(v uint8) uint8 { return 255 * (v / 140) }
	return color.RGBA{R: level(c.R), G: level(c.G), B: level(c.B), A: 255}
}

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// apart returns the greater of the distances across and down.
func apart(p, q image.Point) int { return max(p.X-q.X, q.X-p.X, p.Y-q.Y, q.Y-p.Y) }

// squaresOf returns the solid squares of a colour that are larger than a title bar's buttons.
func squaresOf(picture *image.RGBA, colour color.RGBA) (squares []image.Rectangle) {
	const smallest = 44
	has := func(p image.Point) bool { return p.In(picture.Rect) && pure(picture.RGBAAt(p.X, p.Y)) == colour }
	run := func(from, step image.Point) (n int) {
		for has(from.Add(step.Mul(n))) {
			n++
		}
		return n
	}
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y += smallest / 2 {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x += smallest / 2 {
			if p := image.Pt(x, y); has(p) && !slices.ContainsFunc(squares, p.In) {
				box := image.Rect(x+1-run(p, image.Pt(-1, 0)), y+1-run(p, image.Pt(0, -1)), x+run(p, image.Pt(1, 0)), y+run(p, image.Pt(0, 1)))
				if box.Dx() >= smallest && max(box.Dx()-box.Dy(), box.Dy()-box.Dx()) <= 2 && has(centre(box)) {
					squares = append(squares, box)
				}
			}
		}
	}
	return squares
}

// findCorners returns where a picture has the Corners of a Scene, at whatever scale.
func findCorners(picture *image.RGBA, scene Scene) (found [4]image.Rectangle, ok bool) {
	span := centre(Corners[2]).Sub(centre(Corners[0]))
	at := func(corner int, p image.Point) bool {
		for _, found[corner] = range squaresOf(picture, scene.Colour(corner)) {
			if apart(centre(found[corner]), p) <= 2 {
				return true
			}
		}
		return false
	}
	for _, found[0] = range squaresOf(picture, scene.Colour(0)) {
		for _, found[2] = range squaresOf(picture, scene.Colour(2)) {
			first, last := centre(found[0]), centre(found[2])
			inProportion := first.Add(span.Mul(last.X - first.X).Div(span.X))
			if last.X > first.X && apart(last, inProportion) <= 3 && at(1, image.Pt(last.X, first.Y)) && at(3, image.Pt(first.X, last.Y)) {
				return found, true
			}
		}
	}
	return found, false
}

// share returns the part of an area, from 0 to 1, whose colours satisfy match. Nothing legible fits between its samples.
func share(picture *image.RGBA, area image.Rectangle, match func(color.RGBA) bool) float64 {
	const step = 4
	var matching, all float64
	for y := area.Min.Y; y < area.Max.Y; y += step {
		for x := area.Min.X; x < area.Max.X; x += step {
			if all++; match(picture.RGBAAt(x, y)) {
				matching++
			}
		}
	}
	return matching / max(all, 1)
}
