package app

import (
	"context"
	"errors"
	"image"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"chaperone/agent"
	"chaperone/agent/journal"
	"chaperone/agent/tool"
	"chaperone/browser/guard"
	"chaperone/computer"
	"chaperone/computer/host"
	"chaperone/computer/screen/native"
	"chaperone/consent"
	"chaperone/internal/card"
	"chaperone/internal/history"
	"chaperone/internal/scrub"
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
	// Refused tells of a site that was kept out, and that AllowSite would admit. It must not block.
	Refused(guard.Exception)
	// AwaitPlace returns once the Front's windows are where they stay while the
	// agent has the user's screen.
	AwaitPlace(context.Context)
	// Uncover moves the Front's window away from one half of the user's screen. It must not block.
	Uncover(right bool)
	// Aside is that of a [computer.Shield].
	Aside(context.Context) (restore func(), err error)
}

// A Run is a live run with its record, its view and the global keys.
type Run struct {
	*agent.Run
	Grants *consent.Grants
	// Sandboxed says that the run has a separate desktop with a full sandbox.
	Sandboxed bool

	session  *Session
	desktop  *computer.Set
	browser  viewedSet
	record   *journal.Writer
	sites    *guard.Exceptions
	front    Front
	stopKeys atomic.Pointer[func()]
	// releases end what watches or holds something on the run's behalf.
	releases []func()
	changed  chan struct{} // has a value after any event
	started  chan struct{} // closed once the fields above are set

	askScreen sync.Once
	tainted   atomic.Bool
	// sawHost says that the agent has had a frame of the user's screen.
	sawHost atomic.Bool

	// marked is the request whose steps are marked on the user's screen, once the border is there.
	marked *string

	userInput   host.PauseOnInput
	signIn      signIn
	handingBack atomic.Bool
	handedBack  atomic.Pointer[time.Time]
}

// RecordDir returns the folder of the run's record.
func (r *Run) RecordDir() string { return r.record.Dir() }

// Receipt reads from the record what the run has changed.
func (r *Run) Receipt() history.Receipt {
	return history.Runs(filepath.Dir(r.RecordDir())).Open(filepath.Base(r.RecordDir())).Receipt
}

// Surface returns where the agent last worked.
func (r *Run) Surface() tool.Surface { return r.Status().Surface }

// View returns the Surface as it is now, for the user's eyes only.
func (r *Run) View(ctx context.Context) (*tool.Frame, error) {
	status := r.Status()
	previews := status.Pending != nil && status.Pending.Kind == agent.AskConsent
	switch {
	case status.Surface.IsBrowser():
		return r.browser.View(ctx)
	case status.Surface == tool.Host && r.session.lacksHelper() && !r.sawHost.Load() && !previews:
		return nil, errors.New("a picture would open the desktop's dialog")
	}
	return r.desktop.View(ctx)
}

func (r *Run) follow(e agent.Event) {
	if entry := e.Entry; entry != nil {
		if entry.Kind == agent.EntryHandBack {
			r.handedBack.Store(&entry.Time)
		} else if entry.Result != nil && (consent.Memory{}).After(tool.Target{}, *entry.Result).Tainted {
			r.tainted.Store(true)
		}
		if entry.Asked == agent.AskConsent && entry.Choice == agent.Yes && r.session.Options.Desktop == tool.Host && !r.session.lacksHelper() {
			go r.AwaitScreen()
		}
		if e.Status.Surface == tool.Host && (entry.Target != nil && entry.Target.Frame != nil || entry.Result != nil && entry.Result.Frame != nil) {
			r.sawHost.Store(true)
		}
	}
	r.mark(e.Status)
	r.userInput.Follow(e)
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

// AwaitScreen returns once the desktop's own question about the screen, if it has one, is
// answered. It is called after the consent. A failure shows again at the first call.
func (r *Run) AwaitScreen() { r.askScreen.Do(func() { _ = r.desktop.Begin(context.Background()) }) }

// Protect makes areas of the desktop private, with the applications of the settings.
func (r *Run) Protect(areas []image.Rectangle) {
	r.desktop.Protect(computer.Private{Areas: areas, Apps: host.PrivateApps(r.session.Settings().Computer.PrivateApps)})
}

// AllowSite admits a site for the rest of the run, and tells the agent and the record.
func (r *Run) AllowSite(exception guard.Exception) bool {
	if r.sites == nil || r.Over() {
		return false
	}
	r.sites.Allow(exception)
	return r.Tell("I have allowed the site " + exception.Site + " for this run.")
}

// HasGlobalKeys reports whether the keys work whichever window has the focus. A Wayland
// desktop may give them late or not at all, and once it has, no window gets them.
func (r *Run) HasGlobalKeys() bool { return r.stopKeys.Load() != nil && !native.IsWayland() }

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
	if closed := r.signIn.end(); closed != nil {
		<-closed
	}
	err := r.Run.Close()
	r.release()
	outcome, _ := r.Wait()
	r.session.conversation = outcome.Conversation
	r.session.tainted = r.session.tainted || r.tainted.Load()
	return errors.Join(err, r.record.Close())
}

func (r *Run) release() {
	r.unwatchKeys()
	for _, release := range slices.Backward(r.releases) {
		release()
	}
	r.releases = nil
}

// Lines lays out a request's card for where there is no window. The lines hold
// no password, but others' words, so show them as plain text.
func (r *Run) Lines(request agent.Request) []string {
	request.Text, request.Steps = r.HidePasswords(request.Text), slices.Clone(request.Steps)
	if request.Plan != nil {
		request.Plan = new(scrub.Fields(*request.Plan, func(_ scrub.Kind, text string) string { return r.HidePasswords(text) }))
	}
	screenshot := ""
	for i, step := range request.Steps {
		request.Steps[i] = r.Recorded(step)
		if frame := step.Target.Frame; i == 0 && frame != nil {
			screenshot = filepath.Join(r.RecordDir(), frame.ID+".jpg")
		}
	}
	return card.Of(request).Lines(screenshot)
}
