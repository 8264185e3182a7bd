package quartz

import (
	"sync"
	"unicode/utf16"
)

// inputSources keeps to one thread at a time, as Text Input Sources require.
var inputSources sync.Mutex

// A keyboard is the layout for chords, and the part of it that enters text: that
// has no dead keys, and no keys at all under an input method, which would compose them.
type keyboard struct {
	layout
	text layout
}

// currentKeyboard comes before any key event is made. In a process with windows,
// macOS ends the program if the layout is read off the main thread, and some
// versions read it for the first key event.
func currentKeyboard() (keyboard, error) {
	if *application == 0 {
		return readKeyboard(), nil
	}
	read := make(chan keyboard, 1)
	if err := onMain(func() { read <- readKeyboard() }); err != nil {
		return keyboard{}, err
	}
	return <-read, nil
}

// readKeyboard gives layouts with no characters if the system does not tell them.
func readKeyboard() (k keyboard) {
	const keyPress, forDisplay, noDeadKeys, withCommand, withShift = 0, 3, 1, 1, 2
	inputSources.Lock()
	defer inputSources.Unlock()
	release(api.CGEventCreateKeyboardEvent(0, 0, false)) // This is the first key event, and it is never posted.
	source, chosen := api.TISCopyCurrentKeyboardLayoutInputSource(), api.TISCopyCurrentKeyboardInputSource()
	defer release(source)
	defer release(chosen)
	if source == 0 {
		return k
	}
	data := api.TISGetInputSourceProperty(source, layoutProperty)
	if data == 0 {
		return k
	}
	table, kind := api.CFDataGetBytePtr(data), uint32(api.LMGetKbdType())
	composes := chosen == 0 || api.TISGetInputSourceProperty(chosen, layoutProperty) == 0
	for code := range uint16(characterKeys) {
		gives := func(action uint16, held, options uint32) string {
			var dead uint32
			var length uint64
			var text [4]uint16
			if api.UCKeyTranslate(table, code, action, held, kind, options, &dead, uint64(len(text)), &length, &text[0]) != 0 {
				return ""
			}
			return string(utf16.Decode(text[:min(length, uint64(len(text)))]))
		}
		k.layout[code] = keycap{gives(forDisplay, 0, noDeadKeys), gives(forDisplay, withShift, noDeadKeys), gives(forDisplay, withCommand, noDeadKeys)}
		if !composes {
			k.text[code] = keycap{plain: gives(keyPress, 0, 0), shifted: gives(keyPress, withShift, 0)}
		}
	}
	return k
}
