package app

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"chaperone/agent"
	"chaperone/agent/journal"
	"chaperone/agent/tool"
	"chaperone/computer"
	"chaperone/consent"
	"chaperone/internal/config"
	"chaperone/internal/screen/native"
)

// Settle is how long a new question ignores answers, so that a click or a key
// meant for something else cannot answer it.
const Settle = 400 * time.Millisecond

// A Front is where the user watches a run and answers it.
type Front interface {
	Observe(*Run, agent.Event)
	// Key passes on the global approve or decline key, which counts only if
	// the Front is showing a card.
	Key(agent.Choice)
	// ToggleFocus passes on the key that gives the panel the keyboard.
	ToggleFocus()
}

// A Run is a live run with its record, its view and the global keys.
type Run struct {
	*agent.Run

	session *Session
	desktop *computer.Set
	browser viewedSet
	record  *journal.Writer
	keys    native.Keys
	started chan struct{} // closed once the fields above are set

	inBrowser atomic.Bool // the last call was the browser's
	tainted   atomic.Bool
}

// RecordDir returns the folder of the run's record.
func (r *Run) RecordDir() string { return r.record.Dir() }

// View returns the surface of the last call as it is now, for the user's eyes only.
func (r *Run) View(ctx context.Context) (*tool.Frame, error) {
	if r.desktop == nil || r.inBrowser.Load() {
		return r.browser.View(ctx)
	}
	return r.desktop.View(ctx)
}

func (r *Run) follow(e agent.Event) {
	switch entry := e.Entry; {
	case entry == nil:
	case entry.Call != nil:
		r.inBrowser.Store(r.browser != nil && !strings.HasPrefix(entry.Call.Name, "computer_"))
	case entry.Result != nil && (consent.Memory{}).After(tool.Target{}, *entry.Result).Tainted:
		r.tainted.Store(true)
	}
}

// HasGlobalKeys reports whether the keys work whichever window has the focus.
func (r *Run) HasGlobalKeys() bool { return r.keys != nil }

// TogglePause pauses a running run and resumes a paused one.
func (r *Run) TogglePause() {
	if r.Status().Paused {
		r.Resume()
	} else {
		r.Pause()
	}
}

// Stop aborts the run in the user's name.
func (r *Run) Stop() { r.Abort("the user stopped the run") }

// Close ends the run, and leaves its conversation with the session.
func (r *Run) Close() error {
	err := r.Run.Close()
	r.closeKeys()
	outcome, _ := r.Wait()
	r.session.talk = outcome.Conversation
	r.session.tainted = r.session.tainted || r.tainted.Load()
	return errors.Join(err, r.record.Close())
}

// The order of controlKeys.
const (
	approveKey = iota
	declineKey
	takeOverKey
	stopKey
	panelKey
)

func controlKeys(k config.Keys) []tool.Chord {
	return []tool.Chord{approveKey: k.Approve, declineKey: k.Decline, takeOverKey: k.TakeOver, stopKey: k.Stop, panelKey: k.Panel}
}

// watchKeys fails only on the user's screen, where the consent promises a stop key.
func (r *Run) watchKeys(front Front) error {
	keys, err := native.WatchKeys(controlKeys(r.session.Settings.Keys), func(key int) {
		if <-r.started; r.Run == nil {
			return
		}
		switch {
		case key == stopKey:
			r.Stop()
		case key == takeOverKey:
			r.TogglePause()
		case !r.keys.Owns(key): // another Chaperone has it, and one press answers one card
		case key == panelKey:
			front.ToggleFocus()
		case key == approveKey:
			front.Key(agent.Yes)
		default:
			front.Key(agent.No)
		}
	})
	if err == nil {
		r.keys = keys
	} else if r.session.Options.Desktop == tool.Host {
		return fmt.Errorf("the stop key would not work on this screen, so use the separate desktop: %w", err)
	}
	return nil
}

func (r *Run) closeKeys() {
	if r.keys != nil {
		r.keys.Close()
	}
}

// KeyName writes a chord with the names on this system's keyboards.
func KeyName(chord tool.Chord) string {
	name, ok := map[string]string{"windows": "Win", "darwin": "⌘"}[runtime.GOOS]
	if !ok || !slices.Contains(chord, "super") {
		return chord.String()
	}
	return strings.Replace(chord.String(), "Super", name, 1)
}
