package wayland

import (
	"context"
	"errors"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"chaperone/computer/screen"
)

const (
	// fadeTime outlasts a desktop's animation of a closing window. The picture
	// must then have been still for stillTime, unless a video plays past fadeLimit.
	fadeTime, stillTime, fadeLimit = 400 * time.Millisecond, 100 * time.Millisecond, 1500 * time.Millisecond
	// releaseDelay keeps the screen between two uses, so that the windows do not flicker.
	releaseDelay = 250 * time.Millisecond
)

// An unplacedDriver knows no window's place, so nothing can be left out of a picture
// or stepped around. It works only while it has taken the screen: this process's windows
// are off it, and no window that would have to be black is known to be open.
type unplacedDriver struct {
	*sharing
	// videoStream is nil unless the screen is taken. area is its last, or nil.
	videoStream atomic.Pointer[videoStream]
	area        atomic.Pointer[image.Rectangle]
	// pointer is where a stroke last put it.
	pointer image.Point

	mu      sync.Mutex
	started bool
	users   int
	restore func()
	idle    *time.Timer
}

// Take implements [screen.Taker].
func (d *unplacedDriver) Take(ctx context.Context) (release func(), err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if err := d.endedBy(); err != nil {
		return nil, err
	}
	if err := d.checkWindows(ctx); err != nil {
		return nil, err
	}
	if c := d.videoStream.Load(); c != nil && d.users == 0 {
		if _, _, err := c.state(); err != nil {
			d.restoreWindows() // A new stream adapts to a monitor that has changed.
		}
	}
	if d.videoStream.Load() == nil {
		if err := d.clearScreen(ctx); err != nil {
			d.restoreWindows()
			return nil, err
		}
	}
	d.users++
	return sync.OnceFunc(d.release), nil
}

// clearScreen starts the video stream once this process's windows and the desktop's dialog have faded.
func (d *unplacedDriver) clearScreen(ctx context.Context) (err error) {
	if d.shield != nil { // This comes first, or a window could cover the dialog.
		if d.restore, err = d.shield.Aside(ctx); err != nil {
			return err
		}
	}
	fades := d.restore != nil || !d.started
	if !d.started {
		if err := d.begin(ctx); err != nil {
			return err
		}
		d.bindShortcuts(ctx)
		d.started = true
	}
	began := time.Now()
	c, err := startStream(ctx, d.portal)
	if err != nil {
		return err
	}
	if fades {
		screen.Poll(ctx, fadeLimit, func() bool {
			_, still, _ := c.state()
			return still > stillTime && time.Since(began) > fadeTime
		})
	}
	area, _, err := c.state()
	if err = errors.Join(err, ctx.Err()); err != nil {
		c.close()
		return err
	}
	d.area.Store(&area)
	d.videoStream.Store(c)
	return nil
}

func (d *unplacedDriver) release() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.users--
	var idle *time.Timer
	idle = time.AfterFunc(releaseDelay, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.idle == idle && d.users == 0 {
			d.restoreWindows()
		}
	})
	d.idle = idle
}

// restoreWindows ends the video stream before the windows return.
func (d *unplacedDriver) restoreWindows() {
	if c := d.videoStream.Swap(nil); c != nil {
		c.close()
	}
	if d.restore != nil {
		d.restore()
		d.restore = nil
	}
}

// Close ends the sharing.
func (d *unplacedDriver) Close() error {
	d.close()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.restoreWindows()
	return nil
}

// Monitors implements [screen.Driver]. The one monitor is empty until the first Take.
func (d *unplacedDriver) Monitors() ([]image.Rectangle, error) {
	return []image.Rectangle{d.monitor()}, nil
}

func (d *unplacedDriver) monitor() image.Rectangle {
	if area := d.area.Load(); area != nil {
		return *area
	}
	return image.Rectangle{}
}

// Scale implements [screen.Driver].
func (d *unplacedDriver) Scale() float64 {
	if area := d.monitor(); !area.Empty() && d.portal.place.Dx() > 0 {
		return float64(area.Dx()) / float64(d.portal.place.Dx())
	}
	return 1
}

// Capture implements [screen.Driver].
func (d *unplacedDriver) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	c := d.videoStream.Load()
	if c == nil {
		return nil, errNotTaken
	}
	picture, err := c.capture(area)
	if err == nil && d.checkWindows(ctx) != nil {
		picture = blank(area)
	}
	return picture, errors.Join(ctx.Err(), err)
}

// Prepare implements [screen.Driver]. The desktop has passed the focus on when our
// windows left, and it does not tell what the user holds.
func (d *unplacedDriver) Prepare(ctx context.Context) error { return ctx.Err() }

// Drain implements [screen.Driver]. Nothing tells when input has been read.
func (d *unplacedDriver) Drain(ctx context.Context) { _ = screen.Sleep(ctx, stillTime/2) }
