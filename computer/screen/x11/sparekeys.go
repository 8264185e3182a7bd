package x11

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// remapTime is allowed to a window that cannot say when it has read its keys,
// before one of them changes its meaning.
const remapTime = 250 * time.Millisecond

var errNoSpareKey = errors.New("the keyboard layout lacks one of the characters, and has no free key to put it on")

// spareKeys are the keys that the layout leaves empty. A character that is on no
// key is typed by giving it to one of them for a while.
type spareKeys struct {
	// codes is ordered from the longest unused to the last used.
	codes []xproto.Keycode
	// remapped holds the keys that have been changed. It is true for those whose
	// presses the target may have yet to read.
	remapped map[xproto.Keycode]bool
}

func findSpareKeys(keymap *xconn.Keymap, lowest xproto.Keycode) spareKeys {
	s := spareKeys{remapped: map[xproto.Keycode]bool{}}
	for code, syms := range keymap {
		// Some toolkits take the lowest code to mean no key at all.
		if code > int(lowest) && len(syms) > 0 && slices.Max(syms) == 0 {
			s.codes = append(s.codes, xproto.Keycode(code))
		}
	}
	return s
}

func (s *spareKeys) use(code xproto.Keycode) {
	if i := slices.Index(s.codes, code); i >= 0 {
		s.codes = append(slices.Delete(s.codes, i, i+1), code)
		s.remapped[code] = true
	}
}

// remap puts a keysym on a spare key. A change of the keymap is slow for every
// program on the display, so the key's Shift level gets the next missing one.
func (k *keyboard) remap(ctx context.Context, sym xproto.Keysym, upcoming []xproto.Keysym) (xproto.Keycode, error) {
	if len(k.spareKeys.codes) == 0 {
		return 0, errNoSpareKey
	}
	code := k.spareKeys.codes[0]
	if k.spareKeys.remapped[code] {
		if err := k.awaitSpareKeys(ctx, appTimeout); err != nil {
			return 0, err
		}
	} else if len(k.spareKeys.remapped) > 0 && k.answersPings(k.target.client) {
		// Xlib forgets a change that comes while it is fetching the one before.
		if err := k.awaitTarget(ctx, appTimeout); err != nil {
			return 0, err
		}
	}
	// Both levels are always given, or the server would make a pair of cases.
	levels := []xproto.Keysym{sym, sym}
	if i := slices.IndexFunc(upcoming, func(next xproto.Keysym) bool {
		_, _, ok := k.keymap.Find(next)
		return !ok && next != sym
	}); i >= 0 {
		levels[1] = upcoming[i]
	}
	k.keymap[code], k.spareKeys.remapped[code] = levels, false
	k.cleaner.note(func(c *pendingUndo) { c.remapped = slices.Collect(maps.Keys(k.spareKeys.remapped)) })
	xproto.ChangeKeyboardMapping(k.conn.X, 1, code, 2, levels)
	// A window manager that falls behind would hold up the user's click on Stop.
	k.conn.SyncManager(ctx, managerTimeout)
	return code, nil
}

// awaitSpareKeys waits until the spare keys may change. An application looks a key
// up when it reads the press, in the keymap as it is by then.
func (k *keyboard) awaitSpareKeys(ctx context.Context, limit time.Duration) error {
	if !k.answersPings(k.target.client) {
		_ = screen.Sleep(ctx, remapTime)
	}
	if err := k.awaitTarget(ctx, limit); err != nil {
		return err
	}
	for code := range k.spareKeys.remapped {
		k.spareKeys.remapped[code] = false
	}
	return nil
}

func (k *keyboard) restoreSpareKeys(ctx context.Context) {
	if len(k.spareKeys.remapped) == 0 {
		return
	}
	// A stalled application loses these characters, but never gets wrong ones.
	if k.awaitSpareKeys(ctx, appTimeout) != nil && ctx.Err() != nil {
		_ = k.awaitSpareKeys(context.WithoutCancel(ctx), remapTime)
	}
	// One request for all would rewrite the keys in between, and not faithfully.
	for code := range k.spareKeys.remapped {
		xproto.ChangeKeyboardMapping(k.conn.X, 1, code, 2, []xproto.Keysym{0, 0})
	}
	k.conn.SyncManager(ctx, appTimeout)
}
