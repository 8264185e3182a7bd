package ui

import (
	"context"
	"time"

	"chaperone/computer/screen/native"
)

// presence is whether the main window is on screen.
type presence struct {
	// wanted says that it is, but for the agent's turns at a Wayland screen.
	wanted bool
	// asides counts those turns.
	asides int
	// withdraw ends the announcement to other Chaperones, which lasts while it is wanted.
	withdraw func()
}

func (s *shell) showMain() {
	if !s.presence.wanted {
		s.presence.wanted, s.presence.withdraw = true, native.Announce()
	}
	if s.presence.asides == 0 {
		s.main.Show()
	}
}

func (s *shell) hideMain() {
	s.main.Hide()
	if s.presence.wanted {
		s.presence.wanted = false
		s.presence.withdraw()
	}
}

// Aside implements app.Front.
func (j *job) Aside(ctx context.Context) (restore func(), err error) {
	s, gone := j.shell, make(chan struct{})
	s.do(func() {
		s.presence.asides++
		s.main.Hide()
		// The toolkit tells the desktop at its next turn.
		time.AfterFunc(50*time.Millisecond, func() { s.do(func() { close(gone) }) })
	})
	restore = func() {
		s.do(func() {
			if s.presence.asides--; s.presence.wanted {
				s.showMain()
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
