// Package likeness tells whether two pictures show the same words and signs.
//
// It compares edges, not colours: a hover effect or a dimmed window recolours
// text and leaves its edges in place. Of the edges that only one picture has,
// it overlooks the straight lines, which are carets, underlines and frames.
package likeness

import (
	"image"
	"slices"
)

const (
	// strong is the least difference between two neighbours that is an edge.
	strong = 64
	// fading is the factor by which an edge may weaken and still be there.
	fading = 5
)

// These lengths are in logical pixels.
const (
	// A line is longer than the strokes of ordinary text.
	lineLength = 12
	// A frame's side is longer still, and ends in a corner that may be round.
	sideLength, cornerSize = 20, 5
	// A mark is markPixels edges within markRadius of one, that are at least
	// markSize across in both directions.
	markPixels, markRadius, markSize = 5, 4, 3
)

// A Pair is two pictures that both hold Area. Pixels in Skip do not count.
type Pair struct {
	Before, After *image.RGBA
	Area          image.Rectangle
	Skip          []image.Rectangle
}

func (p Pair) counts(at image.Point) bool {
	return at.In(p.Area) && !slices.ContainsFunc(p.Skip, at.In)
}

// Equal reports whether the pixels are the same.
func (p Pair) Equal() bool {
	for at := range points(p.Area) {
		if p.Before.RGBAAt(at.X, at.Y) != p.After.RGBAAt(at.X, at.Y) && p.counts(at) {
			return false
		}
	}
	return true
}

// Alike reports whether nothing that could be read has come, gone or moved.
// The scale is the number of pixels to a logical one.
func (p Pair) Alike(scale int) bool {
	edges := p.unmatchedEdges()
	for _, line := range slices.Concat(edges.lines(right, scale), edges.lines(down, scale)) {
		for at := range points(line) {
			delete(edges, at)
		}
	}
	for at := range edges {
		if edges.markAt(at, scale) {
			return false
		}
	}
	return true
}

var right, down = image.Pt(1, 0), image.Pt(0, 1)

type pixelSet map[image.Point]bool

func (p Pair) unmatchedEdges() pixelSet {
	edges := pixelSet{}
	for at := range points(p.Area) {
		for _, step := range []image.Point{right, down} {
			next := at.Add(step)
			before, after := contrast(p.Before, at, next), contrast(p.After, at, next)
			if high := max(before, after); high >= strong && min(before, after)*fading < high && p.counts(at) && p.counts(next) {
				edges[at] = true
			}
		}
	}
	return edges
}

func contrast(picture *image.RGBA, p, q image.Point) int {
	a, b := picture.RGBAAt(p.X, p.Y), picture.RGBAAt(q.X, q.Y)
	gap := func(x, y uint8) uint8 { return max(x, y) - min(x, y) }
	return int(max(gap(a.R, b.R), gap(a.G, b.G), gap(a.B, b.B)))
}

// lines returns the unbroken lines in one direction, and the corners at their ends.
func (s pixelSet) lines(step image.Point, scale int) (found []image.Rectangle) {
	for start := range s {
		if s[start.Sub(step)] {
			continue
		}
		end, length := start, 1
		for ; s[end.Add(step)]; length++ {
			end = end.Add(step)
		}
		if length >= lineLength*scale {
			found = append(found, pixel(start).Union(pixel(end)))
		}
		if length >= sideLength*scale {
			found = append(found, pixel(start).Inset(-cornerSize*scale), pixel(end).Inset(-cornerSize*scale))
		}
	}
	return found
}

func (s pixelSet) markAt(centre image.Point, scale int) bool {
	var bounds image.Rectangle
	count := 0
	for at := range points(pixel(centre).Inset(-markRadius * scale)) {
		if s[at] {
			bounds = bounds.Union(pixel(at))
			count++
		}
	}
	return count >= markPixels*scale && min(bounds.Dx(), bounds.Dy()) > markSize*scale
}

func pixel(at image.Point) image.Rectangle { return image.Rect(at.X, at.Y, at.X+1, at.Y+1) }

func points(r image.Rectangle) func(yield func(image.Point) bool) {
	return func(yield func(image.Point) bool) {
		for y := r.Min.Y; y < r.Max.Y; y++ {
			for x := r.Min.X; x < r.Max.X; x++ {
				if !yield(image.Pt(x, y)) {
					return
				}
			}
		}
	}
}
