package app

import (
	"log/slog"
	"sync"
	"time"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/computer/screen/native"
)

// yieldGrace lets the user take their hand off the mouse after an answer.
const yieldGrace = 1500 * time.Millisecond

// A yielder knows when the user's own input should pause the run: while it
// acts on their screen without asking them.
type yielder struct {
	mu      sync.Mutex
	acts    bool      // the step under way sends input to the user's screen
	unasked bool      // the last such step ran without their answer
	attends time.Time // when the run last waited for them
	waits   bool
	yielded bool
}

func (y *yielder) follow(e agent.Event, surface tool.Surface) {
	y.mu.Lock()
	defer y.mu.Unlock()
	waits := e.Status.Pending != nil || e.Status.Paused
	if waits || y.waits {
		y.unasked, y.attends = false, time.Now()
	}
	y.yielded = y.yielded && (e.Status.Paused || !y.waits)
	y.waits = waits
	switch entry := e.Entry; {
	case entry == nil:
	case entry.Kind == agent.EntryTarget:
		y.acts = surface == tool.Host && entry.Target.Gesture != ""
	case entry.Kind == agent.EntryVerdict && entry.Fate == agent.Allowed && y.acts:
		y.unasked = entry.By != agent.ByUser
	}
}

// yield reports whether the user's input, just now, should pause the run.
func (y *yielder) yield() bool {
	y.mu.Lock()
	defer y.mu.Unlock()
	now := y.unasked && time.Since(y.attends) > yieldGrace
	if now {
		y.unasked, y.yielded = false, true
	}
	return now
}

// Yielded reports whether the pause came of the user's own mouse or keyboard.
func (r *Run) Yielded() bool {
	r.yielder.mu.Lock()
	defer r.yielder.mu.Unlock()
	return r.yielder.yielded
}

// watchUser returns the function that ends the watch.
func (r *Run) watchUser() (stop func()) {
	if r.session.Options.Desktop != tool.Host || IsWayland() || !r.session.attended() {
		return func() {} // with nobody there, nobody would resume
	}
	stop, err := native.WatchUser(func() {
		if r.yielder.yield() { // which takes a verdict, and so a run that has started
			r.Pause()
		}
	})
	if err != nil {
		slog.Warn("your mouse and keyboard will not pause the agent", "error", err)
		return func() {}
	}
	return stop
}
