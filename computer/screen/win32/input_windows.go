package win32

import (
	"errors"
	"image"
	"slices"
	"time"
	"unicode/utf16"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"chaperone/computer/screen"
)

// ours marks the events of any Chaperone's agent, which never count as the user's.
const ours = 0x43484150

var (
	errRejected = errors.New("the input was not accepted, as another program or a window with more rights blocks it")
	errConfined = errors.New("the pointer did not go there, as a program confines it or the user is moving it")
)

func send[Event win.MOUSE_INPUT | win.KEYBD_INPUT](events ...Event) error {
	if int(win.SendInput(uint32(len(events)), unsafe.Pointer(&events[0]), int32(unsafe.Sizeof(events[0])))) != len(events) {
		return errRejected
	}
	return nil
}

func mouseEvent(flags uint32, at image.Point, data int32) win.MOUSE_INPUT {
	return win.MOUSE_INPUT{Type: win.INPUT_MOUSE, Mi: win.MOUSEINPUT{
		Dx: int32(at.X), Dy: int32(at.Y), MouseData: uint32(data), DwFlags: flags, DwExtraInfo: ours,
	}}
}

func keyEvent(code key, scan uint16, flags uint32) win.KEYBD_INPUT {
	if code.extended() {
		flags |= win.KEYEVENTF_EXTENDEDKEY
	}
	return win.KEYBD_INPUT{Type: win.INPUT_KEYBOARD, Ki: win.KEYBDINPUT{WVk: uint16(code), WScan: scan, DwFlags: flags, DwExtraInfo: ours}}
}

// frontLayout is that of the application with the keyboard, as each can have its own.
func frontLayout() uintptr {
	return uintptr(windows.GetKeyboardLayout(win.GetWindowThreadProcessId(win.GetForegroundWindow(), nil)))
}

func currentLayout(r rune) int16 { return int16(call(scanKey, uintptr(r), frontLayout())) }

// keyAt gives a key's event its scan code, by which browsers and games go.
func keyAt(code key, flags uint32) win.KEYBD_INPUT {
	const toScanCode = 0
	return keyEvent(code, uint16(call(mapVirtualKey, uintptr(code), toScanCode, frontLayout())), flags)
}

// enter sends a character as such, so neither the layout nor Caps Lock matters.
func enter(r rune) error {
	if code, named := map[rune]key{'\n': keyEnter, '\t': keyTab}[r]; named {
		return send(keyAt(code, 0), keyAt(code, win.KEYEVENTF_KEYUP))
	}
	var events []win.KEYBD_INPUT
	for _, unit := range utf16.AppendRune(nil, r) {
		events = append(events, keyEvent(0, unit, win.KEYEVENTF_UNICODE), keyEvent(0, unit, win.KEYEVENTF_UNICODE|win.KEYEVENTF_KEYUP))
	}
	return send(events...)
}

// An inputSender sends input, and knows what it holds down.
type inputSender struct {
	keys    []key
	buttons []screen.Button
	// lastMove goes ahead of each button's event, so that no move of the user's comes between.
	lastMove []win.MOUSE_INPUT
}

func (h *inputSender) hold(keys []key) error {
	for _, code := range keys {
		if err := send(keyAt(code, 0)); err != nil {
			return err
		}
		h.keys = append(h.keys, code)
	}
	return nil
}

func pointer() image.Point {
	var p win.POINT
	win.GetCursorPos(&p)
	return image.Pt(int(p.X), int(p.Y))
}

func (h *inputSender) move(to image.Point) error {
	const flags = win.MOUSEEVENTF_MOVE | win.MOUSEEVENTF_ABSOLUTE | win.MOUSEEVENTF_VIRTUALDESK
	h.lastMove = []win.MOUSE_INPUT{mouseEvent(flags, absolute(to, wholeDesktop()), 0)}
	if err := send(h.lastMove...); err != nil || pointer() == to {
		return err
	}
	// Among monitors of different scales, Windows can round its way to another pixel.
	h.lastMove = nil
	if win.SetCursorPos(int32(to.X), int32(to.Y)); pointer() != to {
		return errConfined
	}
	return nil
}

// buttonFlags returns the flag that presses a button. The next higher one releases it.
func buttonFlags(b screen.Button) uint32 {
	swapped := win.GetSystemMetrics(win.SM_SWAPBUTTON) != 0
	switch {
	case b == screen.Middle:
		return win.MOUSEEVENTF_MIDDLEDOWN
	case (b == screen.Left) != swapped:
		return win.MOUSEEVENTF_LEFTDOWN
	}
	return win.MOUSEEVENTF_RIGHTDOWN
}

func (h *inputSender) sendAtLastMove(flags uint32, data int32) error {
	return send(append(slices.Clip(h.lastMove), mouseEvent(flags, image.Point{}, data))...)
}

// press puts a button down, or turns the wheel by a notch.
func (h *inputSender) press(b screen.Button) error {
	const notch = 120
	switch b {
	case screen.WheelUp:
		return h.sendAtLastMove(win.MOUSEEVENTF_WHEEL, notch)
	case screen.WheelDown:
		return h.sendAtLastMove(win.MOUSEEVENTF_WHEEL, -notch)
	case screen.WheelRight:
		return h.sendAtLastMove(win.MOUSEEVENTF_HWHEEL, notch)
	case screen.WheelLeft:
		return h.sendAtLastMove(win.MOUSEEVENTF_HWHEEL, -notch)
	}
	h.buttons = append(h.buttons, b)
	return h.sendAtLastMove(buttonFlags(b), 0)
}

func (h *inputSender) release(b screen.Button) error {
	if !slices.Contains(h.buttons, b) {
		return nil
	}
	h.buttons = slices.DeleteFunc(h.buttons, func(held screen.Button) bool { return held == b })
	return h.sendAtLastMove(buttonFlags(b)<<1, 0)
}

func (h *inputSender) releaseAll() (err error) {
	for len(h.buttons) > 0 {
		err = errors.Join(err, h.release(h.buttons[0]))
	}
	for _, code := range slices.Backward(h.keys) {
		err = errors.Join(err, send(keyAt(code, win.KEYEVENTF_KEYUP)))
	}
	if len(h.keys) > 0 && (err != nil || inputIsDropped()) {
		go releaseLater(h.keys, inputIsDropped)
	}
	h.keys = nil
	return err
}

func inputIsDropped() bool {
	front := win.GetForegroundWindow()
	return checkDesktop() != nil || front != 0 && programOf(pidOf(front)).elevated
}

// releaseLater is for keys that were down when an elevated window took the
// focus, as Alt+Esc can make one do. It waits until their release can arrive.
func releaseLater(keys []key, dropped func() bool) {
	for dropped() {
		time.Sleep(20 * eventInterval)
	}
	for _, code := range slices.Backward(keys) {
		if isDown(code) {
			_ = send(keyAt(code, win.KEYEVENTF_KEYUP)) // There is no one left to tell.
		}
	}
}
