package app

import (
	"fmt"
	"log/slog"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/computer/host"
	"chaperone/computer/screen/native"
)

// lacksHelper reports whether the session is on a Wayland desktop that does not tell where its windows are.
func (s *Session) lacksHelper() bool {
	return s.Options.Desktop == tool.Host && s.Helper != native.HelperReady
}

// ExposesPrivateApps reports whether applications that the settings keep private may be seen. The
// user has to choose that in so many words, so --host-consent does not stand for their consent.
func (s *Session) ExposesPrivateApps() bool {
	return s.lacksHelper() && host.PrivateApps(s.Settings().Computer.PrivateApps) != nil
}

// watchKeys replaces any earlier watch. It fails only on the user's screen, where the consent promises a stop key.
// On a Wayland desktop with no helper it names the desktop's own control instead.
func (r *Run) watchKeys() error {
	r.unwatchKeys()
	keys, front := r.session.Settings().Keys, r.front
	stop, err := host.WatchKeys(
		host.Key{Chord: keys.Approve, Pressed: r.onceStarted(func() { front.Key(agent.Yes) })},
		host.Key{Chord: keys.Decline, Pressed: r.onceStarted(func() { front.Key(agent.No) })},
		host.Key{Chord: keys.TakeOver, Pressed: r.onceStarted(r.ToggleTakeOver), Everywhere: true},
		host.Key{Chord: keys.Stop, Pressed: r.onceStarted(r.Stop), Everywhere: true},
		host.Key{Chord: keys.Panel, Pressed: r.onceStarted(front.ToggleFocus)})
	if err == nil {
		r.stopKeys.Store(&stop)
	} else if r.session.Options.Desktop == tool.Host && !r.session.lacksHelper() {
		return fmt.Errorf("the stop key would not work on this screen: %w", err)
	}
	return nil
}

func (r *Run) unwatchKeys() {
	if stop := r.stopKeys.Swap(nil); stop != nil {
		(*stop)()
	}
}

// onceStarted returns a function that waits for the run to start, and does nothing if it does not.
func (r *Run) onceStarted(do func()) func() {
	return func() {
		if <-r.started; r.Run != nil {
			do()
		}
	}
}

func (r *Run) watchUser() {
	if r.session.Options.Desktop != tool.Host || r.session.lacksHelper() || !r.session.attended() {
		return // with nobody there, nobody would resume
	}
	if stop, err := r.userInput.Watch(r.onceStarted(func() { r.Pause() })); err != nil {
		slog.Warn("your mouse and keyboard will not pause the agent", "error", err)
	} else {
		r.releases = append(r.releases, stop)
	}
}

// PausedByInput reports whether the pause came of the user's own mouse or keyboard.
func (r *Run) PausedByInput() bool { return r.userInput.Paused() }

// A shield is a run's [computer.Shield].
type shield struct {
	Front
	run *Run
}

func (s shield) Withdrawn(reason error) { s.run.onceStarted(func() { s.run.Abort(reason.Error()) })() }

// mark keeps the marks on the user's screen in step with the card. The border
// appears with the first call, and so after the consent.
func (r *Run) mark(status agent.Status) {
	if r.session.Options.Desktop != tool.Host || status.Steps == 0 {
		return
	}
	var id string
	var targets []tool.Target
	if request := status.Pending; request != nil && request.Kind == agent.AskCalls && request.Steps[0].Spec.Surface == tool.Host && !status.TakenOver {
		for _, step := range request.Steps {
			id, targets = request.ID, append(targets, step.Target)
		}
	}
	if r.marked != nil && *r.marked == id {
		return
	}
	marked := r.desktop.Mark(targets...)
	if !marked.Early || id != "" {
		r.marked = &id
	}
	if marked.Covered {
		r.front.Uncover(marked.OnRight)
	}
}
