// Package raster scales and encodes screenshots, several times faster than the
// standard packages and with the same look. BenchmarkFullHD has the scaler of
// x/image/draw beside ours: its extra time would be most of a supervised click's.
package raster

import (
	"encoding/binary"
	"image"
	"image/draw"
	"math"
	"runtime"
	"sync"
)

// A pixel's three colours are worked on at once, in the lanes of one number. A
// lane holds a colour, plus a bias that keeps it above zero where the filter
// undershoots, times a weight.
const (
	laneBits   = 21
	weightBits = 10
	bias       = 128

	lanes  = 1 | 1<<laneBits | 1<<(2*laneBits)
	half   = lanes << (weightBits - 1)
	colour = 1<<(laneBits-weightBits) - 1
)

// A filter has the weights of the source pixels that make one pixel, from first on.
type filter struct {
	first   int
	weights []uint64 // the negative ones wrap around
}

func catmullRom(x float64) float64 {
	switch x = math.Abs(x); {
	case x < 1:
		return (1.5*x-2.5)*x*x + 1
	case x < 2:
		return ((-0.5*x+2.5)*x-4)*x + 2
	}
	return 0
}

func filters(from, to int) (all []filter, widest int) {
	step := float64(from) / float64(to)
	width := max(step, 1)
	for i := range to {
		centre := (float64(i)+0.5)*step - 0.5
		first, last := max(0, int(math.Ceil(centre-2*width))), min(from-1, int(centre+2*width))
		var total, sum, given float64
		for j := first; j <= last; j++ {
			total += catmullRom((float64(j) - centre) / width)
		}
		f := filter{first, make([]uint64, last-first+1)}
		for j := range f.weights { // rounding the running sum keeps the whole exact
			sum += catmullRom((float64(first+j)-centre)/width) / total
			upTo := math.Round(sum * (1 << weightBits))
			f.weights[j], given = uint64(int64(upTo-given)), upTo
		}
		all, widest = append(all, f), max(widest, len(f.weights))
	}
	return all, widest
}

// RGBA returns a picture as one of that type, which may be the same.
func RGBA(picture image.Image) *image.RGBA {
	if same, ok := picture.(*image.RGBA); ok {
		return same
	}
	out := image.NewRGBA(picture.Bounds())
	inBands(out.Rect.Dy(), 1, func(_, top, bottom int) {
		band := image.Rect(0, top, out.Rect.Dx(), bottom).Add(out.Rect.Min)
		draw.Draw(out, band, picture, band.Min, draw.Src)
	})
	return out
}

// Scale resizes a picture with the Catmull-Rom filter. The result is opaque.
func Scale(picture image.Image, size image.Point) *image.RGBA {
	src, dst := RGBA(picture), image.NewRGBA(image.Rectangle{Max: size})
	across, _ := filters(src.Rect.Dx(), size.X)
	down, reach := filters(src.Rect.Dy(), size.Y)
	inBands(size.Y, 1, func(_, top, bottom int) {
		width := src.Rect.Dx()
		ring, mixed := make([]uint64, reach*width), make([]uint64, width)
		row := func(y int) []uint64 { return ring[y%reach*width:][:width] }
		next := down[top].first
		for y := top; y < bottom; y++ {
			f := down[y]
			for ; next < f.first+len(f.weights); next++ {
				spread(row(next), src.Pix[next*src.Stride:])
			}
			clear(mixed)
			for i, weight := range f.weights {
				accumulate(mixed, row(f.first+i), weight)
			}
			for x, sum := range mixed {
				mixed[x] = (sum + half) >> weightBits & (colour * lanes)
			}
			gather(dst.Pix[y*dst.Stride:], mixed, across)
		}
	})
	return dst
}

func spread(row []uint64, pixels []byte) {
	for x := range row {
		p := uint64(binary.LittleEndian.Uint32(pixels[4*x:]))
		row[x] = (p&0xff | p&0xff00<<(laneBits-8) | p&0xff0000<<(2*laneBits-16)) + bias*lanes
	}
}

func accumulate(sums, row []uint64, weight uint64) {
	for x, p := range row[:len(sums)] {
		sums[x] += p * weight
	}
}

// clamped maps a biased colour to a byte.
var clamped = func() (table [colour + 1]uint8) {
	for i := range table {
		table[i] = uint8(min(max(i-bias, 0), 0xff))
	}
	return table
}()

func gather(pixels []byte, row []uint64, across []filter) {
	for x, f := range across {
		sum := uint64(half)
		for i, p := range row[f.first:][:len(f.weights)] {
			sum += p * f.weights[i]
		}
		sum >>= weightBits
		out := pixels[4*x:][:4]
		out[0], out[1], out[2], out[3] = clamped[sum&colour], clamped[sum>>laneBits&colour], clamped[sum>>(2*laneBits)&colour], 0xff
	}
}

// Halve returns a picture at half the size, each pixel the mean of four.
func Halve(src *image.RGBA) *image.RGBA {
	const alternate = 0x00ff00ff00ff00ff
	dst := image.NewRGBA(image.Rectangle{Max: src.Rect.Size().Div(2)})
	for y := range dst.Rect.Dy() {
		upper, lower, out := src.Pix[2*y*src.Stride:], src.Pix[(2*y+1)*src.Stride:], dst.Pix[y*dst.Stride:]
		for x := range dst.Rect.Dx() {
			a, b := binary.LittleEndian.Uint64(upper[8*x:]), binary.LittleEndian.Uint64(lower[8*x:])
			mean := func(sums uint64) uint32 { return uint32((sums+sums>>32+0x00020002)>>2) & 0x00ff00ff }
			binary.LittleEndian.PutUint32(out[4*x:], mean(a&alternate+b&alternate)|mean(a>>8&alternate+b>>8&alternate)<<8)
		}
	}
	return dst
}

// maxBands is past where more cores would help.
const maxBands = 8

// inBands shares rows out among the cores. All bands but the last have the same
// height, which is a multiple of unit.
func inBands(rows, unit int, work func(band, top, bottom int)) (height int) {
	const least = 64
	bands := min(runtime.GOMAXPROCS(0), maxBands)
	height = (max((rows+bands-1)/bands, least) + unit - 1) / unit * unit
	var all sync.WaitGroup
	for top := 0; top < rows; top += height {
		all.Go(func() { work(top/height, top, min(top+height, rows)) })
	}
	all.Wait()
	return height
}
