package x11

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"
	"sync"

	"github.com/jezek/xgb/composite"
	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// A capturer takes pictures. It has a connection of its own, so that it can hold
// the server while input is being sent.
type capturer struct {
	*windowFinder
	// redirected is set when every window keeps its pixels, covered or not.
	redirected bool

	mu     sync.Mutex
	pixmap xproto.Pixmap // This id names one window's pixels at a time.
	// repaints has one for each client window that was on screen at the last look.
	repaints map[xproto.Window]*pendingRepaint
	marks    []*mark
}

// openCapturer returns a capturer that hides the same windows as the given finder.
func openCapturer(address xconn.Address, like *windowFinder, redirect bool) (*capturer, error) {
	f, err := dialWindowFinder(address)
	if err != nil {
		return nil, err
	}
	f.terminal, f.HiddenApps, f.shell = like.terminal, like.HiddenApps, like.shell
	c := &capturer{windowFinder: f}
	if _, ok := f.conn.Extension("Composite"); ok && redirect {
		if c.pixmap, err = xproto.NewPixmapId(f.conn.X); err == nil {
			composite.QueryVersion(f.conn.X, 0, 4)
			c.redirected = composite.RedirectSubwindowsChecked(f.conn.X, f.conn.Root, composite.RedirectAutomatic).Check() == nil
		}
	}
	if windows, err := c.stack(); err == nil && c.redirected {
		c.noteNewWindows(windows)
	}
	return c, nil
}

// Capture implements [screen.Driver].
func (d *Driver) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	c := d.capturer
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.redirected {
		d.awaitRepaint(ctx)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	var picture *image.RGBA
	if err := c.shell.whileStill(ctx, func() error {
		// No window may move between the picture and the list of what to hide in it.
		return c.conn.Exclusively(func() (err error) {
			picture, err = c.capture(area)
			return err
		})
	}); err != nil {
		return nil, err
	}
	return picture, nil
}

// capture reads the screen as the user sees it, and then rebuilds from the
// separate windows only the places where one has to be hidden.
func (c *capturer) capture(area image.Rectangle) (*image.RGBA, error) {
	windows, err := c.stack()
	if err != nil {
		return nil, err
	}
	picture, err := c.conn.Picture(xproto.Drawable(c.conn.Root), area, false)
	if err != nil {
		return nil, err
	}
	if c.shell != nil {
		c.hideUnderShell(picture, windows)
	} else {
		c.hide(picture, windows, nil)
	}
	return picture, nil
}

// hide takes out of a picture what the agent may not see, but leaves the places in keep alone.
func (c *capturer) hide(picture *image.RGBA, windows []window, keep []image.Rectangle) {
	for _, w := range windows {
		if place := w.area.Intersect(picture.Rect); (!w.shown() || c.unpaintedIn(w) != nil) && !place.Empty() {
			patch := image.NewRGBA(place)
			if c.redirected {
				c.rebuild(patch, windows, picture)
			} else {
				c.blackOut(patch, windows, picture)
			}
			for _, kept := range keep {
				copyPixels(patch, kept, picture)
			}
			copyPixels(picture, place, patch)
		}
	}
}

func (c *capturer) rebuild(patch *image.RGBA, windows []window, picture *image.RGBA) {
	c.paintBackground(patch, windows, picture)
	translucent := c.hasCompositor()
	for _, w := range windows {
		part := w.area.Intersect(patch.Rect)
		switch {
		case part.Empty() || w.owner == screen.Own:
		case !w.shown():
			draw.Draw(patch, part, image.Black, image.Point{}, draw.Src)
		default:
			c.paint(patch, w, c.pixelsOf(w, part, translucent))
			for _, box := range c.unpaintedIn(w) {
				draw.Draw(patch, box, image.Black, image.Point{}, draw.Src)
			}
		}
	}
}

// blackOut keeps from the picture only what lies above the hidden windows.
func (c *capturer) blackOut(patch *image.RGBA, windows []window, picture *image.RGBA) {
	for _, w := range windows {
		if w.shown() {
			c.paint(patch, w, picture)
		} else {
			draw.Draw(patch, w.area, image.Black, image.Point{}, draw.Src)
		}
	}
}

// paint draws pixels, which are in the root window's coordinates, in a window's shape.
func (c *capturer) paint(patch *image.RGBA, w window, pixels image.Image) {
	for _, part := range c.outline(w, shape.SkBounding) {
		draw.Draw(patch, part, pixels, part.Min, draw.Over)
	}
}

// pixelsOf returns part of a window, or black if the server has no copy of it.
func (c *capturer) pixelsOf(w window, part image.Rectangle, alpha bool) image.Image {
	composite.NameWindowPixmap(c.conn.X, w.frame, c.pixmap)
	defer xproto.FreePixmap(c.conn.X, c.pixmap)
	pixels, err := c.conn.Picture(xproto.Drawable(c.pixmap), part.Sub(w.area.Min), alpha)
	if err != nil {
		return image.Black
	}
	pixels.Rect = part
	return pixels
}

// hasCompositor reports whether transparency is in effect. Without one, the
// server shows a 32-bit window as opaque.
func (c *capturer) hasCompositor() bool {
	selection := c.conn.Atom(fmt.Sprint("_NET_WM_CM_S", c.conn.X.DefaultScreen))
	reply, err := xproto.GetSelectionOwner(c.conn.X, selection).Reply()
	return err == nil && reply.Owner != 0
}

func (c *capturer) paintBackground(patch *image.RGBA, windows []window, picture *image.RGBA) {
	draw.Draw(patch, patch.Rect, image.NewUniform(bareColour(picture, windows)), image.Point{}, draw.Src)

	wallpaper := xproto.Drawable(c.conn.Number(c.conn.Root, "_XROOTPMAP_ID"))
	g, err := xproto.GetGeometry(c.conn.X, wallpaper).Reply()
	if err != nil {
		return
	}
	tile := xconn.Rect(0, 0, g.Width, g.Height)
	part := tile
	if patch.Rect.In(tile) {
		part = patch.Rect
	}
	pixels, err := c.conn.Picture(wallpaper, part, false)
	if err != nil {
		return
	}
	for y := patch.Rect.Min.Y / tile.Dy() * tile.Dy(); y < patch.Rect.Max.Y; y += tile.Dy() {
		for x := patch.Rect.Min.X / tile.Dx() * tile.Dx(); x < patch.Rect.Max.X; x += tile.Dx() {
			draw.Draw(patch, tile.Add(image.Pt(x, y)), pixels, image.Point{}, draw.Src)
		}
	}
}

// bareColour samples the background, whose colour the server does not tell.
func bareColour(picture *image.RGBA, windows []window) color.Color {
	const stride = 16
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y += stride {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x += stride {
			if !slices.ContainsFunc(windows, func(w window) bool { return image.Pt(x, y).In(w.area) }) {
				return picture.At(x, y)
			}
		}
	}
	return color.Gray{Y: 0x50}
}
