package native

import (
	"errors"
	"image"
	"os"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/wayland"
	"chaperone/computer/screen/x11"
)

func open(opts screen.Options) (screen.Driver, error) {
	if !opts.Private {
		if IsWayland() && opts.Display == "" {
			return wayland.Open(opts)
		}
		if err := checkX11(opts.Display); err != nil {
			return nil, err
		}
	}
	return x11.Open(opts)
}

func monitors(display string) ([]image.Rectangle, error) {
	if IsWayland() && display == "" {
		if err := wayland.Check(); err != nil {
			return nil, err
		}
		monitors, _ := x11.Monitors("") // There may be no Xwayland.
		return append(monitors, image.Rectangle{})[:1], nil
	}
	if err := checkX11(display); err != nil {
		return nil, err
	}
	return x11.Monitors(display)
}

func checkX11(display string) error {
	if IsWayland() {
		return errors.New("this is a Wayland session, where an X display is not your whole screen; name no display")
	}
	if display == "" && os.Getenv("DISPLAY") == "" {
		return errors.New("there is no screen to work on, as DISPLAY is not set; " +
			"start Chaperone from your desktop, or use the separate desktop (--on virtual)")
	}
	return nil
}

func watchKeys(chords []tool.Chord, fire func(int)) (Keys, error) {
	if IsWayland() {
		return wayland.WatchKeys(chords, fire)
	}
	return x11.WatchKeys(chords, fire)
}

func newPanel(window uintptr) (Panel, error) {
	if IsWayland() {
		return x11.NewXwaylandPanel(window, wayland.ReturnFocus)
	}
	return x11.NewPanel(window)
}

func visible(window uintptr) bool { return x11.Visible(window) }

func watchUser(active func()) (func(), error) {
	if !IsWayland() {
		return x11.WatchUser(active)
	}
	watch, err := wayland.WatchUser(active)
	if err != nil {
		return nil, err
	}
	return watch.Close, nil
}
