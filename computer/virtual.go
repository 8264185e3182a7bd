package computer

import (
	"context"
	"os/exec"
	"sync"

	"chaperone/agent/tool"
	"chaperone/computer/internal/apps"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/computer/screen/xvfb"
)

// Virtual is a separate desktop of 1280×800 that is on no screen. Its programs
// run in a sandbox, with the user's network but none of their files besides the
// shared folders. It may be used from any goroutine.
type Virtual struct {
	desktop *xvfb.Desktop
	options VirtualOptions
}

// VirtualOptions say which files a separate desktop has, and what its tools give.
type VirtualOptions struct {
	// Home is its home folder. Left empty, it has one that ends with it.
	Home string
	// Shared are the full paths of the user's folders that it may read and change.
	Shared []string
	// AutoScreenshot attaches a screenshot to the result of each tool that acts.
	AutoScreenshot bool
}

// StartVirtual starts a separate desktop with an empty home and no shared folder.
func StartVirtual(ctx context.Context) (*Virtual, error) { return VirtualOptions{}.Start(ctx) }

// Start starts a separate desktop, which lasts until Close or the end of this
// process. The context bounds only the start.
func (o VirtualOptions) Start(ctx context.Context) (*Virtual, error) {
	desktop, err := xvfb.Start(ctx, xvfb.Options{Home: o.Home, Shared: o.Shared})
	if err != nil {
		return nil, err
	}
	return &Virtual{desktop: desktop, options: o}, nil
}

// Unconfined says why the desktop's programs can reach the user's files or
// display, if they can. Its tools are then marked, and the default policy asks.
func (v *Virtual) Unconfined() error { return v.desktop.Unconfined }

// Open returns the tools for one run. Closing them leaves the desktop up.
func (v *Virtual) Open() (*Set, error) {
	s := &Set{surface: tool.Virtual, monitor: 1, shared: v.options.Shared, unconfined: v.Unconfined() != nil}
	s.menu, s.installed, s.start, s.autoScreenshot = v.desktop.Menu, sync.OnceValue(apps.Installed), v.Start, v.options.AutoScreenshot
	if err := v.desktop.Use(func() (err error) {
		s.driver, err = native.Open(screen.Options{
			Display: v.desktop.Display, Authority: v.desktop.Authority, Bus: v.desktop.Bus, Private: true,
		})
		return err
	}); err != nil {
		return nil, err
	}
	s.secrets.keepOn(s.driver)
	return s, nil
}

// Start starts a program on the desktop, in its sandbox. From its environment it takes the
// user's session and anything named like a credential. The caller may set pipes
// first, and should Wait for the program, which Close ends.
func (v *Virtual) Start(cmd *exec.Cmd) error { return v.desktop.Start(cmd) }

// Close ends the desktop and every program on it.
func (v *Virtual) Close() error { return v.desktop.Close() }
