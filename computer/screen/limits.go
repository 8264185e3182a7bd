package screen

// The limits that every driver keeps.
const (
	// Jitter is how far the pointer may move, in pixels, without counting as the user's move.
	Jitter = 8
	// MaxNotches bounds one turn of the user's wheel.
	MaxNotches = 100
	// MaxClipText is how many bytes of a selection are kept. The rest only go into its Mark.
	MaxClipText = 64 << 10
)
