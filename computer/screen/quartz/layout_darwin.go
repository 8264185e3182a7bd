package quartz

import (
	"sync"
	"unicode/utf16"
)

// inputSources keeps to one thread at a time, as Text Input Sources require.
var inputSources sync.Mutex

// currentLayout comes before any key event is made. In a process with windows,
// macOS ends the program if the layout is read off the main thread, and some
// versions read it for the first key event.
func currentLayout() (layout, error) {
	if *application == 0 {
		return readLayout(), nil
	}
	read := make(chan layout, 1)
	if err := onMain(func() { read <- readLayout() }); err != nil {
		return layout{}, err
	}
	return <-read, nil
}

// readLayout gives a layout with no characters if the system does not tell them.
func readLayout() (l layout) {
	const forDisplay, noDeadKeys, withCommand, withShift = 3, 1, 1, 2
	inputSources.Lock()
	defer inputSources.Unlock()
	release(api.CGEventCreateKeyboardEvent(0, 0, false)) // This is the first key event, and it is never posted.
	source := api.TISCopyCurrentKeyboardLayoutInputSource()
	if source == 0 {
		return l
	}
	defer release(source)
	data := api.TISGetInputSourceProperty(source, layoutProperty)
	if data == 0 {
		return l
	}
	table, keyboard := api.CFDataGetBytePtr(data), uint32(api.LMGetKbdType())
	for code := range uint16(len(l)) {
		gives := func(held uint32) string {
			var dead uint32
			var length uint64
			var text [4]uint16
			if api.UCKeyTranslate(table, code, forDisplay, held, keyboard, noDeadKeys, &dead, uint64(len(text)), &length, &text[0]) != 0 {
				return ""
			}
			return string(utf16.Decode(text[:min(length, uint64(len(text)))]))
		}
		l[code] = keycap{plain: gives(0), shifted: gives(withShift), command: gives(withCommand)}
	}
	return l
}
