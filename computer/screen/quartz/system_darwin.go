package quartz

import (
	"errors"
	"fmt"
	"sync"
	"time"
	"unicode/utf16"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A ref is any Core Foundation object.
type ref = uintptr

var (
	cfRelease           func(ref)
	cfHash              func(ref) uint64
	cfGetTypeID         func(ref) uint64
	cfStringGetTypeID   func() uint64
	cfNumberGetTypeID   func() uint64
	cfArrayGetTypeID    func() uint64
	cfStringCreate      func(allocator ref, text string, encoding uint32) ref
	cfStringGetLength   func(ref) int
	cfStringGetChar     func(ref, int) uint16
	cfNumberGetValue    func(number ref, kind int, into *float64) bool
	cfArrayCreate       func(allocator ref, values *uintptr, count int, callbacks uintptr) ref
	cfArrayGetCount     func(ref) int
	cfArrayGetValue     func(ref, int) ref
	cfDataBytes         func(ref) uintptr
	cfDictionaryCreate  func(allocator ref, keys, values *ref, count int, keyCallbacks, valueCallbacks uintptr) ref
	cfDictionaryGet     func(dictionary, key ref) ref
	cfRunLoopGetCurrent func() ref
	cfRunLoopAddSource  func(loop, source, mode ref)
	cfRunLoopRunInMode  func(mode ref, seconds float64, once bool) int32
	cfMachPortSource    func(allocator, port ref, order int) ref
	cfMachPortEnd       func(ref)

	cgDisplayList    func(capacity uint32, into, count *uint32) int32
	cgMainDisplay    func() uint32
	cgDisplayBounds  func(uint32) rect
	cgDisplayMode    func(uint32) ref
	cgModeWidth      func(ref) uint64
	cgModePixelWidth func(ref) uint64
	cgWindowList     func(options, relativeTo uint32) ref
	cgRectOf         func(dictionary ref, into *rect) bool
	cgImageOfWindows func(area rect, windows ref, options uint32) ref
	cgColorSpace     func() ref
	cgBitmapCreate   func(data uintptr, width, height, bits, stride int, space ref, info uint32) ref
	cgBitmapData     func(ref) unsafe.Pointer
	cgDrawImage      func(context ref, into rect, picture ref)
	cgMayCapture     func() bool
	cgAskToCapture   func() bool
	cgSourceCreate   func(state int32) ref
	cgKeyIsDown      func(state int32, code uint16) bool
	cgButtonIsDown   func(state int32, button uint32) bool
	cgKeyEvent       func(source ref, code uint16, down bool) ref
	cgMouseEvent     func(source ref, kind uint32, at point, button uint32) ref
	cgWheelEvent     func(source ref, unit, wheels uint32, up, left, third int32) ref
	cgEventSetText   func(event ref, length uint64, text *uint16)
	cgEventSetPlace  func(ref, point)
	cgEventSetFlags  func(ref, uint64)
	cgEventGetFlags  func(ref) uint64
	cgEventSetField  func(event ref, field uint32, value int64)
	cgEventGetField  func(event ref, field uint32) int64
	cgEventLocation  func(ref) point
	cgEventPost      func(tap uint32, event ref)
	cgEventTapCreate func(tap, place, options uint32, mask uint64, callback, info uintptr) ref
	cgEventTapEnable func(tap ref, on bool)
	axIsTrusted      func() bool
	axAskForTrust    func(options ref) bool
	axSystemWide     func() ref
	axApplication    func(pid int32) ref
	axSetTimeout     func(element ref, seconds float32) int32
	axCopyAttribute  func(element, name ref, into *ref) int32
	axSetAttribute   func(element, name, value ref) int32
	axElementAt      func(application ref, x, y float32, into *ref) int32
	axGetPID         func(element ref, into *int32) int32
	axValueGet       func(value ref, kind uint32, into unsafe.Pointer) bool
	dispatchAsync    func(queue, context, function uintptr)
	isMainThread     func() int32
	autoreleasePush  func() uintptr
	autoreleasePop   func(uintptr)

	tisCurrentLayout func() ref
	tisProperty      func(source, name ref) ref
	keyboardType     func() uint8
	translateKey     func(layout uintptr, code, action uint16, modifiers, keyboard, options uint32, dead *uint32, capacity uint64, length *uint64, text *uint16) int32

	mainQueue, cfTrue, layoutProperty ref
	keyCallbacks, valueCallbacks      uintptr
	// application is NSApp, which stays zero in a process with no windows.
	application *ref
)

// load finds every function, or says which this macOS lacks.
var load = sync.OnceValue(func() (failure error) {
	for _, name := range []string{"CoreFoundation", "CoreGraphics", "ApplicationServices", "AppKit", "Carbon"} {
		if _, err := purego.Dlopen("/System/Library/Frameworks/"+name+".framework/"+name, purego.RTLD_NOW|purego.RTLD_GLOBAL); err != nil {
			return fmt.Errorf("%s could not be loaded: %w", name, err)
		}
	}
	find := func(name string) uintptr {
		address, err := purego.Dlsym(purego.RTLD_DEFAULT, name)
		if err != nil && failure == nil {
			failure = fmt.Errorf("this version of macOS lacks %s, so Chaperone cannot use your screen; the browser still works", name)
		}
		return address
	}
	bindAll(func(function any, name string) { // purego takes functions of any type
		if address := find(name); address != 0 {
			purego.RegisterFunc(function, address)
		}
	})
	variable := func(name string) *ref {
		address := find(name)
		if address == 0 {
			return new(ref)
		}
		return *(**ref)(unsafe.Pointer(&address))
	}
	mainQueue, application = find("_dispatch_main_q"), variable("NSApp")
	cfTrue, layoutProperty = *variable("kCFBooleanTrue"), *variable("kTISPropertyUnicodeKeyLayoutData")
	keyCallbacks, valueCallbacks = find("kCFTypeDictionaryKeyCallBacks"), find("kCFTypeDictionaryValueCallBacks")
	return failure
})

func bindAll(bind func(any, string)) {
	for name, function := range map[string]any{
		"CFRelease": &cfRelease, "CFHash": &cfHash, "CFGetTypeID": &cfGetTypeID, "CFStringGetTypeID": &cfStringGetTypeID,
		"CFNumberGetTypeID": &cfNumberGetTypeID, "CFArrayGetTypeID": &cfArrayGetTypeID, "CFStringCreateWithCString": &cfStringCreate,
		"CFStringGetLength": &cfStringGetLength, "CFStringGetCharacterAtIndex": &cfStringGetChar, "CFNumberGetValue": &cfNumberGetValue,
		"CFArrayCreate": &cfArrayCreate, "CFArrayGetCount": &cfArrayGetCount, "CFArrayGetValueAtIndex": &cfArrayGetValue,
		"CFDictionaryGetValue": &cfDictionaryGet, "CFRunLoopGetCurrent": &cfRunLoopGetCurrent, "CFRunLoopAddSource": &cfRunLoopAddSource,
		"CFRunLoopRunInMode": &cfRunLoopRunInMode, "CFMachPortCreateRunLoopSource": &cfMachPortSource, "CFMachPortInvalidate": &cfMachPortEnd,
		"CFDataGetBytePtr": &cfDataBytes, "CFDictionaryCreate": &cfDictionaryCreate,

		"CGGetActiveDisplayList": &cgDisplayList, "CGMainDisplayID": &cgMainDisplay, "CGDisplayBounds": &cgDisplayBounds,
		"CGDisplayCopyDisplayMode": &cgDisplayMode, "CGDisplayModeGetWidth": &cgModeWidth, "CGDisplayModeGetPixelWidth": &cgModePixelWidth,
		"CGWindowListCopyWindowInfo": &cgWindowList, "CGRectMakeWithDictionaryRepresentation": &cgRectOf,
		"CGWindowListCreateImageFromArray": &cgImageOfWindows, "CGColorSpaceCreateDeviceRGB": &cgColorSpace,
		"CGBitmapContextCreate": &cgBitmapCreate, "CGBitmapContextGetData": &cgBitmapData, "CGContextDrawImage": &cgDrawImage,
		"CGPreflightScreenCaptureAccess": &cgMayCapture, "CGRequestScreenCaptureAccess": &cgAskToCapture,

		"CGEventSourceCreate": &cgSourceCreate, "CGEventSourceKeyState": &cgKeyIsDown, "CGEventSourceButtonState": &cgButtonIsDown,
		"CGEventCreateKeyboardEvent": &cgKeyEvent, "CGEventCreateMouseEvent": &cgMouseEvent, "CGEventCreateScrollWheelEvent2": &cgWheelEvent,
		"CGEventKeyboardSetUnicodeString": &cgEventSetText, "CGEventSetLocation": &cgEventSetPlace,
		"CGEventSetFlags": &cgEventSetFlags, "CGEventGetFlags": &cgEventGetFlags, "CGEventGetLocation": &cgEventLocation,
		"CGEventSetIntegerValueField": &cgEventSetField, "CGEventGetIntegerValueField": &cgEventGetField,
		"CGEventPost": &cgEventPost, "CGEventTapCreate": &cgEventTapCreate, "CGEventTapEnable": &cgEventTapEnable,

		"AXIsProcessTrusted": &axIsTrusted, "AXUIElementCreateSystemWide": &axSystemWide, "AXUIElementCreateApplication": &axApplication,
		"AXUIElementSetMessagingTimeout": &axSetTimeout, "AXUIElementCopyAttributeValue": &axCopyAttribute,
		"AXUIElementSetAttributeValue": &axSetAttribute, "AXUIElementCopyElementAtPosition": &axElementAt,
		"AXUIElementGetPid": &axGetPID, "AXValueGetValue": &axValueGet, "AXIsProcessTrustedWithOptions": &axAskForTrust,

		"TISCopyCurrentKeyboardLayoutInputSource": &tisCurrentLayout, "TISGetInputSourceProperty": &tisProperty,
		"LMGetKbdType": &keyboardType, "UCKeyTranslate": &translateKey,

		"dispatch_async_f": &dispatchAsync, "pthread_main_np": &isMainThread,
		"objc_autoreleasePoolPush": &autoreleasePush, "objc_autoreleasePoolPop": &autoreleasePop,
	} {
		bind(function, name)
	}
}

// release takes the zero ref too, on which CFRelease would crash.
func release(object ref) {
	if object != 0 {
		cfRelease(object)
	}
}

var constants = struct {
	sync.Mutex
	refs map[string]ref
}{refs: map[string]ref{}}

// constant returns a CFString that is never released.
func constant(text string) ref {
	const utf8 = 0x08000100
	constants.Lock()
	defer constants.Unlock()
	if constants.refs[text] == 0 {
		constants.refs[text] = cfStringCreate(0, text, utf8)
	}
	return constants.refs[text]
}

// stringOf returns the start of a CFString, or "" for anything else.
func stringOf(object ref) string {
	const longest = 4000
	if object == 0 || cfGetTypeID(object) != cfStringGetTypeID() {
		return ""
	}
	units := make([]uint16, min(cfStringGetLength(object), longest))
	for i := range units {
		units[i] = cfStringGetChar(object, i)
	}
	return string(utf16.Decode(units))
}

func numberOf(object ref) (number float64) {
	const float64Kind = 6
	if object != 0 && cfGetTypeID(object) == cfNumberGetTypeID() {
		cfNumberGetValue(object, float64Kind, &number)
	}
	return number
}

// itemsOf returns an array's items, which last as long as it does.
func itemsOf(array ref) (items []ref) {
	if array != 0 && cfGetTypeID(array) == cfArrayGetTypeID() {
		for i := range cfArrayGetCount(array) {
			items = append(items, cfArrayGetValue(array, i))
		}
	}
	return items
}

var (
	forMain = make(chan func(), 64)
	runNext = sync.OnceValue(func() uintptr { return purego.NewCallback(func(uintptr) { (<-forMain)() }) })

	errNoMainLoop = errors.New("the window does not answer")
)

// onMain runs work on the main thread, which AppKit insists on.
func onMain(work func()) error {
	if isMainThread() != 0 {
		work()
		return nil
	}
	done := make(chan struct{})
	select {
	case forMain <- func() { work(); close(done) }:
		dispatchAsync(mainQueue, 0, runNext())
	default:
		return errNoMainLoop
	}
	select {
	case <-done:
		return nil
	case <-time.After(2 * time.Second):
		return errNoMainLoop
	}
}
