package x11

import (
	"context"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// holdCheckInterval is how often a held key's window is checked: several times between
// two repeats of the key.
const holdCheckInterval = 4 * time.Millisecond

// Type implements [screen.Driver].
func (d *Driver) Type(ctx context.Context, into screen.Window, text string) (int, error) {
	k, err := d.openKeyboard()
	if err != nil {
		return 0, err
	}
	defer k.close(ctx)
	k.relock, k.only = d.unlock(false), &into
	return k.enter(ctx, text)
}

func (k *keyboard) enter(ctx context.Context, text string) (int, error) {
	var syms []xproto.Keysym
	for _, r := range text {
		syms = append(syms, xconn.RuneKeysym(r))
	}
	for typed, sym := range syms {
		codes, err := k.keysFor(ctx, sym, syms[typed+1:])
		if err != nil {
			return typed, err
		}
		if err := k.send(ctx, codes, codes); err != nil {
			return typed, err
		}
	}
	return len(syms), nil
}

// Press implements [screen.Driver].
func (d *Driver) Press(ctx context.Context, chords []tool.Chord, hold time.Duration) (int, error) {
	k, err := d.openKeyboard()
	if err != nil {
		return 0, err
	}
	defer k.close(ctx)
	// Putting the locks back would undo a press of one of them.
	if keys := slices.Concat(chords...); !slices.Contains(keys, "capslock") && !slices.Contains(keys, "numlock") {
		k.relock = d.unlock(slices.ContainsFunc(xconn.ChordKeysyms(keys), xconn.IsOnKeypad))
	}

	for pressed, chord := range chords {
		modifiers, others, err := k.chordKeys(ctx, chord)
		if err != nil {
			return pressed, err
		}
		if hold > 0 {
			err = k.hold(ctx, slices.Concat(modifiers, others), hold)
		} else {
			err = k.tap(ctx, modifiers, others)
		}
		if err != nil {
			return pressed, err
		}
		// The chord may be the window manager's, and move the focus.
		d.conn.SyncManager(ctx, managerTimeout)
	}
	return len(chords), nil
}

func (k *keyboard) tap(ctx context.Context, modifiers, others []xproto.Keycode) error {
	if err := k.send(ctx, slices.Concat(modifiers, others), others); err != nil {
		return err
	}
	// Alt+Tab ends when Alt goes up, which the window manager sees only once it
	// has taken the keyboard.
	if len(modifiers) > 0 {
		k.conn.SyncManager(ctx, managerTimeout)
	}
	return k.release(modifiers)
}

func (k *keyboard) hold(ctx context.Context, codes []xproto.Keycode, duration time.Duration) error {
	if err := k.send(ctx, codes, nil); err != nil {
		return err
	}
	var err error
	for end := time.Now().Add(duration); err == nil && time.Now().Before(end); {
		var stayed bool
		if err = screen.Sleep(ctx, holdCheckInterval); err == nil {
			stayed, err = k.focusStayed()
		}
		if err == nil && !stayed {
			err = k.followFocus(ctx)
		}
	}
	if failure := k.release(codes); err == nil {
		return failure
	}
	return err
}

// holdModifiers holds keys for a gesture of the pointer.
func (d *Driver) holdModifiers(ctx context.Context, chord tool.Chord) (release func(), err error) {
	k, err := d.openKeyboard()
	if err != nil {
		return nil, err
	}
	codes, _, err := k.chordKeys(ctx, chord)
	if err == nil {
		err = k.send(ctx, codes, nil)
	}
	if err != nil {
		k.close(ctx)
		return nil, err
	}
	return func() {
		_ = k.release(codes)
		k.close(ctx)
	}, nil
}
