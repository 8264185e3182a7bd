package xconn

import (
	"fmt"
	"image"
	"slices"

	"github.com/jezek/xgb/xproto"
)

// Picture reads part of a drawable. With alpha, a 32-bit drawable keeps its
// transparency; otherwise the picture is opaque.
func (c *Conn) Picture(from xproto.Drawable, part image.Rectangle, alpha bool) (*image.RGBA, error) {
	reply, err := xproto.GetImage(c.X, xproto.ImageFormatZPixmap, from,
		int16(part.Min.X), int16(part.Min.Y), uint16(part.Dx()), uint16(part.Dy()), ^uint32(0)).Reply()
	if err != nil {
		return nil, fmt.Errorf("cannot read the screen: %w", err)
	}
	pixels := reply.Data
	if reply.Depth != 24 && reply.Depth != 32 || len(pixels) != 4*part.Dx()*part.Dy() ||
		c.Setup.ImageByteOrder != xproto.ImageOrderLSBFirst {
		return nil, fmt.Errorf("cannot read a screen with this %d-bit colour format; set the display to 24 bits", reply.Depth)
	}
	opaque := !alpha || reply.Depth != 32
	for i := 0; i < len(pixels); i += 4 {
		p := pixels[i : i+4 : i+4]
		p[0], p[2] = p[2], p[0]
		if opaque {
			p[3] = 0xff
		}
	}
	return &image.RGBA{Pix: pixels, Stride: 4 * part.Dx(), Rect: part}, nil
}

// PutPicture draws a picture at a drawable's corner, which must have 24 bits.
func (c *Conn) PutPicture(to xproto.Drawable, gc xproto.Gcontext, picture *image.RGBA) {
	const depth, header = 24, 32
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	rows := max(1, (4*int(c.Setup.MaximumRequestLength)-header)/(4*width))
	for y := 0; y < height; y += rows {
		pixels := slices.Clone(picture.Pix[y*picture.Stride : min(y+rows, height)*picture.Stride])
		for i := 0; i < len(pixels); i += 4 {
			pixels[i], pixels[i+2] = pixels[i+2], pixels[i]
		}
		xproto.PutImage(c.X, xproto.ImageFormatZPixmap, to, gc, uint16(width), uint16(min(rows, height-y)), 0, int16(y), 0, depth, pixels)
	}
}
