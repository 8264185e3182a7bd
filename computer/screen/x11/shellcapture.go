package x11

import (
	"context"
	"errors"
	"image"
	"image/draw"
	"slices"
	"time"

	"github.com/jezek/xgb/shape"

	"chaperone/computer/screen"
)

// whileStill calls capture at a time when GNOME Shell neither opens nor closes anything,
// as it then shows windows where the server does not have them.
func (s *shellWatch) whileStill(ctx context.Context, capture func() error) error {
	for end := time.Now().Add(appTimeout); time.Now().Before(end); {
		s.catchUp()
		before := s.now()
		if wait := time.Until(before.settled); wait > 0 && !before.modal() {
			if err := screen.Sleep(ctx, wait); err != nil {
				return err
			}
			continue
		}
		if err := capture(); err != nil {
			return err
		}
		if s.catchUp(); s.now() == before {
			return nil
		}
	}
	return errors.New("the desktop keeps opening and closing its overview or its menus; try again")
}

// hideUnderModal is all that is done to a picture while the shell is modal. The windows
// may then be anywhere, and nothing has a copy of what the shell draws over them.
func (c *capturer) hideUnderModal(picture *image.RGBA, modal window, windows []window) {
	if modal.private {
		copyPixels(picture, picture.Rect, image.Black)
		return
	}
	c.eraseMarks(picture, windows)
	for _, w := range windows {
		if !w.shown() && !w.mark { // It may shine through a shadow or a dimmed screen.
			copyPixels(picture, w.area, image.Black)
		}
	}
}

func (c *capturer) eraseMarks(picture *image.RGBA, windows []window) {
	for _, w := range slices.Backward(windows) {
		if place := w.area.Intersect(picture.Rect); w.mark && !place.Empty() {
			c.eraseMark(picture, w, place, windows)
		}
	}
}

// eraseMark replaces only the pixels in which a mark can be seen, and so keeps the
// wallpaper and all else that the shell draws around it and over it.
func (c *capturer) eraseMark(picture *image.RGBA, mark window, place image.Rectangle, windows []window) {
	parts := c.outline(mark, shape.SkBounding)
	if len(parts) == 0 {
		return
	}
	drawn, beneath := c.pixelsOf(mark, place, false), image.NewRGBA(place)
	c.rebuild(beneath, windows, picture)
	for _, part := range parts {
		part = part.Intersect(place)
		for y := part.Min.Y; y < part.Max.Y; y++ {
			for x := part.Min.X; x < part.Max.X; x++ {
				if picture.At(x, y) == drawn.At(x, y) {
					picture.SetRGBA(x, y, beneath.RGBAAt(x, y))
				}
			}
		}
	}
}

// hideUnderShell hides windows as on any desktop, but keeps the bars that lie over them.
func (c *capturer) hideUnderShell(picture *image.RGBA, windows []window) {
	shell := c.shellWindows()
	if len(shell) > 0 && shell[0].shell == shellModal {
		c.hideUnderModal(picture, shell[0], windows)
		return
	}
	var bars []image.Rectangle
	if len(shell) > 0 && shell[0].shell == shellBars {
		bars = shell[0].parts
	}
	for _, w := range windows {
		if w.popup && !w.shown() && !w.mark { // A menu is drawn over the bars.
			bars = screen.Without(bars, w.area)
		}
	}
	c.eraseMarks(picture, windows)
	c.hide(picture, slices.DeleteFunc(slices.Clone(windows), func(w window) bool { return w.mark }), bars)
	for _, w := range shell {
		if w.private {
			// A banner that slides away is drawn a moment after its shape has moved.
			w.area.Max.Y += w.area.Dy() / 2
			copyPixels(picture, w.area, image.Black)
		}
	}
}

func copyPixels(to *image.RGBA, area image.Rectangle, from image.Image) {
	draw.Draw(to, area, from, area.Min, draw.Src)
}
