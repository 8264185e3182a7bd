package quartz

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/ebitengine/purego"
	"github.com/gofrs/flock"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

const keyDown, wheelTurned, tapTimedOut = 10, 22, 0xfffffffe

// An event is one of the user's own.
type event struct {
	kind  uint32
	code  uint16
	flags uint64
	at    point
}

// A tap receives the user's input on a thread of its own, and passes all of it on.
type tap struct {
	port   ref
	events chan event
	stop   chan struct{}
	once   sync.Once
	ended  sync.WaitGroup
}

// taps are by their number, since purego can make only so many callbacks.
var taps = struct {
	sync.Mutex
	all []*tap
	// chords are the last that were watched.
	chords []keystroke
}{}

var tapCallback = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(_ uintptr, kind uint32, e ref, number uintptr) ref {
		taps.Lock()
		t := taps.all[number]
		taps.Unlock()
		switch {
		case kind >= tapTimedOut:
			api.CGEventTapEnable(t.port, api.AXIsProcessTrusted())
		case api.CGEventGetIntegerValueField(e, userDataField) == ours, kind == keyDown && api.CGEventGetIntegerValueField(e, repeatField) != 0:
		default:
			t.deliver(event{kind, uint16(api.CGEventGetIntegerValueField(e, keyCodeField)), api.CGEventGetFlags(e) & modifierFlags, api.CGEventGetLocation(e)})
		}
		return e
	})
})

func startTap(onEvent func(event), kinds ...uint32) (*tap, error) {
	var mask uint64
	for _, kind := range kinds {
		mask |= 1 << kind
	}
	t, made := &tap{events: make(chan event, 256), stop: make(chan struct{})}, make(chan bool)
	taps.Lock()
	number := uintptr(len(taps.all))
	taps.all = append(taps.all, t)
	taps.Unlock()
	t.ended.Go(func() {
		runtime.LockOSThread() // The thread ends with the goroutine.
		// A tap that could change events needs Accessibility, and one that only listens a third permission.
		t.port = api.CGEventTapCreate(sessionTap, 0, 0, mask, tapCallback(), number)
		if made <- t.port != 0; t.port == 0 {
			return
		}
		source, mode := api.CFMachPortCreateRunLoopSource(0, t.port, 0), constant("kCFRunLoopDefaultMode")
		defer release(t.port)
		defer release(source)
		defer api.CFMachPortInvalidate(t.port)
		api.CFRunLoopAddSource(api.CFRunLoopGetCurrent(), source, mode)
		// A tap that outlives its permission holds up all of the user's input.
		for api.AXIsProcessTrusted() {
			select {
			case <-t.stop:
				return
			default:
				api.CFRunLoopRunInMode(mode, 0.25, false)
			}
		}
	})
	if !<-made {
		return nil, errors.New("macOS does not let Chaperone hear its keys; allow " + cmp.Or(permissionHolder(), "it") + " under Accessibility in System Settings")
	}
	t.ended.Go(func() {
		for {
			select {
			case e := <-t.events:
				onEvent(e)
			case <-t.stop:
				return
			}
		}
	})
	return t, nil
}

func (t *tap) deliver(e event) {
	select {
	case t.events <- e:
	default: // The user's input must never wait for us.
	}
}

func userFlags() uint64 { return api.CGEventSourceFlagsState(hardwareState) }

func (t *tap) end() {
	t.once.Do(func() { close(t.stop) })
	t.ended.Wait()
}

// Keys are native.Keys. A tap sees the chords, in every Chaperone, and tells the agent's
// from the user's. Registering them as well keeps them from the application, and
// brings them during secure input, when no tap receives keys.
type Keys struct {
	unregister func()
	tap        *tap
	lock       *flock.Flock
}

// WatchKeys calls fire for each press of a chord by the user.
func WatchKeys(chords []tool.Chord, fire func(int)) (*Keys, error) {
	if err := load(); err != nil {
		return nil, err
	}
	if !api.AXIsProcessTrusted() { // Making a tap would ask, in a run that needs no screen.
		return nil, Check()
	}
	strokes, err := layout{}.keystrokes(chords) // Named keys need not wait for the main thread.
	if err != nil {
		var l keyboard
		if l, err = currentKeyboard(); err == nil {
			strokes, err = l.keystrokes(chords)
		}
	}
	if err != nil {
		return nil, err
	}
	taps.Lock()
	taps.chords = strokes
	taps.Unlock()
	t, err := startTap(func(e event) {
		if i := pressed(strokes, e.code, e.flags); i >= 0 {
			fire(i)
		}
	}, keyDown)
	if err != nil {
		return nil, err
	}
	unregister := registerHotKeys(strokes, func(k keystroke) {
		// The agent's modifiers are not down on any keyboard.
		if api.IsSecureEventInputEnabled() && userFlags()&k.flags() == k.flags() {
			t.deliver(event{kind: keyDown, code: k.codes[0], flags: k.flags()})
		}
	})
	// An MCP client may start its server without TMPDIR, and all must find the one lock.
	k := &Keys{unregister, t, flock.New(fmt.Sprintf("/tmp/chaperone-keys-%d.lock", os.Getuid()))}
	k.Owns(0)
	return k, nil
}

// Owns implements native.Keys. One process has all the chords.
func (k *Keys) Owns(int) bool {
	owned, _ := k.lock.TryLock() // Without the lock a key answers nothing.
	return owned
}

// Close implements native.Keys.
func (k *Keys) Close() {
	k.unregister()
	k.tap.end()
	_ = k.lock.Close()
}

// WatchUser calls active for the user's input on their own applications.
func WatchUser(active func()) (stop func(), err error) {
	if err := Check(); err != nil {
		return nil, err
	}
	t, err := startTap(func(e event) {
		taps.Lock()
		chords := taps.chords
		taps.Unlock()
		stack, _ := ownerRules{self: os.Getpid()}.snapshot() // If the windows cannot be listed, all input counts.
		at := currentDensity().pixels(rect{Origin: e.at}).Min
		if e.kind == keyDown && pressed(chords, e.code, e.flags) < 0 && focusedProcess(stack) != os.Getpid() || e.kind != keyDown && !stack.OnControls(at) {
			active()
		}
	}, keyDown, wheelTurned, pointerMoved, buttons[screen.Left].down, buttons[screen.Right].down, buttons[screen.Middle].down)
	if err != nil {
		return nil, err
	}
	return t.end, nil
}
