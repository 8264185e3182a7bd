package win32

import (
	"context"
	"image"
	"os"

	"golang.org/x/term"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
	"chaperone/computer/screen/uia"
)

// A Driver is the [screen.Driver] of the user's desktop.
type Driver struct {
	*controltree.Reader
	screen.HiddenApps
	screen.NoForwarding
	guards ownerRules
	marks  markWindows
}

// Open returns the driver.
func Open(opts screen.Options) (*Driver, error) {
	if err := usePhysicalPixels(); err != nil {
		return nil, err
	}
	d := &Driver{guards: ownerRules{self: os.Getpid()}, marks: markWindows{exclude: excludeFromCapture}}
	d.Reader = uia.NewReader(func(w screen.Window, p image.Point) bool { return hitAt(p) == w.ID })
	if opts.GuardTerminal {
		// Windows Terminal is often no ancestor of the programs that it shows.
		d.guards.asks, d.guards.guarded, d.guards.terminals = true, ancestors(), term.IsTerminal(int(os.Stdin.Fd()))
	}
	return d, nil
}

// Close implements [screen.Driver].
func (d *Driver) Close() error {
	d.marks.close()
	return nil
}

func (d *Driver) ownerRules() ownerRules {
	c := d.guards
	c.private = d.HiddenNames()
	return c
}

func (d *Driver) desktopState(ctx context.Context) (desktopState, error) {
	if err := ctx.Err(); err != nil {
		return desktopState{}, err
	}
	return d.ownerRules().snapshot()
}

// Windows implements [screen.Driver].
func (d *Driver) Windows() (screen.Stack, error) {
	s, err := d.ownerRules().snapshot()
	return s.stack, err
}

// Focus implements [screen.Driver].
func (d *Driver) Focus() (screen.Window, error) {
	s, err := d.ownerRules().snapshot()
	return s.focus(), err
}
