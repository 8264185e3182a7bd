package tool

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"image"
	"image/jpeg"

	"chaperone/internal/raster"
)

// Larger pictures cost a model more and make its aim worse.
const (
	maxFrameWidth  = 1366
	maxFrameHeight = 800
	frameQuality   = 85
)

// A Frame is a picture of part of a surface. It carries the one transform
// between its pixels and the surface's own coordinates, which the marker and
// the input both use. A Frame is never changed once made.
type Frame struct {
	// ID names the frame by its content.
	ID   string      `json:"id" scrub:"-"`
	Size image.Point `json:"size"`
	// Area is what the frame shows, in the surface's coordinates.
	Area image.Rectangle `json:"area"`
	// URL is the address of the page shown, in a browser.
	URL  string `json:"url,omitempty" scrub:"address"`
	JPEG []byte `json:"-"`
	// Density is how many of a Detail's pixels make a logical one. Zero means 1.
	Density float64 `json:"-"`
}

// FrameSize returns the size of the frame made from a picture of the given
// size: the same up to 1366×800, and otherwise scaled down to fit in that.
func FrameSize(picture image.Point) image.Point {
	w, h := picture.X, picture.Y
	switch {
	case w <= maxFrameWidth && h <= maxFrameHeight:
		return picture
	case w*maxFrameHeight >= h*maxFrameWidth:
		return image.Pt(maxFrameWidth, max(1, (h*maxFrameWidth+w/2)/w))
	default:
		return image.Pt(max(1, (w*maxFrameHeight+h/2)/h), maxFrameHeight)
	}
}

// NewFrame scales and encodes a picture of the given area of a surface.
func NewFrame(picture image.Image, area image.Rectangle) (*Frame, error) {
	bounds := picture.Bounds()
	if bounds.Empty() || area.Empty() {
		return nil, fmt.Errorf("cannot make a frame of the empty area %v", area)
	}
	size := FrameSize(bounds.Size())
	if size != bounds.Size() {
		picture = raster.Scale(picture, size)
	}
	data, err := raster.JPEG(picture, frameQuality)
	if err != nil {
		return nil, fmt.Errorf("encoding a frame: %w", err)
	}
	return FrameOf(data, size, area), nil
}

// NewDetail encodes a picture of an area at its own size, for [Target.Detail].
func NewDetail(picture image.Image, area image.Rectangle, density float64) (*Frame, error) {
	data, err := raster.JPEG(picture, frameQuality)
	detail := FrameOf(data, picture.Bounds().Size(), area)
	detail.Density = density
	return detail, err
}

// FrameOf makes a Frame of a ready JPEG of the given size.
func FrameOf(data []byte, size image.Point, area image.Rectangle) *Frame {
	sum := sha256.Sum256(data)
	return &Frame{ID: hex.EncodeToString(sum[:16]), Size: size, Area: area, JPEG: data}
}

// Decode returns the frame's pixels.
func (f *Frame) Decode() (image.Image, error) {
	return jpeg.Decode(bytes.NewReader(f.JPEG))
}

// Contains reports whether p is one of the frame's pixels.
func (f *Frame) Contains(p image.Point) bool {
	return p.In(image.Rectangle{Max: f.Size})
}

// ToSurface returns the point of the surface under the centre of pixel p.
func (f *Frame) ToSurface(p image.Point) image.Point {
	return rescale(p, f.Size, f.Area.Size()).Add(f.Area.Min)
}

// FromSurface returns the pixel that shows the surface's point p. It lies
// outside the frame if p lies outside Area.
func (f *Frame) FromSurface(p image.Point) image.Point {
	return rescale(p.Sub(f.Area.Min), f.Area.Size(), f.Size)
}

func rescale(p, from, to image.Point) image.Point {
	axis := func(v, from, to int) int {
		n, d := (2*v+1)*to, 2*from
		if n < 0 {
			n -= d - 1 // round down, so that a point just outside stays outside
		}
		return n / d
	}
	return image.Pt(axis(p.X, from.X, to.X), axis(p.Y, from.Y, to.Y))
}
