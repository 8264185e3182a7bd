// Package quartz is the driver for macOS. It calls the system through purego, so
// that it can be checked without a Mac. The files with no _darwin in their name
// hold all that can be tested anywhere.
package quartz

import (
	"image"
	"math"
)

// A point, a size and a rect are Core Graphics', in points from the top left of the main display.
type (
	point struct{ X, Y float64 }
	size  struct{ W, H float64 }
	rect  struct {
		Origin point
		Size   size
	}
)

// A density is the number of pixels to a point. Displays may differ in theirs,
// so the densest one's stands for all, and the desktop has one grid of pixels.
type density float64

func (d density) pixels(r rect) image.Rectangle {
	at := func(v float64) int { return int(math.Round(v * float64(d))) }
	return image.Rect(at(r.Origin.X), at(r.Origin.Y), at(r.Origin.X+r.Size.W), at(r.Origin.Y+r.Size.H))
}

func (d density) points(r image.Rectangle) rect {
	f := float64(d)
	return rect{point{float64(r.Min.X) / f, float64(r.Min.Y) / f}, size{float64(r.Dx()) / f, float64(r.Dy()) / f}}
}

// centreOf returns the middle of a pixel.
func (d density) centreOf(p image.Point) point {
	return point{(float64(p.X) + 0.5) / float64(d), (float64(p.Y) + 0.5) / float64(d)}
}

// flipped turns a point into AppKit's coordinates, which go up from the foot of the main display.
func (p point) flipped(mainHeight float64) point { return point{p.X, mainHeight - p.Y} }

// flipped turns a rect into AppKit's coordinates, where its origin is its bottom left.
func (r rect) flipped(mainHeight float64) rect {
	return rect{point{r.Origin.X, r.Origin.Y + r.Size.H}.flipped(mainHeight), r.Size}
}

// dockedAt returns the top left corner for a window at a display's top right,
// in AppKit's coordinates.
func dockedAt(display rect, width, mainHeight float64) point {
	const menuBar = 40
	return point{display.Origin.X + display.Size.W - width, display.Origin.Y + menuBar}.flipped(mainHeight)
}
