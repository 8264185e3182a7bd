package x11

import (
	"image"
	"os"
	"slices"

	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
)

// markInstance is the first part of a mark's WM_CLASS.
const markInstance = "mark"

// A mark is a window in the shape of a picture. One that is not needed is given
// no shape and stays where it is: a compositor would fade out one that closes,
// which would then be in a capture.
type mark struct {
	id      xproto.Window
	picture *image.RGBA
}

// SetMarks implements [screen.Marker]. It draws nothing where a capture could not leave it out.
func (d *Driver) SetMarks(pictures []*image.RGBA) {
	c := d.capturer
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.redirected || c.conn.Setup.DefaultScreen(c.conn.X).RootDepth != 24 {
		return
	}
	for len(c.marks) < len(pictures) {
		m, err := c.newMark()
		if err != nil {
			return // The display has gone.
		}
		c.marks = append(c.marks, m)
	}
	for i, m := range c.marks {
		var picture *image.RGBA
		if i < len(pictures) {
			picture = pictures[i]
		}
		if picture != m.picture {
			c.show(m, picture)
		}
	}
	_ = c.conn.Sync()
}

func (c *capturer) newMark() (*mark, error) {
	id, err := xproto.NewWindowId(c.conn.X)
	if err != nil {
		return nil, err
	}
	xproto.CreateWindow(c.conn.X, 0, id, c.conn.Root, 0, 0, 1, 1, 0, xproto.WindowClassInputOutput, 0, xproto.CwOverrideRedirect, []uint32{1})
	c.conn.SetText(id, "WM_CLASS", "STRING", markInstance+"\x00"+screen.Class+"\x00")
	c.conn.SetNumbers(id, "_NET_WM_PID", xproto.AtomCardinal, uint32(os.Getpid()))
	// Compositors give such a window no shadow.
	c.conn.SetNumbers(id, "_NET_WM_WINDOW_TYPE", xproto.AtomAtom, uint32(c.conn.Atom("_NET_WM_WINDOW_TYPE_DND")))
	c.conn.SetNumbers(id, "_COMPTON_SHADOW", xproto.AtomCardinal, 0)
	c.setShape(id, shape.SkInput, nil)
	c.setShape(id, shape.SkBounding, nil)
	xproto.MapWindow(c.conn.X, id)
	return &mark{id: id}, nil
}

func (c *capturer) setShape(id xproto.Window, kind shape.Kind, parts []xproto.Rectangle) {
	const mostInRequest = 30_000
	shape.Rectangles(c.conn.X, shape.SoSet, kind, xproto.ClipOrderingUnsorted, id, 0, 0, nil)
	for some := range slices.Chunk(parts, mostInRequest) {
		shape.Rectangles(c.conn.X, shape.SoUnion, kind, xproto.ClipOrderingUnsorted, id, 0, 0, some)
	}
}

func (c *capturer) show(m *mark, picture *image.RGBA) {
	x := c.conn.X
	c.setShape(m.id, shape.SkBounding, nil)
	pixmap, _ := xproto.NewPixmapId(x) // These fail only once the display has gone.
	gc, _ := xproto.NewGcontextId(x)
	if m.picture = picture; picture == nil {
		return
	}
	area := picture.Rect
	xproto.CreatePixmap(x, 24, pixmap, xproto.Drawable(m.id), uint16(area.Dx()), uint16(area.Dy()))
	xproto.CreateGC(x, gc, xproto.Drawable(pixmap), 0, nil)
	c.conn.PutPicture(xproto.Drawable(pixmap), gc, picture)
	xproto.ChangeWindowAttributes(x, m.id, xproto.CwBackPixmap, []uint32{uint32(pixmap)})
	xproto.FreeGC(x, gc)
	xproto.FreePixmap(x, pixmap)
	const placeAndOrder = xproto.ConfigWindowX | xproto.ConfigWindowY | xproto.ConfigWindowWidth | xproto.ConfigWindowHeight | xproto.ConfigWindowStackMode
	xproto.ConfigureWindow(x, m.id, placeAndOrder, []uint32{uint32(area.Min.X), uint32(area.Min.Y), uint32(area.Dx()), uint32(area.Dy()), xproto.StackModeAbove})
	c.setShape(m.id, shape.SkBounding, opaqueRuns(c.offBars(picture)))
	xproto.ClearArea(x, false, m.id, 0, 0, 0, 0)
}

// opaqueRuns returns the pixels that are drawn, relative to the picture's corner.
func opaqueRuns(picture *image.RGBA) (runs []xproto.Rectangle) {
	for y := range picture.Rect.Dy() {
		row := picture.Pix[y*picture.Stride:]
		for x, running := 0, false; x < picture.Rect.Dx(); x++ {
			opaque := row[4*x+3] > 0x80
			if opaque && running {
				runs[len(runs)-1].Width++
			} else if opaque {
				runs = append(runs, xproto.Rectangle{X: int16(x), Y: int16(y), Width: 1, Height: 1})
			}
			running = opaque
		}
	}
	return runs
}
