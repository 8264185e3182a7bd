package native

import "chaperone/internal/screen/x11"

// Visible reports whether a window is on the user's screen, and not minimised.
// It is false when that cannot be told.
func Visible(window uintptr) bool { return x11.Visible("", window) }
