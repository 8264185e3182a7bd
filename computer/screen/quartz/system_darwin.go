package quartz

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"sync"
	"time"
	"unicode/utf16"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// api holds the system's functions. [load] binds each to the symbol of its name, or of its tag.
// An optional one stays nil where macOS lacks it.
var api struct {
	CFRelease                     func(ref)
	CFEqual                       func(a, b ref) bool
	CFRetain                      func(ref) ref
	CFHash                        func(ref) uint64
	CFGetTypeID                   func(ref) uint64
	CFStringGetTypeID             func() uint64
	CFNumberGetTypeID             func() uint64
	CFArrayGetTypeID              func() uint64
	CFStringCreateWithCString     func(allocator ref, text string, encoding uint32) ref
	CFStringGetLength             func(ref) int
	CFStringGetCharacters         func(text ref, start, length int, into *uint16)
	CFBooleanGetTypeID            func() uint64
	CFNumberGetValue              func(number ref, kind int, into *float64) bool
	CFArrayCreate                 func(allocator ref, values *uintptr, count int, callbacks uintptr) ref
	CFArrayGetCount               func(ref) int
	CFArrayGetValueAtIndex        func(ref, int) ref
	CFDataGetBytePtr              func(ref) uintptr
	CFDictionaryCreate            func(allocator ref, keys, values *ref, count int, keyCallbacks, valueCallbacks uintptr) ref
	CFDictionaryGetValue          func(dictionary, key ref) ref
	CFRunLoopGetCurrent           func() ref
	CFRunLoopAddSource            func(loop, source, mode ref)
	CFRunLoopRunInMode            func(mode ref, seconds float64, once bool) int32
	CFMachPortCreateRunLoopSource func(allocator, port ref, order int) ref
	CFMachPortInvalidate          func(ref)

	CGGetActiveDisplayList                 func(capacity uint32, into, count *uint32) int32
	CGMainDisplayID                        func() uint32
	CGDisplayBounds                        func(uint32) rect
	CGDisplayCopyDisplayMode               func(uint32) ref
	CGDisplayModeGetWidth                  func(ref) uint64
	CGDisplayModeGetPixelWidth             func(ref) uint64
	CGWindowListCopyWindowInfo             func(options, relativeTo uint32) ref
	CGRectMakeWithDictionaryRepresentation func(dictionary ref, into *rect) bool
	CGWindowListCreateImageFromArray       func(area rect, windows ref, options uint32) ref `optional:"yes"`
	CGColorSpaceCreateDeviceRGB            func() ref
	CGBitmapContextCreate                  func(data uintptr, width, height, bits, stride int, space ref, info uint32) ref
	CGBitmapContextGetData                 func(ref) unsafe.Pointer
	CGBitmapContextCreateImage             func(ref) ref
	CGContextDrawImage                     func(context ref, into rect, picture ref)
	CGPreflightScreenCaptureAccess         func() bool
	CGRequestScreenCaptureAccess           func() bool
	CGEventSourceCreate                    func(state int32) ref
	CGEventSourceFlagsState                func(state int32) uint64
	CGEventSourceKeyState                  func(state int32, code uint16) bool
	CGEventSourceButtonState               func(state int32, button uint32) bool
	CGEventCreateKeyboardEvent             func(source ref, code uint16, down bool) ref
	CGEventCreateMouseEvent                func(source ref, kind uint32, at point, button uint32) ref
	CGEventCreateScrollWheelEvent2         func(source ref, unit, wheels uint32, up, left, third int32) ref
	CGEventKeyboardSetUnicodeString        func(event ref, length uint64, text *uint16)
	CGEventSetLocation                     func(ref, point)
	CGEventSetFlags                        func(ref, uint64)
	CGEventGetFlags                        func(ref) uint64
	CGEventSetIntegerValueField            func(event ref, field uint32, value int64)
	CGEventGetIntegerValueField            func(event ref, field uint32) int64
	CGEventGetLocation                     func(ref) point
	CGEventPost                            func(tap uint32, event ref)
	CGEventTapCreate                       func(tap, place, options uint32, mask uint64, callback, info uintptr) ref
	CGEventTapEnable                       func(tap ref, on bool)

	AXIsProcessTrusted                     func() bool
	AXIsProcessTrustedWithOptions          func(options ref) bool
	AXUIElementCreateSystemWide            func() ref
	AXUIElementCreateApplication           func(pid int32) ref
	AXUIElementSetMessagingTimeout         func(element ref, seconds float32) int32
	AXUIElementCopyAttributeValue          func(element, name ref, into *ref) int32
	AXUIElementCopyMultipleAttributeValues func(element, names ref, options uint32, into *ref) int32
	AXUIElementGetAttributeValueCount      func(element, name ref, into *int) int32
	AXUIElementCopyAttributeValues         func(element, name ref, from, limit int, into *ref) int32
	AXUIElementPerformAction               func(element, action ref) int32
	AXUIElementGetTypeID                   func() uint64
	AXUIElementGetWindow                   func(element ref, into *uint32) int32 `symbol:"_AXUIElementGetWindow" optional:"yes"`
	AXValueGetTypeID                       func() uint64
	AXUIElementSetAttributeValue           func(element, name, value ref) int32
	AXUIElementCopyElementAtPosition       func(application ref, x, y float32, into *ref) int32
	AXUIElementGetPid                      func(element ref, into *int32) int32
	AXValueGetValue                        func(value ref, kind uint32, into unsafe.Pointer) bool

	ProcPIDPath         func(pid int32, into *byte, capacity uint32) int32 `symbol:"proc_pidpath"`
	ResponsibleFor      func(pid int32) int32                              `symbol:"responsibility_get_pid_responsible_for_pid" optional:"yes"`
	DispatchAsyncF      func(queue, context, function uintptr)             `symbol:"dispatch_async_f"`
	PthreadMainNP       func() int32                                       `symbol:"pthread_main_np"`
	AutoreleasePoolPush func() uintptr                                     `symbol:"objc_autoreleasePoolPush"`
	AutoreleasePoolPop  func(uintptr)                                      `symbol:"objc_autoreleasePoolPop"`

	TISCopyCurrentKeyboardLayoutInputSource func() ref
	TISCopyCurrentKeyboardInputSource       func() ref
	TISGetInputSourceProperty               func(source, name ref) ref
	LMGetKbdType                            func() uint8
	UCKeyTranslate                          func(layout uintptr, code, action uint16, modifiers, keyboard, options uint32, dead *uint32, capacity uint64, length *uint64, text *uint16) int32

	IsSecureEventInputEnabled func() bool
	GetEventDispatcherTarget  func() uintptr
	InstallEventHandler       func(target, handler uintptr, count uint64, kinds *[2]uint32, data, into uintptr) int32
	GetEventParameter         func(event uintptr, name, kind uint32, actualKind uintptr, capacity uint64, actualSize uintptr, into unsafe.Pointer) int32
	RegisterEventHotKey       func(code, modifiers uint32, id uint64, target uintptr, options uint32, into *uintptr) int32
	UnregisterEventHotKey     func(uintptr) int32
}

