package quartz

import (
	"cmp"
	"context"
	"errors"
	"image"
	"image/draw"
	"slices"
	"unsafe"
)

var errNoPicture = errors.New("macOS gave no picture of the screen; check that Screen Recording is still allowed")

// A bitmap is a Core Graphics context with the same bytes as a picture.
type bitmap struct {
	context ref
	*image.RGBA
}

// newBitmap returns a clear one. The caller releases its context.
func newBitmap(area image.Rectangle) (bitmap, error) {
	const premultipliedLast = 1
	space, stride := api.CGColorSpaceCreateDeviceRGB(), 4*area.Dx()
	defer release(space)
	context := api.CGBitmapContextCreate(0, area.Dx(), area.Dy(), 8, stride, space, premultipliedLast)
	if context == 0 {
		return bitmap{}, errors.New("there is no room for a picture")
	}
	return bitmap{context, &image.RGBA{Pix: unsafe.Slice((*byte)(api.CGBitmapContextGetData(context)), stride*area.Dy()), Stride: stride, Rect: area}}, nil
}

// Capture implements [screen.Driver].
func (d *Driver) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	d.marks.mu.Lock() // A mark that came up meanwhile would not be left out.
	defer d.marks.mu.Unlock()
	before, err := d.Windows()
	if err = errors.Join(err, ctx.Err()); err != nil {
		return nil, err
	}
	picture, visible := image.NewRGBA(area), visibleIDs(before)
	draw.Draw(picture, area, image.Black, image.Point{}, draw.Src)
	if len(visible) == 0 || area.Empty() {
		return picture, nil
	}
	shot, err := newBitmap(area)
	if err != nil {
		return nil, err
	}
	defer release(shot.context)
	leftOut, err := shot.drawWithKit(ctx, visible)
	if err != nil && ctx.Err() == nil {
		leftOut, err = shot.drawWindowList(visible)
	}
	after, err2 := d.Windows()
	if err = cmp.Or(ctx.Err(), err, err2); err != nil {
		return nil, err
	}
	draw.Draw(picture, area, shot.RGBA, area.Min, draw.Over)
	for _, hidden := range blackAreas(before, after, leftOut) {
		draw.Draw(picture, hidden, image.Black, image.Point{}, draw.Src)
	}
	return picture, nil
}

// drawWindowList makes the picture of the visible windows alone, by a call that is obsolete from macOS 15.
func (b bitmap) drawWindowList(visible []uint64) (leftOut func(uint64) bool, _ error) {
	const bestResolution = 1 << 3
	if api.CGWindowListCreateImageFromArray == nil {
		return nil, errNoPicture
	}
	ids := make([]uintptr, len(visible))
	for i, id := range visible {
		ids[i] = uintptr(id)
	}
	windows := api.CFArrayCreate(0, &ids[0], len(ids), 0)
	defer release(windows)
	shot := api.CGWindowListCreateImageFromArray(currentDensity().points(b.Rect), windows, bestResolution)
	if shot == 0 {
		return nil, errNoPicture
	}
	defer release(shot)
	clear(b.Pix)
	api.CGContextDrawImage(b.context, inBitmap(b.Rect, b.Rect), shot)
	return func(id uint64) bool { return !slices.Contains(visible, id) }, nil
}
