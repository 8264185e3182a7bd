//go:build !linux

package native

// Visible reports whether a window is on the user's screen, and not minimised.
// It is false when that cannot be told.
func Visible(uintptr) bool { return false }
