package computer

import (
	"context"
	"os/exec"

	"chaperone/agent/tool"
	"chaperone/internal/screen"
	"chaperone/internal/screen/native"
	"chaperone/internal/screen/xvfb"
)

// Virtual is a separate desktop of 1280×800 that is on no screen. It is not a
// sandbox: its programs run as the user. It may be used from any goroutine.
type Virtual struct {
	desktop *xvfb.Desktop
}

// StartVirtual starts a separate desktop, which lasts until Close or the end of
// this process. The context bounds only the start.
func StartVirtual(ctx context.Context) (*Virtual, error) {
	desktop, err := xvfb.Start(ctx)
	if err != nil {
		return nil, err
	}
	return &Virtual{desktop: desktop}, nil
}

// Open returns the tools for one run. Closing them leaves the desktop up.
func (v *Virtual) Open() (*Set, error) {
	s := &Set{surface: tool.Virtual, monitor: 1}
	if err := v.desktop.Use(func() (err error) {
		s.driver, err = native.Open(screen.Options{
			Display: v.desktop.Display, Authority: v.desktop.Authority, Bus: v.desktop.Bus, Private: true,
		})
		return err
	}); err != nil {
		return nil, err
	}
	return s, nil
}

// Start starts a program on the desktop. From its environment it takes the
// user's session and anything named like a credential. The caller may set pipes
// first, and should Wait for the program, which Close ends.
func (v *Virtual) Start(cmd *exec.Cmd) error { return v.desktop.Start(cmd) }

// Close ends the desktop and every program on it.
func (v *Virtual) Close() error { return v.desktop.Close() }
