package native

import (
	"image"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/quartz"
)

func open(opts screen.Options) (screen.Driver, error) {
	driver, err := quartz.Open(opts)
	if err != nil {
		return nil, err
	}
	return driver, nil
}

func monitors(string) ([]image.Rectangle, error) { return quartz.Monitors() }

func watchKeys(chords []tool.Chord, fire func(int)) (Keys, error) {
	keys, err := quartz.WatchKeys(chords, fire)
	if err != nil {
		return nil, err
	}
	return keys, nil
}

func newPanel(window uintptr) (Panel, error) { return quartz.NewPanel(window) }

func visible(window uintptr) bool { return quartz.Visible(window) }

func watchUser(active func()) (func(), error) { return quartz.WatchUser(active) }
