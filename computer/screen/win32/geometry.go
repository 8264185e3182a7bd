// Package win32 is the [screen.Driver] of Windows. Its key map, its geometry and
// its rules about windows are portable, so that they are tested on any system.
package win32

import (
	"image"
)

// absolute returns a pixel's centre as SendInput wants it, in 65536ths of the desktop.
func absolute(p image.Point, desktop image.Rectangle) image.Point {
	scale := func(offset, length int) int { return (offset<<16 + 1<<15) / max(length, 1) }
	p = p.Sub(desktop.Min)
	return image.Pt(scale(p.X, desktop.Dx()), scale(p.Y, desktop.Dy()))
}

// docked returns where a window's rectangle must begin for the frame that it
// shows, which lacks its invisible borders, to be at the top right of a work area.
func docked(outer, frame, work image.Rectangle) image.Point {
	return outer.Min.Add(image.Pt(work.Max.X-frame.Max.X, work.Min.Y-frame.Min.Y))
}
