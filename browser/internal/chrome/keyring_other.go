//go:build !linux

package chrome

import "context"

// keyringUnlocked is true where signing in to the computer unlocks the browser's key.
func keyringUnlocked(context.Context) bool { return true }
