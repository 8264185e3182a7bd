package app

import (
	"cmp"
	"errors"
	"image"
	"slices"
	"sync/atomic"

	"chaperone/agent"
	"chaperone/agent/bridge"
	"chaperone/agent/model"
	"chaperone/agent/model/script"
	"chaperone/agent/tool"
	"chaperone/browser"
	"chaperone/browser/guard"
	"chaperone/computer"
	"chaperone/computer/screen/native"
	"chaperone/consent"
	"chaperone/internal/config"
	"chaperone/internal/demo"
)

// A Session is one conversation: a first run and its follow-ups, one after
// another, with the same settings, browser and separate desktop. It is not
// safe for concurrent use, but its exported fields never change.
type Session struct {
	Options Options
	// Monitors are the user's, if the session works on their screen.
	Monitors []image.Rectangle
	// Helper says whether that screen tells where its windows are.
	Helper native.Helper
	// Notes are what the user should know before a run.
	Notes []string

	app      *App
	settings atomic.Pointer[config.Settings]
	// namesAreOff says that the run has to switch on the desktop's accessibility service.
	namesAreOff bool
	// reloadDue says that the user has left the settings screen since the last call.
	reloadDue atomic.Bool

	home         config.Home
	model        model.Model
	conversation agent.Conversation
	secrets      []consent.Secret
	progress     taskProgress
	// tainted says that the model has read untrusted content in an earlier run.
	tainted bool

	desktop  *computer.Set // of the last run
	virtual  *computer.Virtual
	urls     *guard.Guard
	browser  *browser.Set
	practice *demo.Window
	shop     *demo.Shop

	virtualFiles computer.VirtualOptions

	attached *bridge.Attached
	// notices wait for the next run, which shows them to the user.
	notices []string
}

// NewSession checks the options against the settings. It starts no desktop and no browser.
func (a *App) NewSession(opts Options) (*Session, error) {
	home, err := config.FindHome()
	if err != nil {
		return nil, &UsageError{err}
	}
	settings, err := a.Settings()
	if err != nil {
		return nil, err
	}
	if opts.Demo {
		settings = demoSettings(settings)
	}
	settings.Model.Name = cmp.Or(opts.Model, settings.Model.Name)
	settings.Computer.Display = cmp.Or(opts.Display, settings.Computer.Display)
	settings.Browser.FilesDir = cmp.Or(settings.Browser.FilesDir, home.Files)

	s := &Session{Options: opts, app: a, home: home}
	s.settings.Store(&settings)
	if s.needsConsent() && !opts.HostConsent && !s.attended() {
		return nil, Usagef("under --confirm %s nobody can be asked for consent to use your own screen or browser; add --host-consent to give it", opts.Confirm)
	}
	for _, prepare := range []func() error{
		func() error { return s.chooseModel(a) }, func() error { return s.chooseFolders(a) },
		s.noteSelfTest, s.chooseMonitor, s.prepareBrowser, s.loadStored, s.notePosting,
	} {
		if err := prepare(); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

// Settings returns those in force. It may be called at any time.
func (s *Session) Settings() config.Settings { return *cmp.Or(s.settings.Load(), new(config.Settings)) }

// demoSettings keeps of the user's settings only what belongs to their computer.
func demoSettings(user config.Settings) config.Settings {
	settings := config.Default()
	settings.Approval.Timeout = 0
	settings.Keys, settings.Record, settings.Computer.Display = user.Keys, user.Record, user.Computer.Display
	settings.Computer.PrivateApps = user.Computer.PrivateApps
	settings.Browser.Path, settings.Browser.Args, settings.Browser.Headless = user.Browser.Path, user.Browser.Args, user.Browser.Headless
	return settings
}

func (s *Session) attended() bool { return s.Options.Confirm.unattended() == consent.Attended }

func (s *Session) needsConsent() bool {
	return s.Options.Desktop.NeedsConsent() || s.BrowserSurface().NeedsConsent()
}

func (s *Session) chooseModel(a *App) (err error) {
	switch {
	case s.Options.Demo || s.Options.Replay != nil || s.Options.Saved != nil: // its model is made for each run
	case s.Options.Serve:
		s.Notes = append(s.Notes, consent.OutsideNote)
	case s.Options.Script != "":
		if s.model, err = script.Load(s.Options.Script); err != nil {
			return &UsageError{err}
		}
	default:
		s.noteUnknownPrice()
		if host := s.Settings().Model.Exposed(); host != "" {
			s.Notes = append(s.Notes, "Your task, screenshots and any key travel unencrypted to "+host+". Use https unless that is on your own network.")
		}
		s.model, err = a.newProvider(s.Settings().Model)
	}
	return err
}

func (s *Session) chooseMonitor() (err error) {
	if s.Options.Desktop != tool.Host {
		return nil
	}
	if s.Helper = native.FindHelper(); s.Options.Demo && s.lacksHelper() {
		return Usagef("this Wayland desktop does not tell the demo where its practice window is; use the separate desktop (--on virtual)")
	}
	if s.Monitors, err = native.Monitors(""); err != nil {
		return err
	}
	if s.ExposesPrivateApps() && !s.attended() {
		return Usagef("%v; answer in the window (--confirm window), where you can mend or accept that, "+
			"or accept it for good with computer.private_apps: []", computer.ErrNoPrivateApps)
	}
	if display := s.Settings().Computer.Display; display > len(s.Monitors) {
		if s.Options.Confirm != InWindow || s.Options.HostConsent {
			return Usagef("computer.display is %d, but the displays here go up to %d", display, len(s.Monitors))
		}
		s.settings.Load().Computer.Display = 1 // the consent screen names it, and offers the others
	}
	return nil
}

// Begun reports whether there is a conversation to carry on.
func (s *Session) Begun() bool { return len(s.conversation.Messages) > 0 }

// Close ends what the session started. Its last run must have been closed.
func (s *Session) Close() (err error) {
	if s.practice != nil {
		s.practice.Close()
	}
	if s.browser != nil {
		err = s.browser.Close()
	}
	if s.attached != nil {
		err = errors.Join(err, s.attached.Close())
	}
	if s.shop != nil {
		err = errors.Join(err, s.shop.Close())
	}
	if s.virtual != nil {
		err = errors.Join(err, s.virtual.Close())
	}
	return err
}

// Grants returns what the user has always allowed, and the file that keeps it.
func Grants() ([]consent.Grant, consent.GrantFile, error) {
	home, err := config.FindHome()
	if err != nil {
		return nil, "", err
	}
	file := consent.GrantFile(home.Grants)
	grants, err := file.Load()
	return grants, file, err
}

// newGrants returns those that apply to a run that starts now.
func (s *Session) newGrants() *consent.Grants {
	if s.Options.Demo || !s.attended() {
		return consent.NewGrants("")
	}
	file := consent.GrantFile(s.home.Grants)
	saved, _ := file.Load() // the session's notes tell of a damaged file
	return consent.NewGrants(file, slices.DeleteFunc(saved, func(g consent.Grant) bool {
		return !slices.Contains([]tool.Surface{s.Options.Desktop, s.BrowserSurface()}, g.Surface)
	})...)
}
