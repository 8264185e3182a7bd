package page

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"slices"

	"github.com/go-rod/rod/lib/proto"
)

// blankMargin covers what glyphs draw outside their boxes, in CSS pixels.
const blankMargin = 2

// picture captures an area of the viewport, with all that shows a secret black.
// If a secret will not keep still, the whole picture is black.
func (d *Doc) picture(ctx context.Context, area image.Rectangle, request proto.PageCaptureScreenshot) (data []byte, err error) {
	if !d.tab.browser.options.Secrets.Any() {
		return d.capture(ctx, request)
	}
	before, err := d.secretBoxes(ctx, new(maxFrames))
	if err != nil {
		return nil, err
	}
	for range 3 {
		if data, err = d.capture(ctx, request); err != nil {
			return nil, err
		}
		after, err := d.secretBoxes(ctx, new(maxFrames))
		if err != nil {
			return nil, err
		}
		if slices.Equal(before, after) {
			return blank(data, area, after)
		}
		before = after
	}
	return blank(data, area, []Box{{0, 0, float64(area.Max.X), float64(area.Max.Y)}})
}

// secretBoxes returns where the document shows a secret. A frame that cannot be read counts as one.
func (d *Doc) secretBoxes(ctx context.Context, frames *int) ([]Box, error) {
	serial := d.tab.browser.nextSerial()
	shown, err := call[struct {
		Text   string
		Fields []Box
		Frames []struct {
			ID  int
			Box Box
		}
	}](ctx, d, "shownText", serialArgs{serial})
	if err != nil {
		return nil, err
	}
	var boxes []Box
	if spans := secretsIn(shown.Text, 0, d.tab.browser.options.Secrets.Scrub); len(spans) > 0 {
		boxes, err = call[[]Box](ctx, d, "boxesOf", struct {
			Serial int    `json:"serial"`
			Spans  []span `json:"spans"`
		}{serial, inUnits(shown.Text, spans)})
		if err != nil {
			return nil, err
		}
	}
	for _, frame := range shown.Frames {
		owner := Element{d, frame.ID}
		if !owner.inFrame(ctx, frames, func(ctx context.Context, inner *Doc) error {
			within, err := inner.secretBoxes(ctx, frames)
			if err != nil || len(within) == 0 {
				return err
			}
			view, err := owner.frameView(ctx, nil)
			for _, box := range within {
				boxes = append(boxes, view.outBox(box))
			}
			return err
		}) {
			boxes = append(boxes, frame.Box)
		}
	}
	return append(boxes, shown.Fields...), nil
}

// blank paints boxes of the viewport black, in a JPEG or PNG of an area of it.
func blank(data []byte, area image.Rectangle, boxes []Box) ([]byte, error) {
	if len(boxes) == 0 {
		return data, nil
	}
	decoded, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	scale := func(p image.Point) image.Point {
		p = p.Sub(area.Min)
		return image.Pt(p.X*picture.Rect.Dx()/area.Dx(), p.Y*picture.Rect.Dy()/area.Dy())
	}
	for _, box := range boxes {
		r := box.Pixels().Inset(-blankMargin)
		draw.Draw(picture, image.Rectangle{scale(r.Min), scale(r.Max)}, image.Black, image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	if format == "png" {
		err = png.Encode(&out, picture)
	} else {
		err = jpeg.Encode(&out, picture, &jpeg.Options{Quality: jpegQuality})
	}
	return out.Bytes(), err
}