var (
	mainQueue, cfTrue, cfFalse, layoutProperty   ref
	keyCallbacks, valueCallbacks, arrayCallbacks uintptr
	// application is NSApp, which stays zero in a process with no windows.
	application *ref
)

// load finds every function, or says which this macOS lacks.
var load = sync.OnceValue(func() (failure error) {
	for _, name := range []string{"CoreFoundation", "CoreGraphics", "ApplicationServices", "AppKit", "QuartzCore", "Carbon"} {
		if err := loadFramework(name); err != nil {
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
	for field, function := range reflect.ValueOf(&api).Elem().Fields() {
		name := cmp.Or(field.Tag.Get("symbol"), field.Name)
		if _, err := purego.Dlsym(purego.RTLD_DEFAULT, name); err != nil && field.Tag.Get("optional") != "" {
			continue
		}
		if address := find(name); address != 0 {
			purego.RegisterFunc(function.Addr().Interface(), address)
		}
	}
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
	cfFalse, arrayCallbacks = *variable("kCFBooleanFalse"), find("kCFTypeArrayCallBacks")
	return failure
})

func loadFramework(name string) error {
	_, err := purego.Dlopen("/System/Library/Frameworks/"+name+".framework/"+name, purego.RTLD_NOW|purego.RTLD_GLOBAL)
	return err
}

// macOSVersion returns its first number, or 0.
var macOSVersion = sync.OnceValue(func() (major int) {
	version, _ := unix.Sysctl("kern.osproductversion") // With none it counts as old.
	_, _ = fmt.Sscanf(version, "%d", &major)
	return major
})

// release takes the zero ref too, on which CFRelease would crash.
func release(object ref) {
	if object != 0 {
		api.CFRelease(object)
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
		constants.refs[text] = api.CFStringCreateWithCString(0, text, utf8)
	}
	return constants.refs[text]
}

// longestString is how many UTF-16 units are read of one string.
const longestString = 100_000

// stringOf returns the start of a CFString, or "" for anything else.
func stringOf(object ref) string {
	if object == 0 || api.CFGetTypeID(object) != api.CFStringGetTypeID() {
		return ""
	}
	units := make([]uint16, min(api.CFStringGetLength(object), longestString))
	if len(units) > 0 { // Both processors pass a range as its two words.
		api.CFStringGetCharacters(object, 0, len(units), &units[0])
	}
	return string(utf16.Decode(units))
}

func numberOf(object ref) (number float64) {
	const float64Kind = 6
	if object != 0 && api.CFGetTypeID(object) == api.CFNumberGetTypeID() {
		api.CFNumberGetValue(object, float64Kind, &number)
	}
	return number
}

// itemsOf returns an array's items, which last as long as it does.
func itemsOf(array ref) (items []ref) {
	if array != 0 && api.CFGetTypeID(array) == api.CFArrayGetTypeID() {
		for i := range api.CFArrayGetCount(array) {
			items = append(items, api.CFArrayGetValueAtIndex(array, i))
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
	if api.PthreadMainNP() != 0 {
		work()
		return nil
	}
	done := make(chan struct{})
	select {
	case forMain <- func() { work(); close(done) }:
		api.DispatchAsyncF(mainQueue, 0, runNext())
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
