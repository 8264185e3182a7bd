package browser

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"slices"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/raster"
)

// hoverReach covers a control's shadow and focus ring, and the JPEG blocks that they touch.
const hoverReach = 32

// noteUntouched keeps the look of the page before a click, of which a hover effect
// is no part. A new picture would take as long as all the rest of the click. So
// for a button or a link the Target's serves, and the control is judged by its markup.
func (p *plan) noteUntouched(ctx context.Context, spot page.Spot) {
	if slices.Contains([]string{"button", "link"}, spot.Facts.Role) && !p.target.Box.Empty() {
		area := p.target.Box.Inset(-hoverReach)
		p.untouched, p.hovered, p.memory.clicked = p.target.Frame, []image.Rectangle{area, p.memory.clicked}, area
	} else {
		p.untouched = quickPicture(ctx, p.tab)
	}
}

// tellNoEffect says so if the page also looks as it did before the input.
func (r *report) tellNoEffect(ctx context.Context, tab *page.Tab) {
	if r.untouched == nil {
		return
	}
	now := quickPicture(ctx, tab)
	if now == nil {
		return
	}
	if now.ID == r.untouched.ID || r.hovered != nil && !r.spot.Element.Doc.Altered(ctx, hoverReach) && sameBeside(r.hovered, now, r.untouched) {
		r.result.NoEffect = true
		r.say("Nothing visibly changed. The page may be slow, or may have acted without showing it, so look before you try again.")
	}
}

func sameBeside(areas []image.Rectangle, a, b *tool.Frame) bool {
	var pixels [2][]byte
	for i, frame := range []*tool.Frame{a, b} {
		decoded, err := frame.Decode()
		if err != nil {
			return false
		}
		picture := raster.RGBA(decoded)
		for _, area := range areas {
			draw.Draw(picture, area, image.Black, image.Point{}, draw.Src)
		}
		pixels[i] = picture.Pix
	}
	return bytes.Equal(pixels[0], pixels[1])
}
