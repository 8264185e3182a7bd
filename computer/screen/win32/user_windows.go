package win32

import (
	"image"
	"os"
	"slices"

	"github.com/lxn/win"

	"chaperone/computer/screen"
)

const sidewaysWheel = 0x020e

var clickMessages = []uint32{win.WM_LBUTTONDOWN, win.WM_RBUTTONDOWN, win.WM_MBUTTONDOWN, win.WM_XBUTTONDOWN, win.WM_MOUSEWHEEL, sidewaysWheel}

// A userWatch tells when the user works their own applications.
type userWatch struct {
	listener
	active      func()
	userPresses keyRepeats
	// rest is where the pointer was after its last move beyond [screen.Jitter].
	rest image.Point
}

// WatchUser calls active for the user's input on their own applications.
func WatchUser(active func()) (stop func(), err error) {
	w := &userWatch{active: active, userPresses: keyRepeats{}, rest: pointer()}
	w.listener = listener{hooks: []uintptr{keyboardHook, mouseHook}, onEvent: w.onInput}
	if err := w.start(); err != nil {
		return nil, err
	}
	return w.stop, nil
}

func (w *userWatch) onInput(e event) {
	moved := e.message == win.WM_MOUSEMOVE && (e.ours || !e.at.In(image.Rectangle{w.rest, w.rest}.Inset(-screen.Jitter)))
	if moved {
		w.rest = e.at
	}
	switch {
	case e.ours:
	case moved || slices.Contains(clickMessages, e.message):
		w.report(func(s desktopState) bool { return s.stack.OnControls(e.at) })
	case e.key != 0 && w.userPresses.isNew(e.key, e.isKeyDown(), e.time) && !e.key.isModifier():
		if chords := watched.Load(); chords == nil || matching(*chords, e.key, isDown) < 0 {
			w.report(func(s desktopState) bool { return s.front.Owner != screen.Application })
		}
	}
}

func (w *userWatch) report(forChaperone func(desktopState) bool) {
	w.later(func() {
		s, _ := ownerRules{self: os.Getpid()}.snapshot() // If the windows cannot be listed, all input counts.
		if !forChaperone(s) {
			w.active()
		}
	})
}
