package screen

import "time"

// The limits that every driver keeps.
const (
	// UserPatience is how long the user may hold a key or a button before input fails with ErrUserBusy.
	UserPatience = 15 * time.Second
	// Jitter is how far the pointer may move, in pixels, when the desk is bumped.
	Jitter = 8
	// MaxNotches bounds one turn of the user's wheel.
	MaxNotches = 100
	// MaxClipText is how many bytes of a selection are kept. The rest only go into its Mark.
	MaxClipText = 64 << 10
)
