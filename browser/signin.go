package browser

import (
	"context"
	"errors"

	"chaperone/browser/guard"
	"chaperone/browser/internal/chrome"
	"chaperone/browser/internal/page"
)

const signInNote = "The browser was closed so that the user could sign in, and this is a new start: earlier tabs and refs are gone."

var errSigningIn = errors.New("the profile is open in the ordinary browser; close that first")

// signInBrowser is a browser that only the user works.
type signInBrowser struct {
	end    context.CancelFunc
	closed chan struct{}
}

// CanSignIn reports whether SignIn can work: not in connect mode, nor with a
// temporary profile.
func (s *Set) CanSignIn() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.options.CDPURL == "" && s.options.ProfileDir != "" && (s.browser == nil || !s.browser.Chrome().Temporary)
}

// SignIn closes the agent's browser, and opens its profile in the ordinary one at
// an address, or if that is empty, at the current tab's. It returns when the user
// has closed that browser, or closes it when the context ends. It is called while
// no call is under way; the user may have taken over.
func (s *Set) SignIn(ctx context.Context, address string) error {
	if !s.CanSignIn() {
		return errors.New("this browser has no profile of its own to keep a sign-in; sign in through the live view")
	}
	address, err := s.signInAddress(address)
	if err != nil {
		return err
	}
	defer s.hold()()
	err = s.runOrdinary(ctx, address)
	if l := s.activeTakeOver(); l != nil && ctx.Err() == nil && !errors.Is(err, errSigningIn) {
		err = errors.Join(err, l.resume(ctx, address))
	}
	return err
}

// signInAddress returns an address that the guard admits. For a current page
// that it does not, that is a blank one.
func (s *Set) signInAddress(given string) (string, error) {
	address := given
	if given == "" {
		address = s.shownAddress()
	}
	u, err := guard.Parse(address)
	if err == nil {
		err = s.options.Guard.CheckDocument(u)
	}
	switch {
	case err == nil:
		return u.String(), nil
	case isBlankURL(given):
		return page.Blank, nil
	}
	return "", err
}

func (s *Set) shownAddress() string {
	if l := s.activeTakeOver(); l != nil {
		return l.address()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shown == nil {
		return ""
	}
	return s.shown.Info().URL
}

func (s *Set) runOrdinary(ctx context.Context, address string) error {
	ctx, end := context.WithCancel(ctx)
	defer end()
	open := &signInBrowser{end, make(chan struct{})}
	if err := s.admit(open); err != nil {
		return err
	}
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.signInBrowser, s.signedIn = nil, true
		close(open.closed)
	}()
	if err := errors.Join(s.stop(signInNote, func() bool { return true }), ctx.Err()); err != nil {
		return err
	}
	o := s.options
	return chrome.RunOrdinary(ctx, chrome.Options{Path: o.Path, Args: o.Args, ProfileDir: o.ProfileDir, Guard: o.Guard}, address)
}

func (s *Set) admit(open *signInBrowser) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return errClosed
	case s.signInBrowser != nil:
		return errSigningIn
	}
	s.signInBrowser = open
	return nil
}
