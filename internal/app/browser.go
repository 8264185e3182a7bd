package app

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser"
	"chaperone/browser/guard"
	"chaperone/internal/config"
	"chaperone/internal/demo"
)

// BrowserSurface says which kind of browser the session uses, if any.
func (s *Session) BrowserSurface() tool.Surface {
	switch {
	case !s.Options.Browser:
		return ""
	case s.Settings().Browser.Mode != "launch":
		return tool.UserBrowser
	default:
		return tool.Browser
	}
}

func urlRules(settings config.Browser) guard.Rules {
	return guard.Rules{Allowed: settings.AllowedURLs, Blocked: settings.BlockedURLs, AllowPrivate: settings.AllowPrivate}
}

func (s *Session) prepareBrowser() (err error) {
	if !s.Options.Browser {
		return nil
	}
	rules := urlRules(s.Settings().Browser)
	if s.Options.Demo {
		if s.shop, err = demo.OpenShop(); err != nil {
			return err
		}
		rules = guard.Rules{Allowed: []string{s.shop.Host}, AllowPrivate: []string{s.shop.Host}, Offline: true}
	}
	if s.urls, err = guard.New(rules); err != nil {
		return &UsageError{err}
	}
	if s.browser, err = browser.New(s.browserOptions()); err != nil {
		return &UsageError{err}
	}
	return nil
}

// noTimeout stands for a browser.timeout of 0, since browser.Options take zero for a minute.
const noTimeout = 365 * 24 * time.Hour

func (s *Session) browserOptions() browser.Options {
	settings := s.Settings().Browser
	opts := browser.Options{
		Path: settings.Path, Args: settings.Args, Headed: !settings.Headless, Guard: s.urls,
		Timeout: cmp.Or(settings.Timeout, noTimeout), IdleTimeout: settings.IdleTimeout, AutoScreenshot: settings.AutoScreenshot,
		Enable: settings.Enable, FilesDir: settings.FilesDir, UploadDirs: settings.UploadDirs,
	}
	if settings.Mode == "mine" {
		opts.CDPURL = browser.Everyday
	} else if s.BrowserSurface() == tool.UserBrowser {
		opts.CDPURL = cmp.Or(settings.CDPURL, "http://127.0.0.1:"+defaultDebugPort)
	} else if !s.Options.Demo {
		opts.ProfileDir = filepath.Join(s.home.Browser, cmp.Or(s.Options.Profile, "default"))
	}
	return opts
}

// browserForRun returns the tools that a run will close. A browser that we
// launched stays up for a follow-up, but a connection to the user's own ends
// with the run, as its consent does.
func (s *Session) browserForRun() (viewedSet, error) {
	if s.BrowserSurface() == tool.UserBrowser {
		return browser.New(s.browserOptions())
	}
	return keptBrowser{s.browser}, nil
}

type keptBrowser struct{ *browser.Set }

func (keptBrowser) Close() error { return nil }

const defaultDebugPort = "9222"

// A ChromeGuide says how the user opens their own Chrome to Chaperone.
type ChromeGuide struct {
	// Heading says what must be so, and Steps how. Copy is the command or the address that they need.
	Heading, Steps, Copy string
}

// GuideToChrome returns the guide for a mode that uses the user's Chrome, and otherwise false.
func GuideToChrome(settings config.Browser) (ChromeGuide, bool) {
	if settings.Mode == "mine" {
		return ChromeGuide{
			Heading: "Your Chrome must be running, with remote debugging on", Copy: browser.SwitchPage,
			Steps: "Paste this address into Chrome, and tick “Allow remote debugging” there. When a task starts, Chrome asks too: press Allow. The agent then has your sign-ins.",
		}, true
	}
	return ChromeGuide{
		Heading: "That Chrome must be running, with a profile of its own", Copy: connectCommand(settings),
		Steps: "Start Chrome with this command first. Whoever reaches the debugging port controls that Chrome, so keep it on loopback: never forward it or add --remote-debugging-address.",
	}, settings.Mode == "connect"
}

// connectCommand returns the command that starts a Chrome for connect mode. It
// has a profile of its own, since Chrome refuses the port on the usual one.
func connectCommand(settings config.Browser) string {
	port := defaultDebugPort
	if u, err := url.Parse(settings.CDPURL); err == nil {
		port = cmp.Or(u.Port(), port)
	}
	program, profile := "google-chrome", "$HOME/chaperone-chrome"
	switch runtime.GOOS {
	case "darwin":
		program = `open -na "Google Chrome" --args`
	case "windows":
		program, profile = "start chrome", `%UserProfile%\chaperone-chrome`
	}
	return fmt.Sprintf(`%s --remote-debugging-port=%s --user-data-dir="%s"`, program, port, profile)
}
