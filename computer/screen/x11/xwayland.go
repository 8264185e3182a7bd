package x11

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// Xwayland is a Wayland desktop's X server, for what it adds to that desktop's own
// input. It sends none itself. Its methods do nothing on a nil Xwayland.
type Xwayland struct {
	d *Driver
	// spare is the key that has been given a character, or 0.
	spare xproto.Keycode
}

// OpenXwayland takes the user's display for it, as older versions do not say what they are. It returns nil if there is none.
func OpenXwayland() *Xwayland {
	f, err := dialWindowFinder(xconn.Address{})
	if err != nil {
		return nil
	}
	d := &Driver{windowFinder: f, focus: focusTracker{windowFinder: f}}
	d.conn.OnEvent(d.noticePong)
	d.focus.watch(xproto.EventMaskSubstructureNotify | xproto.EventMaskStructureNotify)
	return &Xwayland{d: d}
}

// Close disconnects.
func (x *Xwayland) Close() {
	if x != nil {
		x.d.conn.Close()
	}
}

func (x *Xwayland) isDown(codes ...xproto.Keycode) bool {
	down, _, _ := x.d.conn.Held()
	return slices.ContainsFunc(down, func(code xproto.Keycode) bool { return slices.Contains(codes, code) })
}

// HoldsModifier reports whether it knows one to be down. Of other keys it may miss the release.
func (x *Xwayland) HoldsModifier() bool {
	if x == nil {
		return false
	}
	modifiers, err := xproto.GetModifierMapping(x.d.conn.X).Reply()
	return err == nil && x.isDown(modifiers.Keycodes...)
}

// HasKeyFor reports whether the keyboard's first layout has a character.
func (x *Xwayland) HasKeyFor(r rune) (has bool) {
	if x == nil {
		return false
	}
	if keymap, err := x.d.conn.Keymap(); err == nil {
		_, _, has = keymap.Find(xconn.RuneKeysym(r))
	}
	return has
}

// HasFocus reports whether one of its windows has the desktop's focus.
func (x *Xwayland) HasFocus() bool {
	if x == nil {
		return false
	}
	focus, err := x.d.conn.Focus()
	return err == nil && !x.d.followsPointer(focus) && x.d.holderOf(focus).frame != 0
}

// Enter gives a character to a spare key, and has the desktop hold that key, by the kernel's
// code, while whileDown runs. It returns when the window has read it. EndEntry frees the key.
func (x *Xwayland) Enter(ctx context.Context, r rune, hold func(code int32, whileDown func() error) error) error {
	const kernelOffset = 8
	c, sym := x.d.conn, xconn.RuneKeysym(r)
	keymap, err := c.Keymap()
	if err != nil {
		return err
	}
	if x.spare = cmp.Or(x.spare, append(findSpareKeys(keymap, c.Setup.MinKeycode).codes, 0)[0]); x.spare == 0 {
		return errNoSpareKey
	}
	xproto.ChangeKeyboardMapping(c.X, 1, x.spare, 2, []xproto.Keysym{sym, sym})
	target, err := x.d.focused()
	if err != nil {
		return err
	}
	// A character that has begun is finished, so that the count of what was sent is true.
	begun := context.WithoutCancel(ctx)
	if err := hold(int32(x.spare)-kernelOffset, func() error {
		if !screen.Poll(begun, managerTimeout, func() bool { return x.isDown(x.spare) }) {
			return errors.New("the key did not reach the application")
		}
		return nil
	}); err != nil {
		return err
	}
	if !x.d.answersPings(target.client) {
		return screen.Sleep(begun, remapTime)
	}
	if !x.d.ping(ctx, target.client, appTimeout) && ctx.Err() == nil {
		return screen.ErrStalled
	}
	return nil
}

// EndEntry follows the last Enter of a text.
func (x *Xwayland) EndEntry() {
	if x != nil && x.spare != 0 {
		xproto.ChangeKeyboardMapping(x.d.conn.X, 1, x.spare, 2, []xproto.Keysym{0, 0})
		x.spare, _ = 0, x.d.conn.Sync()
	}
}
