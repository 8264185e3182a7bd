package ui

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

// A shot shows a picture as large as it fits, with a Target marked on it.
type shot struct {
	widget.BaseWidget
	picture *picture
	target  *tool.Target
	// later are the steps that follow the target's, which numbers them all.
	later []card.Step
	// tallest bounds the height that the shot asks for, as a part of its width.
	tallest float32
	// blank is said where there is no picture.
	blank *kit.Text
}

func newShot(p *picture, target *tool.Target) *shot {
	s := &shot{picture: p, target: target, tallest: 0.65, blank: kit.Label("No screenshot yet", kit.Quiet)}
	s.ExtendBaseWidget(s)
	return s
}

func (s *shot) set(p *picture, target *tool.Target, later ...card.Step) {
	same := p == s.picture || p != nil && s.picture != nil && p.frame.ID == s.picture.frame.ID && p.frame.URL == s.picture.frame.URL && len(p.sizes) == len(s.picture.sizes)
	if !same || target != s.target || len(later) != len(s.later) {
		s.picture, s.target, s.later = p, target, later
		s.Refresh()
	}
}

// HeightFor implements kit.Fitter.
func (s *shot) HeightFor(width float32) float32 {
	if s.picture == nil {
		return width * min(s.tallest, 9.0/16)
	}
	size := s.picture.frame.Size
	return width * min(s.tallest, float32(size.Y)/float32(size.X))
}

// A fit is where a frame lies in a widget.
type fit struct {
	origin fyne.Position
	size   fyne.Size
	scale  float32
}

func fitFrame(frame image.Point, room fyne.Size) fit {
	scale := min(room.Width/float32(frame.X), room.Height/float32(frame.Y))
	size := fyne.NewSize(float32(frame.X)*scale, float32(frame.Y)*scale)
	return fit{fyne.NewPos((room.Width-size.Width)/2, (room.Height-size.Height)/2), size, scale}
}

// corner returns where a pixel begins, and centre its middle.
func (f fit) corner(p image.Point) fyne.Position {
	return f.origin.AddXY(float32(p.X)*f.scale, float32(p.Y)*f.scale)
}

func (f fit) centre(p image.Point) fyne.Position { return f.corner(p).AddXY(f.scale/2, f.scale/2) }

// pixel returns the one at a position, which may lie outside the frame.
func (f fit) pixel(at fyne.Position) image.Point {
	at = at.Subtract(f.origin)
	return image.Pt(int(math.Floor(float64(at.X/f.scale))), int(math.Floor(float64(at.Y/f.scale))))
}

func clamp(p, size image.Point) image.Point {
	return image.Pt(min(max(p.X, 0), size.X-1), min(max(p.Y, 0), size.Y-1))
}

// fit needs a picture.
func (s *shot) fit() fit { return fitFrame(s.picture.frame.Size, s.Size()) }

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

func (s *shot) CreateRenderer() fyne.WidgetRenderer {
	empty := kit.Box(kit.Style{Fill: kit.Well, Stroke: kit.Edge, Radius: 8},
		kit.Row(0, kit.Grow(1), s.blank, kit.Grow(1)))
	// Fyne keeps an Image that is no longer shown, and its texture, for over a minute.
	img := &canvas.Image{ScaleMode: canvas.ImageScaleFastest}
	return kit.Draw(s, func() fyne.Size { return fyne.NewSquareSize(kit.U(32)) }, func(room fyne.Size) []fyne.CanvasObject {
		if s.picture == nil {
			return []fyne.CanvasObject{kit.Place(empty, fyne.Position{}, room)}
		}
		f := fitFrame(s.picture.frame.Size, room)
		img.Image, img.CornerRadius = s.picture.atWidth(pixelsAcross(f.size.Width)), kit.U(6)
		img.Refresh()
		objects := []fyne.CanvasObject{kit.Place(img, f.origin, f.size)}
		if point := s.picture.point; point != nil {
			objects = append(objects, crosshair(f.centre(*point), f)...)
		}
		if s.target != nil && len(s.later) > 0 {
			targets := []tool.Target{*s.target}
			for _, step := range s.later {
				targets = append(targets, step.Of.Target)
			}
			objects = append(objects, numbered(targets, s.picture.frame.Size, f)...)
		} else if s.target != nil {
			objects = append(objects, marker(*s.target, s.picture.frame.Size, f)...)
		}
		return objects
	})
}
