package win32

import (
	"errors"
	"slices"
	"time"

	"github.com/lxn/win"

	"chaperone/agent/tool"
)

// PressAsUser implements [screen.UserKeyboard].
func (*Driver) PressAsUser(chord tool.Chord) error {
	stroke, err := layout(currentLayout).keystroke(chord)
	if err != nil {
		return err
	}
	unmarked := func(code key, flags uint32) {
		event := keyAt(code, flags)
		event.Ki.DwExtraInfo = 0
		err = errors.Join(err, send(event))
		time.Sleep(eventInterval) // The hook asks which modifiers are down when the last key comes.
	}
	for _, code := range stroke.all() {
		unmarked(code, 0)
	}
	for _, code := range slices.Backward(stroke.all()) {
		unmarked(code, win.KEYEVENTF_KEYUP)
	}
	return err
}
