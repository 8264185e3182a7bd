package x11

import (
	"context"
	"image"
	"maps"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
)

// repaintTime is how long a toolkit may put off drawing once it has been asked.
const repaintTime = 60 * time.Millisecond

// A pendingRepaint is what a window has yet to draw. A redirected window starts off
// with a copy of the screen, and so of the windows that lay over it.
type pendingRepaint struct {
	// boxes are relative to the window's corner.
	boxes []image.Rectangle
	// ping is the number of the ping whose answer is awaited, or 0.
	ping uint32
}

// noteNewWindows looks at the windows that have come on screen since the last call.
// At first any window above one counts, as it is not yet known which are private.
func (c *capturer) noteNewWindows(windows []window) {
	first, known := c.repaints == nil, c.repaints
	c.repaints = map[xproto.Window]*pendingRepaint{}
	for i, w := range windows {
		if c.repaints[w.client] = known[w.client]; known[w.client] != nil {
			continue
		}
		pending := &pendingRepaint{}
		for _, above := range windows[i+1:] {
			if box := above.area.Intersect(w.area); !box.Empty() && w.shown() && (first || !above.shown()) {
				pending.boxes = append(pending.boxes, box.Sub(w.area.Min))
			}
		}
		c.repaints[w.client] = pending
	}
}

// awaitRepaint gives each window with a [pendingRepaint] a short while, once, to draw
// itself. One that hangs keeps its boxes until it answers.
func (d *Driver) awaitRepaint(ctx context.Context) {
	c := d.capturer
	windows, err := c.stack()
	if err != nil {
		return
	}
	c.noteNewWindows(windows)
	var asked []uint32
	for client, pending := range c.repaints {
		if pending.boxes != nil && pending.ping == 0 && d.answersPings(client) {
			pending.ping = d.sendPing(client)
			asked = append(asked, pending.ping)
		}
	}
	screen.Poll(ctx, shortTimeout, func() bool { return !slices.ContainsFunc(asked, d.awaitsPong) })
	drawing := slices.DeleteFunc(slices.Collect(maps.Values(c.repaints)), func(pending *pendingRepaint) bool {
		return pending.boxes == nil || d.awaitsPong(pending.ping)
	})
	if len(drawing) == 0 || screen.Sleep(ctx, repaintTime) != nil {
		return
	}
	d.conn.SyncManager(ctx, shortTimeout)
	for _, pending := range drawing {
		pending.boxes = nil
	}
}

// unpaintedIn returns the places where a window may still show another's pixels.
func (c *capturer) unpaintedIn(w window) (boxes []image.Rectangle) {
	if pending := c.repaints[w.client]; pending != nil {
		for _, box := range pending.boxes {
			boxes = append(boxes, box.Add(w.area.Min).Intersect(w.area))
		}
	}
	return boxes
}
