package win32

import (
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"chaperone/agent/tool"
)

// Keys are native.Keys. A hook sees the chords, in every Chaperone. Registering
// them as well keeps them from the application, and settles who owns each.
type Keys struct {
	listener
	chords []keystroke
	fire   func(int)
	owned  []atomic.Bool

	// userPresses has the user's presses. allPresses has anyone's, and no releases, so
	// that a registered chord's message is recognised if the hook has dealt with it.
	userPresses, allPresses keyRepeats
	timer                   uintptr
}

// watched are the last chords that were watched, which are not the user's work.
var watched atomic.Pointer[[]keystroke]

// WatchKeys calls fire for each press of a chord by the user.
func WatchKeys(chords []tool.Chord, fire func(int)) (*Keys, error) {
	strokes, err := keystrokes(chords)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(strokes, func(k keystroke) bool { return len(k.keys) == 0 }); i >= 0 {
		return nil, fmt.Errorf("the global key %q has only modifiers; add a key such as F9", chords[i])
	}
	k := &Keys{chords: strokes, fire: fire, owned: make([]atomic.Bool, len(chords)), userPresses: keyRepeats{}, allPresses: keyRepeats{}}
	k.listener = listener{hooks: []uintptr{keyboardHook}, onEvent: k.onKey, handle: k.handleMessage, begin: k.open, finish: k.unregister}
	if err := k.start(); err != nil {
		return nil, err
	}
	watched.Store(&strokes)
	return k, nil
}

func (k keystroke) last() key { return k.keys[len(k.keys)-1] }

func (k *Keys) open() {
	const milliseconds = 250
	for _, chord := range k.chords {
		if isDown(chord.last()) { // Its repeats are no press.
			k.userPresses.isNew(chord.last(), true, uint32(windows.DurationSinceBoot()/time.Millisecond))
		}
	}
	k.register()
	k.timer = win.SetTimer(0, 0, milliseconds, 0)
}

// register leaves a chord that is down, as its last owner has seen that press.
func (k *Keys) register() {
	for i, chord := range k.chords {
		if k.owned[i].Load() || isDown(chord.last()) {
			continue
		}
		var flags uintptr
		for _, modifier := range chord.held {
			flags |= map[key]uintptr{keyAlt: 1, keyCtrl: 2, keyShift: 4, keySuper: 8}[modifier]
		}
		k.owned[i].Store(succeeds(registerHotKey, 0, uintptr(i), flags, uintptr(chord.last())))
	}
}

func (k *Keys) unregister() {
	win.KillTimer(0, k.timer)
	for i := range k.owned {
		if k.owned[i].Swap(false) {
			call(unregisterHotKey, 0, uintptr(i))
		}
	}
}

func (k *Keys) onKey(e event) {
	if e.isKeyDown() {
		k.allPresses[e.key] = e.time
	}
	if e.ours || !k.userPresses.isNew(e.key, e.isKeyDown(), e.time) {
		return
	}
	if i := matching(k.chords, e.key, isDown); i >= 0 {
		k.later(func() { k.fire(i) })
	}
}

func (k *Keys) handleMessage(m win.MSG) {
	switch i := int(m.WParam); {
	case m.Message == win.WM_TIMER:
		k.register()
	case m.Message == win.WM_HOTKEY && i >= 0 && i < len(k.chords):
		// The hook gets no keys while an elevated window has the focus.
		if k.allPresses.isNew(k.chords[i].last(), true, m.Time) {
			k.later(func() { k.fire(i) })
		}
	}
}

// Owns implements native.Keys.
func (k *Keys) Owns(index int) bool { return k.owned[index].Load() }

// Close implements native.Keys.
func (k *Keys) Close() { k.stop() }
