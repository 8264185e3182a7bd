package run

import (
	"image"

	"fyne.io/fyne/v2"

	"chaperone/agent/tool"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/picture"
)

// A change is why an approved step was not done: its target as it was shown,
// and as it then stood.
type change struct {
	action        string
	before, after *picture.Picture
}

func newChange(target tool.Target, before, after *picture.Picture) *change {
	if before == nil || after == nil {
		return &change{action: target.Action}
	}
	area := target.Box
	for _, p := range target.Path {
		area = area.Union(image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))})
	}
	if area.Empty() || before.Frame.Size != after.Frame.Size {
		return &change{target.Action, before, after}
	}
	width := max(280, area.Dx()+40, 2*(area.Dy()+40))
	return &change{target.Action, before.Around(area, image.Pt(width, width/2)), after.Around(area, image.Pt(width, width/2))}
}

// view returns an empty slot for no change.
func (c *change) view() fyne.CanvasObject {
	if c == nil {
		return kit.Layers()
	}
	content := kit.Column(4, kit.Clipped("Not done, as its target changed: "+c.action, kit.Font{Size: 13, Color: kit.Amber}, 2))
	if c.before != nil {
		side := func(label string, p *picture.Picture) fyne.CanvasObject {
			return kit.Grow(1, kit.Column(2, kit.Label(label, kit.Font{Size: 12, Bold: true, Color: kit.Amber}), picture.NewView(p, nil)))
		}
		content.Add(kit.TallRow(8, side("Before", c.before), side("After", c.after)))
	}
	return kit.Box(kit.Style{Fill: kit.AmberFill, Radius: 7, PadX: 10, PadY: 8}, content)
}
