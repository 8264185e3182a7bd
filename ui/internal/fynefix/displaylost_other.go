//go:build !linux

package fynefix

// OnDisplayLost does nothing, since only Xlib exits by itself.
func OnDisplayLost(func()) {}
