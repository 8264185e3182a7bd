package picture

import (
	"image"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
)

// A View shows a picture as large as it fits, with a Target marked on it.
type View struct {
	widget.BaseWidget
	Picture *Picture
	target  *tool.Target
	// later are the steps that follow the target's, which numbers them all.
	later []card.Step
	// Tallest bounds the height that the view asks for, as a part of its width.
	Tallest float32
	// Blank is said where there is no picture.
	Blank *kit.Text
}

// NewView returns a View. Both the picture and the target may be nil.
func NewView(p *Picture, target *tool.Target) *View {
	v := &View{Picture: p, target: target, Tallest: 0.65, Blank: kit.Label("No screenshot yet", kit.Quiet)}
	v.ExtendBaseWidget(v)
	return v
}

// Set draws again only if something differs.
func (v *View) Set(p *Picture, target *tool.Target, later ...card.Step) {
	same := p == v.Picture || p != nil && v.Picture != nil && p.Frame.ID == v.Picture.Frame.ID && p.Frame.URL == v.Picture.Frame.URL && len(p.sizes) == len(v.Picture.sizes)
	if !same || target != v.target || len(later) != len(v.later) {
		v.Picture, v.target, v.later = p, target, later
		v.Refresh()
	}
}

// HeightFor implements [kit.Fitter].
func (v *View) HeightFor(width float32) float32 {
	if v.Picture == nil {
		return width * min(v.Tallest, 9.0/16)
	}
	size := v.Picture.Frame.Size
	return width * min(v.Tallest, float32(size.Y)/float32(size.X))
}

// A Fit is where a frame lies in a widget.
type Fit struct {
	origin fyne.Position
	size   fyne.Size
	scale  float32
}

func fitFrame(frame image.Point, room fyne.Size) Fit {
	scale := min(room.Width/float32(frame.X), room.Height/float32(frame.Y))
	size := fyne.NewSize(float32(frame.X)*scale, float32(frame.Y)*scale)
	return Fit{fyne.NewPos((room.Width-size.Width)/2, (room.Height-size.Height)/2), size, scale}
}

// corner returns where a pixel begins.
func (f Fit) corner(p image.Point) fyne.Position {
	return f.origin.AddXY(float32(p.X)*f.scale, float32(p.Y)*f.scale)
}

// Centre returns the middle of a pixel.
func (f Fit) Centre(p image.Point) fyne.Position { return f.corner(p).AddXY(f.scale/2, f.scale/2) }

// Pixel returns the one at a position, which may lie outside the frame.
func (f Fit) Pixel(at fyne.Position) image.Point {
	at = at.Subtract(f.origin)
	return image.Pt(int(math.Floor(float64(at.X/f.scale))), int(math.Floor(float64(at.Y/f.scale))))
}

// Clamp returns the nearest pixel in a frame of the given size.
func Clamp(p, size image.Point) image.Point {
	return image.Pt(min(max(p.X, 0), size.X-1), min(max(p.Y, 0), size.Y-1))
}

// Fit returns where the picture lies, and needs one.
func (v *View) Fit() Fit { return fitFrame(v.Picture.Frame.Size, v.Size()) }

// pixelsAcross gives a width in the pixels of the densest window, since a widget
// has no canvas of its own until it has been painted.
func pixelsAcross(width float32) float32 {
	pixels := width
	for _, w := range fyne.CurrentApp().Driver().AllWindows() {
		x, _ := w.Canvas().PixelCoordinateForPosition(fyne.NewPos(width, 0))
		pixels = max(pixels, float32(x))
	}
	return pixels
}

// CreateRenderer implements [fyne.Widget].
func (v *View) CreateRenderer() fyne.WidgetRenderer {
	empty := kit.Box(kit.Style{Fill: kit.Well, Stroke: kit.Edge, Radius: 8},
		kit.Row(0, kit.Grow(1), v.Blank, kit.Grow(1)))
	// Fyne keeps an Image that is no longer shown, and its texture, for over a minute.
	img := &canvas.Image{ScaleMode: canvas.ImageScaleFastest}
	return kit.Draw(v, func() fyne.Size { return fyne.NewSquareSize(kit.U(32)) }, func(room fyne.Size) []fyne.CanvasObject {
		if v.Picture == nil {
			return []fyne.CanvasObject{kit.Place(empty, fyne.Position{}, room)}
		}
		f := fitFrame(v.Picture.Frame.Size, room)
		img.Image, img.CornerRadius = v.Picture.atWidth(pixelsAcross(f.size.Width)), kit.U(6)
		img.Refresh()
		objects := []fyne.CanvasObject{kit.Place(img, f.origin, f.size)}
		if m := v.Picture.marked; m != nil {
			objects = append(objects, marker(*m, v.Picture.Frame.Size, f)...)
		}
		if v.target != nil && len(v.later) > 0 {
			targets := []tool.Target{*v.target}
			for _, step := range v.later {
				targets = append(targets, step.Of.Target)
			}
			objects = append(objects, numbered(targets, v.Picture.Frame.Size, f)...)
		} else if v.target != nil {
			objects = append(objects, marker(markOf(*v.target), v.Picture.Frame.Size, f)...)
		}
		return objects
	})
}
