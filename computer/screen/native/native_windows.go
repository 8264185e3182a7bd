package native

import (
	"image"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/win32"
)

func open(opts screen.Options) (screen.Driver, error) {
	return win32.Open(opts)
}

func monitors(string) ([]image.Rectangle, error) { return win32.Monitors() }

func watchKeys(chords []tool.Chord, fire func(int)) (Keys, error) {
	return win32.WatchKeys(chords, fire)
}

func newPanel(window uintptr) (Panel, error) { return win32.NewPanel(window) }

func visible(window uintptr) bool { return win32.Visible(window) }

func watchUser(active func()) (func(), error) { return win32.WatchUser(active) }
