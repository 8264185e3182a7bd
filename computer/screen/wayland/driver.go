// Package wayland is the screen driver for Wayland desktops. Input goes through the
// desktop's RemoteDesktop portal, once the user has agreed in the desktop's own dialog.
//
// Wayland tells no program where a window is. On GNOME and KDE a helper of ours inside
// the desktop does (see assets/desktops), and the driver is a placedDriver, which works
// as on any other system. Elsewhere it is an unplacedDriver, which can promise less.
package wayland

import (
	"context"
	"errors"
	"image"
	"sync"
	"sync/atomic"

	"chaperone/computer/screen"
	"chaperone/computer/screen/atspi"
	"chaperone/computer/screen/x11"
)

var (
	errNotTaken = errors.New("the screen is used without having been taken")
	errEnded    = errors.New("the sharing of your screen was stopped on the desktop")
)

// Open returns a [screen.Taker] for the one monitor that the user picks in the
// desktop's dialog. It asks nothing until the first Take.
func Open(opts screen.Options) (screen.Driver, error) {
	p, err := openPortal()
	if err != nil {
		return nil, err
	}
	p.permitFile = opts.PermitFile
	s := &sharing{portal: p, shield: opts.Shield, xwayland: x11.OpenXwayland()}
	s.lasts, s.cancel = context.WithCancelCause(context.Background())
	s.Reader = atspi.NewReader(func(ctx context.Context) string { return atspi.AddressOn(ctx, p.bus) })
	desktop, status := findHelper(p.bus)
	if !takesPictures(desktop, status) {
		err, p.clipboard = checkLauncher(), followClipboard(p)
	}
	if status != HelperReady && opts.GuardTerminal {
		err = errors.New("on this Wayland desktop, Chaperone cannot keep the agent away from the terminal or program in which you answer; " +
			"answer in its window (--confirm window), or use the separate desktop (--on virtual)")
	}
	switch {
	case err != nil:
		s.close()
		return nil, err
	case status == HelperReady:
		return newPlacedDriver(s, desktop, opts.GuardTerminal), nil
	}
	d := &unplacedDriver{sharing: s}
	s.aim = d
	// On KDE a key that the portal has once had is no longer free for the helper.
	if desktop == gnomeName && p.offers(globalShortcuts, "version", 0) {
		watchers.open(s)
	}
	return d, nil
}

// Check says why this desktop cannot be shared at all, or is nil.
func Check() error {
	p, err := openPortal()
	if err != nil {
		return err
	}
	defer p.bus.Close()
	if err = checkLauncher(); err != nil && takesPictures(findHelper(p.bus)) {
		return nil
	}
	return err
}

// takesPictures reports whether a helper stands in for the portal's stream and clipboard.
func takesPictures(desktop string, status HelperStatus) bool {
	return desktop == gnomeName && status == HelperReady
}

// A sharing is what both drivers have: the portal's session, and the input that goes through it.
type sharing struct {
	*atspi.Reader
	screen.HiddenApps
	screen.NoForwarding
	portal   *portal
	shield   screen.Shield
	aim      aim
	xwayland *x11.Xwayland
	// placed is set if a helper tells of the user's input, and hearsKeys once the global keys work.
	placed    *placedDriver
	hearsKeys atomic.Bool
	// lasts ends with the sharing, and has the reason as its cause.
	lasts  context.Context
	cancel context.CancelCauseFunc
	ending sync.Once
}

// An aim is the part of input that depends on what is known of the windows.
// Its methods fail where input would reach a window that it must not.
type aim interface {
	// allowEvent comes before each event.
	allowEvent() error
	// stepAside comes before a stroke along a path.
	stepAside(ctx context.Context, path []image.Point) (restore func(), err error)
	// jump puts the pointer at p, wherever the user has left it, and move takes it on from there.
	jump(ctx context.Context, p image.Point, on *screen.Window) error
	move(ctx context.Context, p image.Point) error
	// allowKey comes before each chord and character. If into is set, only that window will do.
	allowKey(ctx context.Context, into *screen.Window) error
	// confirmKey comes after each that has a key besides modifiers.
	confirmKey(ctx context.Context) error
}

// begin has the desktop ask the user. A no ends the sharing for good.
func (s *sharing) begin(ctx context.Context) error {
	err := s.portal.start(ctx, func() { s.end(errEnded) })
	if errors.As(err, new(declined)) {
		s.end(err)
	}
	return err
}

func (s *sharing) end(reason error) {
	s.ending.Do(func() {
		if s.cancel(reason); s.shield != nil {
			s.shield.Withdrawn(reason)
		}
	})
}

// endedBy returns the reason why the sharing has ended, or nil.
func (s *sharing) endedBy() error { return context.Cause(s.lasts) }

// close also ends a Take that waits for the user.
func (s *sharing) close() {
	s.ending.Do(func() { s.cancel(errors.New("the screen was closed")) })
	watchers.close(s)
	_ = s.portal.bus.Close()
	s.Close()
	s.xwayland.Close()
}
