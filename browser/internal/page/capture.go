package page

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/jpeg"
	"time"

	"github.com/go-rod/rod/lib/proto"

	"chaperone/agent/tool"
	"chaperone/internal/raster"
)

const jpegQuality = 85

// A Layout is where a tab's viewport stands, in CSS pixels.
type Layout struct {
	Width, Height int
	Scroll        Point
}

// Frame returns the transform for the viewport, as a Frame with no picture.
func (l Layout) Frame() *tool.Frame {
	area := image.Rect(0, 0, l.Width, l.Height)
	return &tool.Frame{Size: tool.FrameSize(area.Size()), Area: area}
}

// Layout measures the viewport.
func (t *Tab) Layout(ctx context.Context) (Layout, error) {
	return onMain(ctx, t, func(d *Doc) (Layout, error) { return call[Layout](ctx, d, "layout", struct{}{}) })
}

// A Shot is a picture of the viewport.
type Shot struct {
	Frame *tool.Frame
	// full is the picture at the screen's resolution, as a JPEG.
	full []byte
}

// drawLimit is how long a tab may take to draw before it is brought to the front.
const drawLimit = 2 * time.Second

func (d *Doc) capture(ctx context.Context, request proto.PageCaptureScreenshot) ([]byte, error) {
	// A capture that is asked for as the page is left may never be answered.
	ctx, release := until(ctx, d.life)
	defer release()
	t, l := d.tab, d.on(ctx)
	select {
	case t.camera <- struct{}{}:
		defer func() { <-t.camera }()
	case <-l.ctx.Done():
		return nil, context.Cause(l.ctx)
	}
	if request.Format == proto.PageCaptureScreenshotFormatJpeg {
		request.Quality = new(jpegQuality)
	}
	if ctx.Value(patientKey{}) == nil { // A tab that is behind another now and then draws nothing until it comes to the front.
		defer time.AfterFunc(drawLimit, func() {
			_ = proto.TargetActivateTarget{TargetID: t.target}.Call(t.browser.on(ctx, "")) // the capture's own wait shows whether it helped
		}).Stop()
	}
	reply, err := request.Call(l)
	if err != nil {
		return nil, err
	}
	return reply.Data, nil
}

// Shoot takes a picture of the viewport. The caller sets the Frame's URL.
func (t *Tab) Shoot(ctx context.Context) (Shot, error) {
	return onMain(ctx, t, func(d *Doc) (Shot, error) { return d.shoot(ctx) })
}

// Peek is Shoot for an onlooker: it never stops a script that keeps it waiting.
func (t *Tab) Peek(ctx context.Context) (Shot, error) {
	if !locked(t.browser, func() bool { return t.attached }) {
		return Shot{}, ErrBusy
	}
	return t.Shoot(Patiently(ctx))
}

// LastFrame returns the latest picture, or nil. A page with a dialog gives no new one.
func (t *Tab) LastFrame() *tool.Frame {
	return locked(t.browser, func() *tool.Frame { return t.lastFrame })
}

func (d *Doc) shoot(ctx context.Context) (Shot, error) {
	b, began := d.tab.browser, time.Now()
	layout, err := call[Layout](ctx, d, "layout", struct{}{})
	if err != nil {
		return Shot{}, err
	}
	data, err := d.picture(ctx, layout.Frame().Area, proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormatJpeg, OptimizeForSpeed: true})
	if err != nil {
		return Shot{}, err
	}
	frame, err := frameOf(data, layout.Frame().Size, layout.Frame().Area)
	if err == nil {
		b.update(func() {
			if !b.unwatched(began) {
				d.tab.lastFrame = frame
			}
		})
	}
	return Shot{frame, data}, err
}

// frameOf makes a frame of a JPEG, which is used as it is if it has the right size.
func frameOf(data []byte, size image.Point, area image.Rectangle) (*tool.Frame, error) {
	if config, err := jpeg.DecodeConfig(bytes.NewReader(data)); err == nil && size == image.Pt(config.Width, config.Height) {
		return tool.FrameOf(data, size, area), nil
	}
	picture, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return tool.NewFrame(raster.Scale(picture, size), area)
}

// Detail returns a frame that shows part of the viewport at the screen's resolution, or nil for no part.
func (s Shot) Detail(area image.Rectangle) (*tool.Frame, error) {
	if area.Empty() {
		return nil, nil
	} else if bytes.Equal(s.Frame.JPEG, s.full) {
		return s.Frame, nil
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(s.full))
	if err != nil {
		return nil, err
	}
	scale := func(p image.Point) image.Point { return p.Mul(config.Width).Div(s.Frame.Area.Dx()) }
	picture, err := raster.DecodeTop(s.full, scale(area.Max).Y)
	if err != nil {
		return nil, err
	}
	part := image.NewRGBA(image.Rectangle{Max: scale(area.Size())})
	draw.Draw(part, part.Rect, picture, scale(area.Min), draw.Src)
	return tool.NewDetail(part, area, float64(config.Width)/float64(s.Frame.Area.Dx()))
}

// Zoom has part of the viewport drawn again, up to four times as large.
func (t *Tab) Zoom(ctx context.Context, area image.Rectangle) (*tool.Frame, error) {
	size := tool.FrameSize(area.Size().Mul(4))
	data, err := onMain(ctx, t, func(d *Doc) ([]byte, error) {
		layout, err := call[Layout](ctx, d, "layout", struct{}{})
		if err != nil {
			return nil, err
		}
		return d.picture(ctx, area, proto.PageCaptureScreenshot{
			Format: proto.PageCaptureScreenshotFormatJpeg,
			Clip: &proto.PageViewport{
				X: layout.Scroll.X + float64(area.Min.X), Y: layout.Scroll.Y + float64(area.Min.Y),
				Width: float64(area.Dx()), Height: float64(area.Dy()), Scale: float64(size.X) / float64(area.Dx()),
			},
		})
	})
	if err != nil {
		return nil, err
	}
	return frameOf(data, size, area)
}

// PNG takes a picture of the viewport without loss.
func (t *Tab) PNG(ctx context.Context) ([]byte, error) {
	return onMain(ctx, t, func(d *Doc) ([]byte, error) {
		layout, err := call[Layout](ctx, d, "layout", struct{}{})
		if err != nil {
			return nil, err
		}
		return d.picture(ctx, layout.Frame().Area, proto.PageCaptureScreenshot{Format: proto.PageCaptureScreenshotFormatPng})
	})
}
