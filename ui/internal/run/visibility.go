package run

import (
	"context"
	"time"

	"chaperone/computer/screen/native"
)

// visibility says whether the main window is on screen.
type visibility struct {
	// wanted says that it is, but for the agent's turns at a Wayland screen.
	wanted bool
	// asides counts those turns.
	asides int
	// withdraw ends the announcement to other Chaperones, which lasts while it is wanted.
	withdraw func()
}

// ShowMain shows the main window, as soon as no turn of the agent needs it out of the way.
func (s *Screen) ShowMain() {
	if !s.wanted {
		s.wanted, s.withdraw = true, native.Announce()
	}
	if s.asides == 0 {
		s.Main.Show()
	}
}

func (s *Screen) hideMain() {
	s.Main.Hide()
	if s.wanted {
		s.wanted = false
		s.withdraw()
	}
}

// Aside implements [app.Front].
func (ctl *controller) Aside(ctx context.Context) (restore func(), err error) {
	s, gone := ctl.screen, make(chan struct{})
	s.Do(func() {
		s.asides++
		s.Main.Hide()
		// The toolkit tells the desktop at its next turn.
		time.AfterFunc(50*time.Millisecond, func() { s.Do(func() { close(gone) }) })
	})
	restore = func() {
		s.Do(func() {
			if s.asides--; s.wanted {
				s.ShowMain()
			}
		})
	}
	select {
	case <-gone:
		return restore, nil
	case <-ctx.Done():
		restore()
		return nil, ctx.Err()
	}
}
