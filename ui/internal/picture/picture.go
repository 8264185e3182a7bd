// Package picture shows a screenshot with the next action marked on it.
package picture

import (
	"bytes"
	"image"
	"image/draw"
	"sync/atomic"

	"chaperone/agent/tool"
	"chaperone/internal/raster"
)

// A Picture is a decoded frame, at its own size and at each half of that. The
// graphics card scales only by less than two, which keeps small text smooth.
type Picture struct {
	Frame *tool.Frame
	sizes []*image.RGBA
	// marked is what a close-up is about, in its own pixels.
	marked *mark
}

const thumbnailWidth = 160

// newest lends its pixels to a frame that shows the same. A step's result, the live
// view and the next step's target mostly do, and each decoding takes megabytes.
var newest atomic.Pointer[Picture]

// New takes a while, so it is not for the main goroutine. It returns
// nil for no frame.
func New(frame *tool.Frame) *Picture {
	if frame == nil {
		return nil
	}
	if known := newest.Load(); known != nil && bytes.Equal(known.Frame.JPEG, frame.JPEG) {
		return &Picture{Frame: frame, sizes: known.sizes}
	}
	decoded, err := frame.Decode()
	if err != nil {
		return nil
	}
	full := raster.RGBA(decoded)
	p := &Picture{Frame: frame, sizes: []*image.RGBA{full}}
	for last := full; last.Rect.Dx() >= 2*thumbnailWidth && last.Rect.Dy() >= 2; {
		last = raster.Halve(last)
		p.sizes = append(p.sizes, last)
	}
	newest.Store(p)
	return p
}

// Thumbnail keeps only the smallest size.
func (p *Picture) Thumbnail() *Picture {
	return &Picture{Frame: p.Frame, sizes: []*image.RGBA{p.sizes[len(p.sizes)-1]}}
}

// atWidth returns the smallest size that has the given number of pixels across.
func (p *Picture) atWidth(pixels float32) *image.RGBA {
	best := p.sizes[0]
	for _, size := range p.sizes {
		if float32(size.Rect.Dx()) >= 0.9*pixels {
			best = size
		}
	}
	return best
}

// Around returns a part of the given size, as near to centred on an area as fits.
func (p *Picture) Around(area image.Rectangle, size image.Point) *Picture {
	whole := p.sizes[0]
	size = image.Pt(min(size.X, whole.Rect.Dx()), min(size.Y, whole.Rect.Dy()))
	corner := Clamp(area.Min.Add(area.Max).Sub(size).Div(2), whole.Rect.Size().Sub(size).Add(image.Pt(1, 1)))
	part := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(part, part.Rect, whole, corner, draw.Src)
	return &Picture{Frame: &tool.Frame{Size: size}, sizes: []*image.RGBA{part}}
}
