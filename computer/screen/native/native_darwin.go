package native

import (
	"image"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/quartz"
)

func open(opts screen.Options) (screen.Driver, error) {
	return quartz.Open(opts)
}

func monitors(string) ([]image.Rectangle, error) { return quartz.Monitors() }

func watchKeys(chords []tool.Chord, fire func(int)) (Keys, error) {
	return quartz.WatchKeys(chords, fire)
}

func newPanel(window uintptr) (Panel, error) { return quartz.NewPanel(window) }

func visible(window uintptr) bool { return quartz.Visible(window) }

func watchUser(active func()) (func(), error) { return quartz.WatchUser(active) }
