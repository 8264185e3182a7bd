package history

import (
	"image"
	"image/color"
	"math"
	"strings"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/internal/plain"
)

var (
	pictureArea = image.Rect(0, 0, 960, 600)
	slideArea   = image.Rect(0, 0, 960, 686)

	markerColor = color.RGBA{R: 0xff, G: 0x9f, B: 0x0a, A: 0xff}
	groundColor = color.RGBA{R: 0x14, G: 0x17, B: 0x1c, A: 0xff}
)

// A painter draws the slides of a GIF: a marked screenshot above three lines of text.
type painter struct{ title, caption font.Face }

func newPainter() (p painter, err error) {
	typeface, err := opentype.Parse(gomedium.TTF)
	if err == nil {
		p.title, err = opentype.NewFace(typeface, &opentype.FaceOptions{Size: 20, DPI: 72})
	}
	if err == nil {
		p.caption, err = opentype.NewFace(typeface, &opentype.FaceOptions{Size: 15, DPI: 72})
	}
	return p, err
}

func (p painter) slide(picture image.Image, target *tool.Target, title, notice, caption string) *image.RGBA {
	slide := image.NewRGBA(slideArea)
	draw.Draw(slide, slideArea, image.NewUniform(groundColor), image.Point{}, draw.Src)
	size := picture.Bounds().Size()
	scale := min(float64(pictureArea.Dx())/float64(size.X), float64(pictureArea.Dy())/float64(size.Y))
	scaled := func(p image.Point) image.Point { return image.Pt(int(float64(p.X)*scale), int(float64(p.Y)*scale)) }
	corner := pictureArea.Max.Sub(scaled(size)).Div(2)
	place := func(p image.Point) image.Point { return corner.Add(scaled(p)) }
	draw.BiLinear.Scale(slide, image.Rectangle{Min: corner, Max: place(size)}, picture, picture.Bounds(), draw.Src, nil)
	if target != nil {
		mark(slide.SubImage(pictureArea).(*image.RGBA), *target, func(p image.Point) image.Point {
			return place(image.Pt(min(max(p.X, 0), size.X), min(max(p.Y, 0), size.Y)))
		})
	}
	write(slide, p.title, color.White, pictureArea.Max.Y+28, title)
	write(slide, p.caption, markerColor, pictureArea.Max.Y+51, notice)
	write(slide, p.caption, color.Gray{Y: 0xb0}, pictureArea.Max.Y+73, caption)
	return slide
}

// withCard lays a card over the middle of a slide's screenshot.
func (p painter) withCard(slide *image.RGBA, c card.Card) *image.RGBA {
	const width, head, lineHeight, mostLines = 620, 84, 24, 18
	var lines []string
	for _, fact := range c.Facts {
		if fact.Kind != card.Note {
			lines = append(lines, strings.Split(strings.TrimSpace(fact.Line()), "\n")...)
		}
	}
	if len(lines) > mostLines {
		lines = append(lines[:mostLines-1], "…")
	}
	size := image.Pt(width, head+lineHeight*len(lines))
	area := image.Rectangle{Max: size}.Add(pictureArea.Max.Sub(size).Div(2))
	draw.Draw(slide, pictureArea, image.NewUniform(color.RGBA{A: 0x80}), image.Point{}, draw.Over)
	draw.Draw(slide, area.Inset(-2), image.NewUniform(markerColor), image.Point{}, draw.Src)
	draw.Draw(slide, area, image.NewUniform(groundColor), image.Point{}, draw.Src)
	inside := slide.SubImage(area).(*image.RGBA)
	write(inside, p.caption, markerColor, area.Min.Y+28, c.Badge)
	write(inside, p.title, color.White, area.Min.Y+58, c.Title)
	for i, line := range lines {
		write(inside, p.caption, color.Gray{Y: 0xe0}, area.Min.Y+head+4+lineHeight*i, line)
	}
	return slide
}

func write(on *image.RGBA, face font.Face, ink color.Color, baseline int, text string) {
	const margin = 16
	text = plain.Line(plain.Clip(text, 200))
	for n := 200; font.MeasureString(face, text).Ceil() > on.Rect.Dx()-2*margin; n -= 2 {
		text = plain.Clip(text, n)
	}
	(&font.Drawer{Dst: on, Src: image.NewUniform(ink), Face: face, Dot: fixed.P(on.Rect.Min.X+margin, baseline)}).DrawString(text)
}

// mark draws the element's box, the path and a ring, in amber edged with black.
func mark(slide *image.RGBA, target tool.Target, place func(image.Point) image.Point) {
	var dots []image.Point
	line := func(from, to image.Point) {
		d := to.Sub(from)
		length := max(d.X, -d.X, d.Y, -d.Y, 1)
		for i := range length {
			dots = append(dots, from.Add(d.Mul(i).Div(length)))
		}
	}
	if box := (image.Rectangle{Min: place(target.Box.Min), Max: place(target.Box.Max)}).Inset(-3); !target.Box.Empty() {
		corners := []image.Point{box.Min, {X: box.Max.X, Y: box.Min.Y}, box.Max, {X: box.Min.X, Y: box.Max.Y}}
		for i, corner := range corners {
			line(corner, corners[(i+1)%4])
		}
	}
	for i := 1; i < len(target.Path); i++ {
		line(place(target.Path[i-1]), place(target.Path[i]))
	}
	for angle := 0.0; angle < 2*math.Pi && (target.ShowsPoint() || len(target.Path) > 1); angle += 0.05 {
		dots = append(dots, place(target.Path[len(target.Path)-1]).Add(image.Pt(int(math.Round(13*math.Cos(angle))), int(math.Round(13*math.Sin(angle))))))
	}
	for i, ink := range []color.Color{color.Black, markerColor} {
		for _, dot := range dots {
			draw.Draw(slide, image.Rectangle{Min: dot, Max: dot.Add(image.Pt(1, 1))}.Inset(i-2), image.NewUniform(ink), image.Point{}, draw.Src)
		}
	}
}
