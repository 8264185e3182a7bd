package wayland

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/png"
	"slices"

	"chaperone/computer/screen"
)

// Capture implements [screen.Driver]. The helper draws only the windows that it is
// given, so one that opens meanwhile is missing, and never seen by mistake.
func (d *gnomeDriver) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	const tries = 3
	d.capturing.Lock()
	defer d.capturing.Unlock()
	v, err := d.look(ctx)
	for try := 0; err == nil; try++ {
		before := v
		if v, err = d.takePicture(ctx, before); err == nil && (slices.Equal(v.allowed(), before.allowed()) || try == tries) {
			picture := blank(area)
			draw.Draw(picture, area, d.picture, area.Min, draw.Src)
			blacken(picture, v.stack, func(w screen.Window) bool { return w.Owner != screen.Own && w.Refusal() != nil },
				func(w screen.Window) bool { return w.Refusal() == nil })
			return picture, nil
		}
	}
	return nil, err
}

// takePicture returns the view at the moment of the picture.
func (d *gnomeDriver) takePicture(ctx context.Context, v *view) (*view, error) {
	last := d.picture
	d.picture = nil
	answer, err := d.ask(ctx, request{Op: "capture", Area: v.monitor.Area, Zoom: v.monitor.Zoom, Show: v.allowed(), Fresh: last == nil})
	if err != nil {
		return nil, err
	}
	if answer.PNG != nil || last == nil {
		decoded, err := png.Decode(bytes.NewReader(answer.PNG))
		if err != nil {
			return nil, err
		}
		last = blank(v.area())
		draw.Draw(last, last.Rect, decoded, image.Point{}, draw.Over)
	}
	d.picture = last
	return d.viewOf(answer.State)
}

// blacken paints the hidden windows black, but for where a window that covers lies above them.
func blacken(picture *image.RGBA, stack screen.Stack, hidden, covers func(screen.Window) bool) {
	for i, w := range stack {
		if !hidden(w) {
			continue
		}
		parts := []image.Rectangle{w.Area}
		for _, above := range stack[:i] {
			if covers(above) {
				parts = screen.Without(parts, above.Area)
			}
		}
		for _, part := range parts {
			draw.Draw(picture, part, image.Black, image.Point{}, draw.Src)
		}
	}
}

// SetMarks implements [screen.Marker].
func (d *gnomeDriver) SetMarks(pictures []*image.RGBA) {
	d.marking.Lock()
	defer d.marking.Unlock()
	v := d.last.Load()
	if v == nil {
		return
	}
	d.marks = append(d.marks, make([]*image.RGBA, max(0, len(pictures)-len(d.marks)))...)
	for i, old := range d.marks {
		var picture *image.RGBA
		mark := request{Op: "mark", Index: i}
		if i < len(pictures) {
			picture = pictures[i]
		}
		if picture == old {
			continue
		}
		if encoded := new(bytes.Buffer); picture != nil && (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(encoded, picture) == nil {
			mark.Area, mark.PNG = v.monitor.units(picture.Rect), encoded.Bytes()
		}
		if _, err := d.ask(d.lasts, mark); err == nil {
			d.marks[i] = picture
		}
	}
}
