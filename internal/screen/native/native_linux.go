package native

import (
	"errors"
	"image"
	"os"

	"chaperone/agent/tool"
	"chaperone/internal/screen"
	"chaperone/internal/screen/x11"
)

func open(opts screen.Options) (screen.Driver, error) {
	if !opts.Private {
		if err := checkSession(opts.Display); err != nil {
			return nil, err
		}
	}
	driver, err := x11.Open(opts)
	if err != nil {
		return nil, err
	}
	return driver, nil
}

func monitors(display string) ([]image.Rectangle, error) {
	if err := checkSession(display); err != nil {
		return nil, err
	}
	return x11.Monitors(display)
}

// checkSession refuses Wayland even where DISPLAY works: that display holds only
// some of the windows, so the agent and the user would see different screens.
func checkSession(display string) error {
	if os.Getenv("XDG_SESSION_TYPE") == "wayland" || os.Getenv("WAYLAND_DISPLAY") != "" {
		return errors.New("this is a Wayland session, where Chaperone cannot see or control your screen; " +
			"use the separate desktop (--on virtual), or log in to an X11 session")
	}
	if display == "" && os.Getenv("DISPLAY") == "" {
		return errors.New("there is no screen to work on, as DISPLAY is not set; " +
			"start Chaperone from your desktop, or use the separate desktop (--on virtual)")
	}
	return nil
}

func watchKeys(chords []tool.Chord, fire func(int)) (Keys, error) {
	keys, err := x11.WatchKeys("", chords, fire)
	if err != nil {
		return nil, err
	}
	return keys, nil
}

func newPanel(window uintptr) (Panel, error) {
	panel, err := x11.NewPanel("", window)
	if err != nil {
		return nil, err
	}
	return panel, nil
}

func visible(window uintptr) bool { return x11.Visible("", window) }

func watchUser(active func()) (func(), error) { return x11.WatchUser("", active) }
