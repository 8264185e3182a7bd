package computer

import (
	"context"

	"chaperone/computer/screen"
)

// A Shield is the program that shows the agent's work, as the tools need it under
// Wayland. There they can neither leave a window out of a frame nor see a stop key.
type Shield interface {
	// Aside takes the program's windows off the screen until restore is called.
	// If it shows none, restore is nil.
	Aside(context.Context) (restore func(), err error)
	// Withdrawn says that the user has refused the screen in the desktop's own
	// dialog, or has stopped sharing it. The run should stop. It must not block.
	Withdrawn(reason error)
}

// beginUse comes before any use of the screen.
func (s *Set) beginUse(ctx context.Context) (release func(), err error) {
	if taker, ok := s.driver.(screen.Taker); ok {
		return taker.Take(ctx)
	}
	return func() {}, nil
}
