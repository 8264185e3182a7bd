// Package wayland is the screen driver for Wayland desktops, through their
// RemoteDesktop and ScreenCast portals.
//
// Wayland tells nobody where a window is, so nothing can be left out of a picture
// or stepped around. The driver therefore works only while it has taken the
// screen: this process's windows are off it, and no window that would have to be
// blacked out is open.
package wayland

import (
	"context"
	"errors"
	"image"
	"sync"
	"sync/atomic"
	"time"

	"chaperone/computer/screen"
	"chaperone/computer/screen/atspi"
)

const (
	// fadeTime outlasts a desktop's animation of a closing window. The picture
	// must then have been still for stillTime, unless a video plays past fadeLimit.
	fadeTime, stillTime, fadeLimit = 400 * time.Millisecond, 100 * time.Millisecond, 1500 * time.Millisecond
	// releaseDelay keeps the screen between two uses, so that the windows do not flicker.
	releaseDelay = 250 * time.Millisecond
)

var (
	errNotTaken = errors.New("the screen is used without having been taken")
	errEnded    = errors.New("the sharing of your screen was stopped on the desktop")
)

// A Driver is a [screen.Driver] and a screen.Taker for the one monitor that the
// user picks in the desktop's dialog.
type Driver struct {
	*atspi.Reader
	screen.HiddenApps
	portal *portal
	shield screen.Shield
	// videoStream is nil unless the screen is taken. area is its last, or nil.
	videoStream atomic.Pointer[videoStream]
	area        atomic.Pointer[image.Rectangle]
	ended       atomic.Pointer[error]
	// pointer is where a stroke last put it.
	pointer image.Point

	mu      sync.Mutex
	started bool
	users   int
	restore func()
	idle    *time.Timer
}

// Open checks that the desktop has the portals. The user is asked at the first Take.
func Open(opts screen.Options) (*Driver, error) {
	if opts.GuardTerminal {
		return nil, errors.New("under Wayland, Chaperone cannot keep the agent away from the terminal or program in which you answer; " +
			"answer in its window (--confirm window), or use the separate desktop (--on virtual)")
	}
	p, err := openPortal()
	if err != nil {
		return nil, err
	}
	reader := atspi.NewReader(func(ctx context.Context) string { return atspi.AddressOn(ctx, p.bus) })
	return &Driver{Reader: reader, portal: p, shield: opts.Shield}, nil
}

// Take implements [screen.Taker].
func (d *Driver) Take(ctx context.Context) (release func(), err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if reason := d.ended.Load(); reason != nil {
		return nil, *reason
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

func (d *Driver) end(reason error) {
	if d.ended.CompareAndSwap(nil, &reason) && d.shield != nil {
		d.shield.Withdrawn(reason)
	}
}

// clearScreen starts the video stream once this process's windows and the desktop's dialog have faded.
func (d *Driver) clearScreen(ctx context.Context) (err error) {
	if d.shield != nil { // This comes first, or a window could cover the dialog.
		if d.restore, err = d.shield.Aside(ctx); err != nil {
			return err
		}
	}
	fades := d.restore != nil || !d.started
	if !d.started {
		if err := d.portal.start(ctx, func() { d.end(errEnded) }); err != nil {
			if errors.As(err, new(declined)) {
				d.end(err)
			}
			return err
		}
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

func (d *Driver) release() {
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
func (d *Driver) restoreWindows() {
	if c := d.videoStream.Swap(nil); c != nil {
		c.close()
	}
	if d.restore != nil {
		d.restore()
		d.restore = nil
	}
}

// Close ends the sharing.
func (d *Driver) Close() error {
	d.ended.CompareAndSwap(nil, new(errors.New("the screen was closed")))
	_ = d.portal.bus.Close() // This comes first, as it ends a Take that waits for the user.
	d.Reader.Close()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.restoreWindows()
	return nil
}

// Monitors implements [screen.Driver]. The one monitor is empty until the first Take.
func (d *Driver) Monitors() ([]image.Rectangle, error) { return []image.Rectangle{d.monitor()}, nil }

func (d *Driver) monitor() image.Rectangle {
	if area := d.area.Load(); area != nil {
		return *area
	}
	return image.Rectangle{}
}

// Scale implements [screen.Driver].
func (d *Driver) Scale() float64 {
	if area := d.monitor(); !area.Empty() && d.portal.size.X > 0 {
		return float64(area.Dx()) / float64(d.portal.size.X)
	}
	return 1
}

// Capture implements [screen.Driver].
func (d *Driver) Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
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

// Clip implements [screen.Driver]. Only the window with the focus may read the clipboard.
func (d *Driver) Clip(context.Context, screen.Selection) screen.Clip {
	return screen.Clip{Opaque: true}
}

// Prepare implements [screen.Driver]. The desktop has passed the focus on when our
// windows left, and it does not tell what the user holds.
func (d *Driver) Prepare(ctx context.Context) error { return ctx.Err() }

// Drain implements [screen.Driver]. Nothing tells when input has been read.
func (d *Driver) Drain(ctx context.Context) { _ = screen.Sleep(ctx, stillTime/2) }
