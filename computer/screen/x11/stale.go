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

// A staleCopy is what a window has yet to draw. A redirected window starts off
// with a copy of the screen, and so of the windows that lay over it.
type staleCopy struct {
	// boxes are relative to the window's corner.
	boxes []image.Rectangle
	// ping is the number of the ping whose answer is awaited, or 0.
	ping uint32
}

// noteCopies looks at the windows that have come on screen since the last call.
// At first any window above one counts, as it is not yet known which are private.
func (c *camera) noteCopies(windows []window) {
	first, known := c.copies == nil, c.copies
	c.copies = map[xproto.Window]*staleCopy{}
	for i, w := range windows {
		if c.copies[w.client] = known[w.client]; known[w.client] != nil {
			continue
		}
		stale := &staleCopy{}
		for _, above := range windows[i+1:] {
			if box := above.area.Intersect(w.area); !box.Empty() && w.shown() && (first || !above.shown()) {
				stale.boxes = append(stale.boxes, box.Sub(w.area.Min))
			}
		}
		c.copies[w.client] = stale
	}
}

// awaitRepaint gives each window with a stale copy a short while, once, to draw
// itself. One that hangs keeps its boxes until it answers.
func (d *Driver) awaitRepaint(ctx context.Context) {
	c := d.camera
	windows, err := c.stack()
	if err != nil {
		return
	}
	c.noteCopies(windows)
	var asked []uint32
	for client, stale := range c.copies {
		if stale.boxes != nil && stale.ping == 0 && d.answersPings(client) {
			stale.ping = d.sendPing(client)
			asked = append(asked, stale.ping)
		}
	}
	screen.Poll(ctx, briefPatience, func() bool { return !slices.ContainsFunc(asked, d.awaitsPong) })
	drawing := slices.DeleteFunc(slices.Collect(maps.Values(c.copies)), func(stale *staleCopy) bool {
		return stale.boxes == nil || d.awaitsPong(stale.ping)
	})
	if len(drawing) == 0 || screen.Sleep(ctx, repaintTime) != nil {
		return
	}
	d.conn.SyncManager(ctx, briefPatience)
	for _, stale := range drawing {
		stale.boxes = nil
	}
}

// staleIn returns the places where a window may still show another's pixels.
func (c *camera) staleIn(w window) (boxes []image.Rectangle) {
	if stale := c.copies[w.client]; stale != nil {
		for _, box := range stale.boxes {
			boxes = append(boxes, box.Add(w.area.Min).Intersect(w.area))
		}
	}
	return boxes
}
