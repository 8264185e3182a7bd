package x11

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

const grabRetry = 200 * time.Millisecond

var modifierMasks = map[string]uint16{
	"shift": xproto.ModMaskShift, "ctrl": xproto.ModMaskControl, "alt": xproto.ModMask1, "super": xproto.ModMask4,
}

// Keys watches for chords, whichever window has the focus.
type Keys struct {
	conn   *xconn.Conn
	chords []tool.Chord
	fire   func(index int)

	keymap atomic.Pointer[xconn.Keymap]
	down   keyState
	// grabbed holds, for each chord, the keycode that is grabbed, or 0.
	grabbed []atomic.Uint32

	stopRecorder, stopRetrying func()
	retrying                   sync.WaitGroup
	closing                    sync.Once
}

// watching holds this process's Keys.
var watching struct {
	sync.Mutex
	all []*Keys
}

// isWatched reports whether a press completes a chord of any of them.
func isWatched(pressed xproto.Keycode, down *keyState) bool {
	watching.Lock()
	defer watching.Unlock()
	return slices.ContainsFunc(watching.all, func(k *Keys) bool { return k.match(pressed, down) >= 0 })
}

// WatchKeys calls fire, on one goroutine, for each press of one of the chords.
func WatchKeys(chords []tool.Chord, fire func(index int)) (*Keys, error) {
	for _, chord := range chords {
		if len(chord) == 0 || tool.IsModifier(chord[len(chord)-1]) {
			return nil, fmt.Errorf("the global key %q has only modifiers; add a key such as F9", chord)
		}
	}
	conn, err := xconn.Dial(xconn.Address{})
	if err != nil {
		return nil, err
	}
	k := &Keys{conn: conn, chords: slices.Clone(chords), fire: fire, grabbed: make([]atomic.Uint32, len(chords))}
	if err := k.start(); err != nil {
		conn.Close()
		return nil, err
	}
	return k, nil
}

func (k *Keys) start() error {
	k.conn.OnEvent(func(event xgb.Event) {
		if _, ok := event.(xproto.MappingNotifyEvent); ok {
			_ = k.readKeymap() // It fails only once the connection has ended.
		}
	})
	if err := k.readKeymap(); err != nil {
		return err
	}
	err := k.down.read(k.conn)
	if err != nil {
		return err
	}
	if k.stopRecorder, err = startRecorder(k.conn, listener{last: xproto.KeyRelease, input: k.notice}); err != nil {
		return fmt.Errorf("%w, so the global keys cannot work; use the buttons", err)
	}
	watching.Lock()
	watching.all = append(watching.all, k)
	watching.Unlock()
	k.grabAll()
	ctx, cancel := context.WithCancel(context.Background())
	k.stopRetrying = cancel
	k.retrying.Go(func() {
		for screen.Sleep(ctx, grabRetry) == nil {
			k.grabAll()
		}
	})
	return nil
}

func (k *Keys) readKeymap() error {
	keymap, err := k.conn.Keymap()
	if err == nil {
		k.keymap.Store(keymap)
	}
	return err
}

func (k *Keys) notice(e inputEvent) {
	if !k.down.note(e) || e.signed {
		return
	}
	if i := k.match(xproto.Keycode(e.detail), &k.down); i >= 0 {
		k.fire(i)
	}
}

// match returns the chord that a press completes, or -1.
func (k *Keys) match(pressed xproto.Keycode, down *keyState) int {
	// A modifier counts whoever holds it. While the agent holds Ctrl the server
	// drops the user's press of it, and Stop has to work all the same.
	keymap := k.keymap.Load()
	isUp := func(name string) bool {
		return !slices.ContainsFunc(keymap.Keys(name), func(code xproto.Keycode) bool { return down[code] })
	}
	best := -1
	for i, chord := range k.chords {
		matches := slices.Contains(keymap.Keys(chord[len(chord)-1]), pressed) && !slices.ContainsFunc(chord, isUp)
		// Ctrl+Shift+F9 is not also Ctrl+F9, where both are watched.
		if matches && (best < 0 || len(chord) > len(k.chords[best])) {
			best = i
		}
	}
	return best
}

// grabAll takes the chords that are free, and follows a change of layout.
func (k *Keys) grabAll() {
	held, _, err := k.conn.Held()
	if err != nil {
		return
	}
	for i, chord := range k.chords {
		codes := append(k.keymap.Load().Keys(chord[len(chord)-1]), 0)
		code, old := codes[0], xproto.Keycode(k.grabbed[i].Load())
		// A key that is down may be the very press on which its last owner quit.
		if code == old || slices.Contains(held, code) {
			continue
		}
		k.grabbed[i].Store(0)
		masks := grabMasks(chord)
		if old != 0 {
			for _, mask := range masks {
				xproto.UngrabKey(k.conn.X, old, k.conn.Root, mask)
			}
		}
		if code != 0 && k.grab(code, masks) {
			k.grabbed[i].Store(uint32(code))
		}
	}
}

// grab lets the first mask decide, so that two processes never share a chord.
func (k *Keys) grab(code xproto.Keycode, masks []uint16) bool {
	const async = xproto.GrabModeAsync
	if xproto.GrabKeyChecked(k.conn.X, false, k.conn.Root, masks[0], code, async, async).Check() != nil {
		return false
	}
	for _, mask := range masks[1:] {
		xproto.GrabKey(k.conn.X, false, k.conn.Root, mask, code, async, async)
	}
	return k.conn.Sync() == nil
}

// grabMasks returns a chord's modifiers, and then the same with Caps Lock, Num
// Lock and further modifiers, since a grab matches exactly.
func grabMasks(chord tool.Chord) []uint16 {
	var base uint16
	for _, name := range chord {
		base |= modifierMasks[name]
	}
	masks := []uint16{base}
	for _, extra := range []uint16{
		xproto.ModMaskLock, xproto.ModMask2, xproto.ModMaskShift, xproto.ModMaskControl, xproto.ModMask1, xproto.ModMask4,
	} {
		if base&extra == 0 {
			for _, mask := range masks {
				masks = append(masks, mask|extra)
			}
		}
	}
	return masks
}

// Owns reports whether this watcher, and so no other, has grabbed a chord.
func (k *Keys) Owns(index int) bool { return k.grabbed[index].Load() != 0 }

// Close frees the chords and waits for a call of fire that is under way.
func (k *Keys) Close() {
	k.closing.Do(func() {
		watching.Lock()
		watching.all = slices.DeleteFunc(watching.all, func(other *Keys) bool { return other == k })
		watching.Unlock()
		k.stopRetrying()
		k.stopRecorder()
		k.retrying.Wait()
		for i := range k.grabbed {
			k.grabbed[i].Store(0)
		}
		// The next run may ask for the chords before the server notices we left.
		xproto.UngrabKey(k.conn.X, xproto.GrabAny, k.conn.Root, xproto.ModMaskAny)
		k.conn.Close()
	})
}
