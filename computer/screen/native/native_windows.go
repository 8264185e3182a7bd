package native

import (
	"image"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/win32"
)

func open(opts screen.Options) (screen.Driver, error) {
	driver, err := win32.Open(opts)
	if err != nil {
		return nil, err
	}
	return driver, nil
}

func monitors(string) ([]image.Rectangle, error) { return win32.Monitors() }

func watchKeys(chords []tool.Chord, fire func(int)) (Keys, error) {
	keys, err := win32.WatchKeys(chords, fire)
	if err != nil {
		return nil, err
	}
	return keys, nil
}

func newPanel(window uintptr) (Panel, error) { return win32.NewPanel(window) }

func visible(window uintptr) bool { return win32.Visible(window) }

func watchUser(active func()) (func(), error) { return win32.WatchUser(active) }
