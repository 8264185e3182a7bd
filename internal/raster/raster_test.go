package raster_test

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"math/rand/v2"
	"runtime"
	"testing"

	"golang.org/x/image/draw"

	"chaperone/internal/raster"
)

// speckled is harder on a filter than any text: each colour of each pixel is off or full.
func speckled(area image.Rectangle) *image.RGBA {
	picture, random := image.NewRGBA(area.Inset(-3)), rand.New(rand.NewPCG(8, 1))
	for i := range picture.Pix {
		if i%4 == 3 || random.IntN(2) == 0 {
			picture.Pix[i] = 0xff
		}
	}
	return picture.SubImage(area).(*image.RGBA)
}

func TestScaleMatchesTheStandardCatmullRom(t *testing.T) {
	for _, c := range []struct {
		from image.Rectangle
		to   image.Point
	}{
		{image.Rect(0, 0, 480, 270), image.Pt(341, 192)},
		{image.Rect(-700, 13, 260, 553), image.Pt(341, 192)},
		{image.Rect(5, 5, 105, 45), image.Pt(200, 80)},
		{image.Rect(0, 0, 3000, 1), image.Pt(70, 1)},
		{image.Rect(0, 0, 1, 900), image.Pt(1, 800)},
	} {
		src, want := speckled(c.from), image.NewRGBA(image.Rectangle{Max: c.to})
		draw.CatmullRom.Scale(want, want.Rect, src, src.Rect, draw.Src, nil)
		for i, got := range raster.Scale(src, c.to).Pix {
			if off := int(got) - int(want.Pix[i]); off < -2 || off > 2 {
				t.Fatalf("from %v to %v, byte %d is %d, want %d", c.from, c.to, i, got, want.Pix[i])
			}
		}
	}
}

func TestHalveTakesTheMeanOfFour(t *testing.T) {
	src := speckled(image.Rect(10, 10, 41, 31))
	got := raster.Halve(src)
	if got.Rect != image.Rect(0, 0, 15, 10) {
		t.Fatalf("the bounds are %v", got.Rect)
	}
	for i, value := range got.Pix {
		at := src.PixOffset(10+i%got.Stride/4*2, 10+i/got.Stride*2) + i%4
		if sum := int(src.Pix[at]) + int(src.Pix[at+4]) + int(src.Pix[at+src.Stride]) + int(src.Pix[at+src.Stride+4]); int(value) != (sum+2)/4 {
			t.Fatalf("byte %d is %d, of the sum %d", i, value, sum)
		}
	}
}

func TestJPEGDecodesAsTheStandardOneDoes(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	decode := func(data []byte) *image.RGBA {
		picture, err := jpeg.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		return raster.RGBA(picture)
	}
	for _, cores := range []int{1, 2, 3, 32} {
		runtime.GOMAXPROCS(cores)
		for _, area := range []image.Rectangle{image.Rect(0, 0, 1, 1), image.Rect(-9, 7, 92, 72), image.Rect(0, 0, 64, 128), image.Rect(3, 3, 53, 800)} {
			src := speckled(area)
			var plain bytes.Buffer
			ours, err := raster.JPEG(src, 85)
			if err != nil || jpeg.Encode(&plain, src, &jpeg.Options{Quality: 85}) != nil {
				t.Fatal(err)
			}
			if got, want := decode(ours), decode(plain.Bytes()); got.Rect != want.Rect || !bytes.Equal(got.Pix, want.Pix) {
				t.Errorf("on %d cores, %v decodes to another picture", cores, area)
			}
		}
	}
}

func TestDecodeTopGivesTheFirstRows(t *testing.T) {
	data, _ := raster.JPEG(speckled(image.Rect(0, 0, 50, 300)), 85)
	whole, _ := jpeg.Decode(bytes.NewReader(data))
	for rows, want := range map[int]int{1: 1, 17: 17, 299: 299, 300: 300, 5000: 300} {
		top, err := raster.DecodeTop(data, rows)
		if err != nil || top.Bounds().Dy() != want || !bytes.HasPrefix(raster.RGBA(whole).Pix, raster.RGBA(top).Pix) {
			t.Errorf("%d rows are wrong (%v)", rows, err)
		}
	}
	for cut := range 700 {
		if _, err := raster.DecodeTop(data[:cut], 9); err == nil {
			t.Fatalf("the first %d bytes decode", cut)
		}
	}
}

func BenchmarkFullHD(b *testing.B) {
	src := image.NewRGBA(image.Rect(0, 0, 1920, 1080))
	draw.Draw(src, src.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.Draw(src, image.Rect(0, 0, 1920, 300), speckled(src.Rect), image.Point{}, draw.Src)
	small := raster.Scale(src, image.Pt(1366, 768))
	b.Run("scale", func(b *testing.B) {
		for b.Loop() {
			raster.Scale(src, small.Rect.Max)
		}
	})
	b.Run("scale with x-image-draw", func(b *testing.B) {
		scaler := draw.CatmullRom.NewScaler(1366, 768, 1920, 1080)
		for b.Loop() {
			scaler.Scale(small, small.Rect, src, src.Rect, draw.Src, nil)
		}
	})
	b.Run("encode", func(b *testing.B) {
		for b.Loop() {
			_, _ = raster.JPEG(small, 85)
		}
	})
}
