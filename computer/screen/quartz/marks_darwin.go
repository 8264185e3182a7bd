package quartz

import (
	"image"
	"image/draw"
	"sync"

	"github.com/ebitengine/purego/objc"
)

// marks are a window for each picture.
type marks struct {
	mu sync.Mutex
	// used spares a driver that never drew the wait for the main thread.
	used bool
	// windows and closed belong to the main thread.
	windows []objc.ID
	closed  bool
}

// SetMarks implements [screen.Marker]. A process with no windows has no AppKit, and draws nothing.
func (d *Driver) SetMarks(pictures []*image.RGBA) { d.marks.replace(pictures, false) }

func (m *marks) replace(pictures []*image.RGBA, last bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.used = m.used || len(pictures) > 0; !m.used || *application == 0 {
		return
	}
	_ = onMain(func() { // If it is late, so are the marks.
		for _, window := range m.windows {
			window.Send(selector("close"))
			window.Send(selector("release"))
		}
		m.windows, m.closed = nil, m.closed || last
		for _, picture := range pictures {
			if picture != nil && !picture.Rect.Empty() && !m.closed {
				m.windows = append(m.windows, showMark(picture))
			}
		}
	})
}

// showMark returns nil, which ignores every message, if there is no room for the picture.
func showMark(picture *image.RGBA) objc.ID {
	const nonActivating, buffered = 1 << 7, 2
	b, err := newBitmap(picture.Rect)
	if err != nil {
		return 0
	}
	defer release(b.context)
	draw.Draw(b.RGBA, b.Rect, picture, picture.Rect.Min, draw.Src)
	contents := api.CGBitmapContextCreateImage(b.context)
	defer release(contents)

	frame := currentDensity().points(picture.Rect).flipped(mainHeight())
	w := shared("NSPanel", "alloc").Send(selector("initWithContentRect:styleMask:backing:defer:"), frame, uint64(nonActivating), uint64(buffered), false)
	for _, off := range []string{"setReleasedWhenClosed:", "setOpaque:", "setHasShadow:", "setHidesOnDeactivate:"} {
		w.Send(selector(off), false)
	}
	w.Send(selector("setIgnoresMouseEvents:"), true)
	w.Send(selector("setBackgroundColor:"), shared("NSColor", "clearColor"))
	w.Send(selector("setLevel:"), markLayer)
	w.Send(selector("setCollectionBehavior:"), onEverySpace(macOSVersion()))
	view := w.Send(selector("contentView"))
	view.Send(selector("setLayer:"), shared("CALayer", "layer")) // In this order the view never draws over its layer.
	view.Send(selector("setWantsLayer:"), true)
	view.Send(selector("layer")).Send(selector("setContents:"), contents)
	w.Send(selector("orderFrontRegardless"))
	return w
}
