//go:build !linux && !darwin && !windows

package native

import (
	"fmt"
	"image"
	"runtime"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

var errUnsupported = fmt.Errorf("controlling the screen is not supported on %s; it needs Linux, macOS or Windows", runtime.GOOS)

func open(screen.Options) (screen.Driver, error) { return nil, errUnsupported }

func monitors(string) ([]image.Rectangle, error) { return nil, errUnsupported }

func watchKeys([]tool.Chord, func(int)) (Keys, error) { return nil, errUnsupported }

func newPanel(uintptr) (Panel, error) { return nil, errUnsupported }

func visible(uintptr) bool { return false }

func watchUser(func()) (func(), error) { return nil, errUnsupported }
