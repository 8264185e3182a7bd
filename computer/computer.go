// Package computer is the desktop tools: it looks at a screen and works its
// mouse and keyboard, either the user's own or that of a separate desktop.
//
// Chaperone's windows, which it knows by the class "Chaperone", are never in a
// frame and never get input.
package computer

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
)

// Options choose the user's screen. The zero value is their main monitor.
type Options struct {
	// Display is the X display. Empty means the user's.
	Display string
	// Monitor counts from 1: the primary one, then the rest from left to right. Zero means 1.
	Monitor int
	// GuardTerminal says that the user answers in this process's terminal, so
	// that its window is hidden from the agent and refuses input.
	GuardTerminal bool
	// Shield is needed under Wayland, by a program that shows windows.
	Shield Shield
}

// A Set is the desktop tools on one monitor, for one run. It is a [tool.Set],
// [tool.Viewer], [tool.Guide], [tool.Forecaster], [tool.MenuRestorer], [tool.SecretHider]
// and [tool.TakeOverHandler]. View, Locate and Protect may be called at any time; the
// other methods are called one at a time.
type Set struct {
	driver  screen.Driver
	surface tool.Surface
	monitor int
	// shared and unconfined are those of a separate desktop.
	shared     []string
	unconfined bool
	// private holds the private areas. The driver knows the applications.
	private privateAreas
	secrets secrets

	// pointer is where the agent last put the pointer, or nil. It is not read
	// from the screen, as the user moves the real one to answer.
	pointer *image.Point
	// held is the path since left_mouse_down, none of which has been sent.
	held []image.Point
	// menuPath is how the agent opened the menus that it last left open.
	menuPath menuPath
	// acted is when input last ended, until the screen has settled.
	acted time.Time
}

// OpenHost returns the tools for the user's own screen. It captures nothing and
// sends no input: the caller gets the user's consent before it uses them.
func OpenHost(opts Options) (*Set, error) {
	driver, err := native.Open(screen.Options{Display: opts.Display, GuardTerminal: opts.GuardTerminal, Shield: opts.Shield})
	if err != nil {
		return nil, err
	}
	s := &Set{driver: driver, surface: tool.Host, monitor: cmp.Or(opts.Monitor, 1)}
	if _, err := s.layout(); err != nil {
		_ = driver.Close()
		return nil, err
	}
	s.secrets.keepOn(driver)
	return s, nil
}

// Inherit keeps hidden what an earlier Set on the same desktop had hidden: its
// secrets and, should the same areas be private again, the windows that lay in
// them. It is called before the first call.
func (s *Set) Inherit(earlier *Set) {
	s.secrets.inherit(&earlier.secrets)
	s.private.inherit(&earlier.private)
}

// Close lets go of the screen.
func (s *Set) Close() error { return s.driver.Close() }

// layout returns the transform for the monitor as it is now, as a Frame with no picture.
func (s *Set) layout() (*tool.Frame, error) {
	monitors, err := s.driver.Monitors()
	if err != nil {
		return nil, err
	}
	if s.monitor < 1 || s.monitor > len(monitors) {
		return nil, fmt.Errorf("there is no monitor %d, as this display has %d; set computer.display to one that exists",
			s.monitor, len(monitors))
	}
	area := monitors[s.monitor-1]
	return &tool.Frame{Size: tool.FrameSize(area.Size()), Area: area}, nil
}

// Locate returns the inside of the topmost window on screen with exactly this
// title, in the surface's coordinates, and a Frame with no picture that turns
// them into a screenshot's. It is an error if there is no such window now.
func (s *Set) Locate(ctx context.Context, title string) (image.Rectangle, *tool.Frame, error) {
	if err := ctx.Err(); err != nil {
		return image.Rectangle{}, nil, err
	}
	windows, err := s.driver.Windows()
	if err != nil {
		return image.Rectangle{}, nil, err
	}
	for _, w := range windows {
		if w.Title == title && w.Owner == screen.Application && !w.Unplaced {
			layout, err := s.layout()
			return w.Content, layout, err
		}
	}
	return image.Rectangle{}, nil, fmt.Errorf("no window titled %q is on the screen", title)
}

const (
	commonGuide = "Take a screenshot before you act, and again to check " +
		"what an action did. Coordinates are pixels of the whole screenshot, also after a zoom. Zoom in to read small " +
		"text. Keys go to the focused window, so click a field before you type. "
	hostGuide = "This is the user's own screen, and they may be using it too. Touch only what the task needs. " +
		"A black rectangle is hidden from you; do not try to uncover, move or close it."
	waylandGuide = " On this Wayland desktop an open menu closes between two calls, so use a shortcut, or press " +
		"all the keys that go through a menu in one call."
	virtualGuide = "This is a separate desktop, not the user's screen, with a home folder of its own. " +
		"To start an application, right-click the background or press super+space, and choose it from the menu. " +
		"Alt+Tab switches between windows. There is no terminal."
)

// Guide returns advice for the model's system prompt.
func (s *Set) Guide() string {
	if len(s.shared) > 0 {
		return thisSystem.guide + commonGuide + virtualGuide +
			fmt.Sprintf(" The user shares these folders with it, so open their files and save your work there: %q. They find nothing that you save elsewhere.", s.shared)
	}
	if s.surface == tool.Virtual {
		return thisSystem.guide + commonGuide + virtualGuide
	}
	if native.IsWayland() {
		return thisSystem.guide + commonGuide + hostGuide + waylandGuide
	}
	return thisSystem.guide + commonGuide + hostGuide
}

// Describe returns the Specs and the Guide that a Set on tool.Host or
// tool.Virtual, with those folders shared, has. It opens no desktop.
func Describe(surface tool.Surface, shared ...string) ([]tool.Spec, string) {
	s := &Set{surface: surface, shared: shared}
	return s.Specs(), s.Guide()
}

// A Shield is the program that shows the agent's work, as the tools need it under
// Wayland. There they can neither leave a window out of a frame nor see a stop key.
type Shield = screen.Shield

// beginUse comes before any use of the screen.
func (s *Set) beginUse(ctx context.Context) (release func(), err error) {
	if taker, ok := s.driver.(screen.Taker); ok {
		return taker.Take(ctx)
	}
	return func() {}, nil
}
