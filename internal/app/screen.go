package app

import (
	"image"

	"chaperone/computer"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
)

// Monitors lists the user's monitors, or says why their screen cannot be used.
func Monitors() ([]image.Rectangle, error) {
	monitors, err := computer.Monitors("")
	areas := make([]image.Rectangle, len(monitors))
	for i, monitor := range monitors {
		areas[i] = monitor.Area
	}
	return areas, err
}

// IsWayland reports whether the user's screen is a Wayland desktop.
func IsWayland() bool { return native.IsWayland() }

// Announce tells other Chaperones that this one shows a window, until withdraw is called.
func Announce() (withdraw func()) { return native.Announce() }

// A shield is a run's computer.Shield.
type shield struct {
	Front
	run *Run
}

func (s shield) Withdrawn(reason error) {
	if <-s.run.started; s.run.Run != nil {
		s.run.Abort(reason.Error())
	}
}

// A PermissionError is why Monitors fails until the user has given a permission.
type PermissionError = screen.PermissionError

// A Panel is a window that takes clicks without taking the keyboard focus.
type Panel = native.Panel

// NewPanel makes a Panel of a window that has just been shown.
func NewPanel(window uintptr) (Panel, error) { return native.NewPanel(window) }

// Visible reports whether a window is on the user's screen.
func Visible(window uintptr) bool { return native.Visible(window) }
