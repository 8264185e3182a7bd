package browser

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"chaperone/browser/guard"
	"chaperone/browser/internal/chrome"
	"chaperone/browser/internal/page"
)

const (
	lostNote = "The browser stopped unexpectedly, and this is a new start: earlier tabs and refs are gone."
	idleNote = "The browser was closed for being idle, and this is a new start: earlier tabs and refs are gone."

	// startLimit is apart from Options.Timeout, since a cold start can be slow.
	startLimit = time.Minute
	// maxRefusals bounds what a page that keeps trying can put in one result.
	maxRefusals = 20
)

var errClosed = errors.New("the browser tools have been closed")

// hold keeps the browser from being idle, until release is called.
func (s *Set) hold() (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls++
	if s.idle != nil {
		s.idle.Stop()
		s.idle = nil
	}
	return sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.calls--; s.calls == 0 && s.options.IdleTimeout > 0 && !s.closed {
			var timer *time.Timer
			timer = time.AfterFunc(s.options.IdleTimeout, func() {
				_ = s.stop(idleNote, func() bool { // nobody is there to tell
					if s.idle == timer && s.browser.Downloading() {
						timer.Reset(s.options.IdleTimeout)
						return false
					}
					return s.idle == timer
				})
			})
			s.idle = timer
		}
	})
}

// running returns the browser, which it starts or replaces if it has to.
func (s *Set) running(ctx context.Context) (*page.Browser, error) {
	_ = s.stop(lostNote, func() bool { return s.browser.Gone() }) // what is left of it is of no more use
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	s.mu.Lock()
	b, closed, lastTab, signingIn, signedIn := s.browser, s.closed, s.lastTab, s.signInBrowser != nil, s.signedIn
	s.mu.Unlock()
	switch {
	case closed:
		return nil, errClosed
	case signingIn:
		return nil, errSigningIn
	case b != nil:
		return b, nil
	}

	ctx, cancel := context.WithTimeout(ctx, max(startLimit, s.options.Timeout))
	defer cancel()
	o := s.options
	started, err := chrome.Start(ctx, chrome.Options{
		Path: o.Path, Args: o.Args, Headed: o.Headed, ProfileDir: o.ProfileDir, CDPURL: o.CDPURL,
		Guard: o.Guard, OnRefusal: s.refuse, Gate: s.screen, KeepSession: signedIn,
	})
	if err != nil {
		return nil, err
	}
	launched := o.CDPURL == ""
	b, err = page.Attach(ctx, started, page.Options{
		Launched: launched, Headless: launched && !o.Headed, SilenceLimit: s.silenceLimit(), LastTab: lastTab, Secrets: &s.secrets,
		Admits: s.admits, Holding: s.gate.holding,
	})
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.browser, s.notes, s.memory, s.signedIn = b, append(s.notes, started.Notes...), memory{}, false
	return b, nil
}

// silenceLimit is how long one silence of a page may last, within a call.
func (s *Set) silenceLimit() time.Duration {
	return min(s.options.Timeout/3, 10*time.Second)
}

// stop closes the browser, if there is one and a condition holds under mu.
func (s *Set) stop(note string, due func() bool) error {
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	s.mu.Lock()
	b := s.browser
	if b == nil || !due() {
		s.mu.Unlock()
		return nil
	}
	s.browser, s.shown, s.lastTab, s.notes = nil, nil, b.LastTab(), []string{note}
	s.mu.Unlock()
	// A download that ended after the last call is the user's all the same.
	var failures error
	for _, download := range b.TakeDownloads(context.Background(), 0) {
		if download.Path != "" && s.options.FilesDir != "" {
			_, err := s.keep(download)
			failures = errors.Join(failures, err)
		}
	}
	return errors.Join(failures, b.Close())
}

// Close ends a browser that was started. In the user's own, it closes the tabs
// that the agent opened, and disconnects.
func (s *Set) Close() error {
	s.mu.Lock()
	s.closed = true
	if s.idle != nil {
		s.idle.Stop()
	}
	open := s.signInBrowser
	s.mu.Unlock()
	if open != nil {
		open.end()
		<-open.closed
	}
	return s.stop("", func() bool { return true })
}

// admits reports whether a page may be shown, and notes the refusal if not.
func (s *Set) admits(address string) bool {
	u, err := guard.Parse(address)
	if err != nil || u.Host == "" { // such as a blob, which came from no site
		return true
	}
	refusal, refused := errors.AsType[*guard.Refusal](s.options.Guard.CheckDocument(u))
	if refused {
		s.refuse(*refusal)
	}
	return !refused
}

func (s *Set) refuse(refusal guard.Refusal) {
	s.refusalsMu.Lock()
	defer s.refusalsMu.Unlock()
	if !slices.Contains(s.refusals, refusal) {
		s.refusals = append(s.refusals[max(0, len(s.refusals)-maxRefusals+1):], refusal)
	}
}

func (s *Set) takeRefusals() (refusals []guard.Refusal) {
	s.refusalsMu.Lock()
	defer s.refusalsMu.Unlock()
	refusals, s.refusals = s.refusals, nil
	return refusals
}

func (s *Set) takeNotes() (notes []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	notes, s.notes = s.notes, nil
	return notes
}

func (s *Set) note(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.notes = append(s.notes, text)
}

func (s *Set) show(tab *page.Tab) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.shown = tab
}
