package x11

import (
	"fmt"
	"slices"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"chaperone/agent/tool"
)

// PressAsUser implements [screen.UserKeyboard].
func (d *Driver) PressAsUser(chord tool.Chord) error {
	keymap, err := d.conn.Keymap()
	if err != nil {
		return err
	}
	var codes []xproto.Keycode
	for _, name := range chord {
		keys := keymap.Keys(name)
		if len(keys) == 0 {
			return fmt.Errorf("this keyboard layout has no %s key", name)
		}
		codes = append(codes, keys[0])
	}
	for _, code := range codes {
		xtest.FakeInput(d.conn.X, xproto.KeyPress, byte(code), 0, 0, 0, 0, 0)
	}
	for _, code := range slices.Backward(codes) {
		xtest.FakeInput(d.conn.X, xproto.KeyRelease, byte(code), 0, 0, 0, 0, 0)
	}
	return d.conn.Sync()
}
