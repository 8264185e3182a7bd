package win32

import (
	"context"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"chaperone/computer/screen"
)

// concealed is the format by which password managers mark what they copy.
const concealed = "ExcludeClipboardContentFromMonitorProcessing"

// Clip implements [screen.Driver].
func (d *Driver) Clip(ctx context.Context, which screen.Selection) screen.Clip {
	if which != screen.Clipboard || !succeeds(countClipFormats) {
		return screen.Clip{}
	}
	mark := fmt.Sprint(uint32(call(getClipSequence)))
	if d.clipIsPrivate() {
		return screen.Clip{Private: true, Mark: mark}
	}
	// The owner may make its text only now, and take any time over it.
	read := make(chan string, 1)
	go func() { read <- clipboardText(ctx) }()
	select {
	case text := <-read:
		if d.clipIsPrivate() { // It was copied during the wait for the clipboard.
			return screen.Clip{Private: true, Mark: mark}
		}
		if text != "" {
			return screen.ClipOf(text)
		}
	case <-ctx.Done():
	}
	return screen.Clip{Opaque: true, Mark: mark}
}

func (d *Driver) clipIsPrivate() bool {
	owner := win.HWND(call(getClipOwner))
	return owner != 0 && d.ownerRules().hides(programOf(pidOf(owner))) ||
		win.IsClipboardFormatAvailable(uint32(call(registerClipFormat, uintptr(unsafe.Pointer(wide(concealed))))))
}

func clipboardText(ctx context.Context) string {
	runtime.LockOSThread() // The open clipboard belongs to a thread.
	defer runtime.UnlockOSThread()
	if !screen.Poll(ctx, shortTimeout, func() bool { return win.OpenClipboard(0) }) {
		return ""
	}
	defer win.CloseClipboard()
	memory := win.HGLOBAL(win.GetClipboardData(win.CF_UNICODETEXT))
	if memory == 0 {
		return ""
	}
	start := win.GlobalLock(memory)
	if start == nil {
		return ""
	}
	defer win.GlobalUnlock(memory)
	return windows.UTF16ToString(unsafe.Slice((*uint16)(start), call(globalSize, uintptr(memory))/2))
}
