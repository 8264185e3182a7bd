package x11

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

const (
	// maxUnread is how many keys may wait in an application's queue, and so
	// still appear after Stop.
	maxUnread = 16
	// keyReadTime is allowed to a window that cannot say when it has read its keys.
	keyReadTime = 40 * time.Millisecond
	// maxFocusReturns is how often the focus may slip away before one key.
	maxFocusReturns = 8
)

// A keyboard sends the keys of one action, and undoes on close whatever it had
// to change for them.
type keyboard struct {
	*Driver
	keymap    *xconn.Keymap
	spareKeys spareKeys
	relock    func()

	// fromUser marks the user's own keys, which wait for nobody and go to any window.
	fromUser bool
	// only, if set, is the one window that may get keys.
	only *screen.Window
	// holder is the server's focus window when target was looked up.
	holder   xproto.Window
	target   window
	targeted bool
	// unread counts the keys sent since the target was last known to be up to date.
	unread int
	// pressed is when the server had taken each key's last press.
	pressed [256]time.Time
}

func (d *Driver) openKeyboard() (*keyboard, error) {
	d.cleaner.ensureStarted()
	// The server reports the keymap of the device last used, and XTEST's can
	// differ from the real keyboard's. Releasing a key that is up selects it
	// and reaches no window.
	d.sendKey(xproto.KeyRelease, d.conn.Setup.MinKeycode)
	keymap, err := d.conn.Keymap()
	if err != nil {
		return nil, err
	}
	return &keyboard{Driver: d, keymap: keymap, spareKeys: findSpareKeys(keymap, d.conn.Setup.MinKeycode), relock: func() {}}, nil
}

func (k *keyboard) close(ctx context.Context) {
	k.relock()
	k.restoreSpareKeys(ctx)
	_ = k.conn.Sync()
	k.cleaner.note(func(c *pendingUndo) { c.locks, c.remapped = nil, nil })
}

// keysFor returns the keys to hold for a keysym. Those that are to follow it
// help to make good use of a spare key.
func (k *keyboard) keysFor(ctx context.Context, sym xproto.Keysym, upcoming []xproto.Keysym) ([]xproto.Keycode, error) {
	code, shifted, ok := k.keymap.Find(sym)
	if !ok {
		var err error
		if code, err = k.remap(ctx, sym, upcoming); err != nil {
			return nil, err
		}
	}
	k.spareKeys.use(code)
	if !shifted || xconn.IsOnKeypad(sym) { // There Num Lock chooses the level.
		return []xproto.Keycode{code}, nil
	}
	shift, err := k.modifier("shift")
	return []xproto.Keycode{shift, code}, err
}

func (k *keyboard) modifier(name string) (xproto.Keycode, error) {
	codes := k.keymap.Keys(name)
	if len(codes) == 0 {
		return 0, fmt.Errorf("this keyboard layout has no %s key; do it another way", name)
	}
	return codes[0], nil
}

func (k *keyboard) chordKeys(ctx context.Context, chord tool.Chord) (modifiers, others []xproto.Keycode, err error) {
	hold := func(code xproto.Keycode) {
		if !slices.Contains(modifiers, code) {
			modifiers = append(modifiers, code)
		}
	}
	for _, name := range chord {
		if tool.IsModifier(name) {
			code, err := k.modifier(name)
			if err != nil {
				return nil, nil, err
			}
			hold(code)
			continue
		}
		codes, err := k.keysFor(ctx, xconn.Keysyms(name)[0], nil)
		if err != nil {
			return nil, nil, err
		}
		if len(codes) > 1 {
			hold(codes[0])
		}
		others = append(others, codes[len(codes)-1])
	}
	return modifiers, others, nil
}

// send presses some keys and then releases some, all or nothing. The focus
// cannot move between its check and the keys.
func (k *keyboard) send(ctx context.Context, down, up []xproto.Keycode) error {
	if k.unread >= maxUnread {
		if err := k.awaitTarget(ctx, appTimeout); err != nil {
			return err
		}
	}
	if !k.fromUser {
		if err := k.awaitUser(ctx); err != nil {
			return err
		}
	}
	for _, code := range down {
		// GLFW and others drop a press with the same time stamp as the key's last.
		time.Sleep(time.Until(k.pressed[code].Add(time.Millisecond)))
		defer func() { k.pressed[code] = time.Now() }()
	}
	// The user's hand may still be moving the mouse, and the focus with it.
	for range maxFocusReturns {
		sent, err := k.trySend(down, up)
		if sent || err != nil {
			return err
		}
		if err := k.followFocus(ctx); err != nil {
			return err
		}
	}
	return screen.ErrFocusMoved
}

// trySend sends nothing if the focus has moved since followFocus.
func (k *keyboard) trySend(down, up []xproto.Keycode) (sent bool, err error) {
	k.shell.catchUp()
	err = k.conn.Exclusively(func() (err error) {
		if sent, err = k.focusStayed(); !sent || err != nil {
			return err
		}
		for _, code := range down {
			k.sendKey(xproto.KeyPress, code)
		}
		k.unread++
		return k.release(up)
	})
	return sent, err
}

func (k *keyboard) release(codes []xproto.Keycode) error {
	for _, code := range slices.Backward(codes) {
		k.sendKey(xproto.KeyRelease, code)
	}
	return k.conn.Sync()
}

// focusStayed reports whether the target still gets the keys.
func (k *keyboard) focusStayed() (bool, error) {
	focus, err := k.conn.Focus()
	// The shell takes the keys without taking the focus.
	stayed := err == nil && k.targeted && focus == k.holder && k.shellIsModal() == (k.target.shell == shellModal)
	if !stayed || !k.followsPointer(focus) {
		return stayed, err
	}
	w, err := k.focused()
	return w.frame == k.target.frame, err
}

// followFocus takes the focus back from a window that the pointer has passed
// over, and makes the focused window the target if it may get keys.
func (k *keyboard) followFocus(ctx context.Context) error {
	var focus xproto.Window
	var w window
	var err error
	for range maxFocusReturns {
		if err = k.conn.Exclusively(func() (err error) {
			if focus, err = k.conn.Focus(); err != nil {
				return err
			}
			w, err = k.focused()
			return err
		}); err != nil {
			return err
		}
		origin := k.focus.hover.origin()
		if origin.frame == 0 {
			break
		}
		k.conn.SyncManager(ctx, managerTimeout)
		if err = k.focus.focusOn(origin); err != nil {
			return err
		}
		k.Drain(ctx)
	}
	switch {
	case w.owner != screen.Application:
		return screen.ErrGuarded
	case w.private && !k.fromUser:
		return screen.ErrPrivate
	case k.only != nil && uint64(w.client) != k.only.ID:
		return screen.ErrFocusMoved
	}
	k.holder, k.target, k.targeted = focus, w, true
	return nil
}

// awaitTarget waits until the window has read the keys sent to it.
func (k *keyboard) awaitTarget(ctx context.Context, limit time.Duration) error {
	switch {
	case k.unread == 0:
	case !k.answersPings(k.target.client):
		_ = screen.Sleep(ctx, keyReadTime)
	case !k.ping(ctx, k.target.client, limit) && ctx.Err() == nil:
		return screen.ErrStalled
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	k.unread = 0
	return nil
}
