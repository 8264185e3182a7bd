package host

import (
	"sync"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/computer/screen/native"
)

// handOffTime lets the user take their hand off the mouse after an answer.
const handOffTime = 1500 * time.Millisecond

// PauseOnInput knows when the user's own input should pause the run: while it
// acts on their screen without asking them.
type PauseOnInput struct {
	mu       sync.Mutex
	acts     bool      // the step under way sends input to the user's screen
	unasked  bool      // the last such step ran without their answer
	answered time.Time // when the run last waited for them
	waits    bool
	paused   bool
}

// Follow is given each of the run's events.
func (p *PauseOnInput) Follow(e agent.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	waits := e.Status.Pending != nil || e.Status.Paused
	if waits || p.waits {
		p.unasked, p.answered = false, time.Now()
	}
	p.paused = p.paused && (e.Status.Paused || !p.waits)
	p.waits = waits
	switch entry := e.Entry; {
	case entry == nil:
	case entry.Kind == agent.EntryTarget:
		p.acts = e.Status.Surface == tool.Host && entry.Target.Gesture != ""
	case entry.Kind == agent.EntryVerdict && entry.Fate == agent.Allowed && p.acts:
		p.unasked = entry.By != agent.ByUser
	}
}

// shouldPause reports whether the user's input, just now, should pause the run.
func (p *PauseOnInput) shouldPause() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.unasked && time.Since(p.answered) > handOffTime
	if now {
		p.unasked, p.paused = false, true
	}
	return now
}

// Paused reports whether the pause came of the user's own mouse or keyboard.
func (p *PauseOnInput) Paused() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.paused
}

// Watch calls pause whenever the user's input should pause the run, until stop is called.
func (p *PauseOnInput) Watch(pause func()) (stop func(), err error) {
	return native.WatchUser(func() {
		if p.shouldPause() {
			pause()
		}
	})
}
