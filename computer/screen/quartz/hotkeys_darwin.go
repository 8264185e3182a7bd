package quartz

import (
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Carbon's codes, of four characters each.
const (
	keyboardClass = 'k'<<24 | 'e'<<16 | 'y'<<8 | 'b'
	directObject  = '-'<<24 | '-'<<16 | '-'<<8 | '-'
	hotKeyIDType  = 'h'<<24 | 'k'<<16 | 'i'<<8 | 'd'
)

// hotKeys are the registered chords, by their number. They belong to the main thread.
var hotKeys = struct {
	last      uint32
	onPressed map[uint32]func()
}{onPressed: map[uint32]func(){}}

var installHotKeyHandler = sync.OnceFunc(func() {
	const hotKeyPressed, notHandled = 5, -9874
	handler := purego.NewCallback(func(_, e, _ uintptr) int32 {
		var id [2]uint32 // It is the signature, and then the number.
		api.GetEventParameter(e, directObject, hotKeyIDType, 0, uint64(unsafe.Sizeof(id)), 0, unsafe.Pointer(&id))
		if pressed := hotKeys.onPressed[id[1]]; id[0] == ours && pressed != nil {
			pressed()
			return 0
		}
		return notHandled
	})
	api.InstallEventHandler(api.GetEventDispatcherTarget(), handler, 1, &[2]uint32{keyboardClass, hotKeyPressed}, 0, 0)
})

// registerHotKeys keeps the chords from the application in front, and has pressed called
// on the main thread, also during secure input. It does nothing in a process with no windows.
func registerHotKeys(chords []keystroke, pressed func(keystroke)) (unregister func()) {
	if *application == 0 {
		return func() {}
	}
	registered := map[uint32]uintptr{}
	_ = onMain(func() { // The tap hears the keys without this.
		installHotKeyHandler()
		for _, k := range chords {
			var handle uintptr
			hotKeys.last++
			// The id is a structure of two words, which both processors pass as one.
			if len(k.codes) == 1 && api.RegisterEventHotKey(uint32(k.codes[0]), k.carbonModifiers(), uint64(hotKeys.last)<<32|ours, api.GetEventDispatcherTarget(), 0, &handle) == 0 {
				registered[hotKeys.last], hotKeys.onPressed[hotKeys.last] = handle, func() { pressed(k) }
			}
		}
	})
	return func() {
		// The main thread may be waiting for this very run to end.
		go func() {
			_ = onMain(func() { // They end with the process.
				for number, handle := range registered {
					api.UnregisterEventHotKey(handle)
					delete(hotKeys.onPressed, number)
				}
			})
		}()
	}
}
