package win32

import (
	"errors"
	"image"
	"strings"
	"sync"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"
)

// The functions that neither lxn/win nor x/sys has, and those that write through a pointer after
// they have called back. A callback can move the stack, and only call keeps its arguments off that.
var (
	user32   = windows.NewLazySystemDLL("user32.dll")
	kernel32 = windows.NewLazySystemDLL("kernel32.dll")

	beginPaint          = user32.NewProc("BeginPaint")
	callNextHook        = user32.NewProc("CallNextHookEx")
	closeDesktop        = user32.NewProc("CloseDesktop")
	countClipFormats    = user32.NewProc("CountClipboardFormats")
	dispatchMessage     = user32.NewProc("DispatchMessageW")
	enumMonitors        = user32.NewProc("EnumDisplayMonitors")
	findWindowAfter     = user32.NewProc("FindWindowExW")
	getAsyncKeyState    = user32.NewProc("GetAsyncKeyState")
	getAwareness        = user32.NewProc("GetAwarenessFromDpiAwarenessContext")
	getClipOwner        = user32.NewProc("GetClipboardOwner")
	getClipSequence     = user32.NewProc("GetClipboardSequenceNumber")
	getDisplayAffinity  = user32.NewProc("GetWindowDisplayAffinity")
	getLayering         = user32.NewProc("GetLayeredWindowAttributes")
	getMessage          = user32.NewProc("GetMessageW")
	getObjectInfo       = user32.NewProc("GetUserObjectInformationW")
	getThreadAwareness  = user32.NewProc("GetThreadDpiAwarenessContext")
	getTitle            = user32.NewProc("InternalGetWindowText")
	hungWindowOfGhost   = user32.NewProc("HungWindowFromGhostWindow")
	lastActivePopup     = user32.NewProc("GetLastActivePopup")
	mapVirtualKey       = user32.NewProc("MapVirtualKeyExW")
	monitorFromRect     = user32.NewProc("MonitorFromRect")
	openInputDesktop    = user32.NewProc("OpenInputDesktop")
	postThreadMessage   = user32.NewProc("PostThreadMessageW")
	registerClipFormat  = user32.NewProc("RegisterClipboardFormatW")
	registerHotKey      = user32.NewProc("RegisterHotKey")
	scanKey             = user32.NewProc("VkKeyScanExW")
	sendMessageTimeout  = user32.NewProc("SendMessageTimeoutW")
	setDisplayAffinity  = user32.NewProc("SetWindowDisplayAffinity")
	setHook             = user32.NewProc("SetWindowsHookExW")
	setLayering         = user32.NewProc("SetLayeredWindowAttributes")
	setProcessAwareness = user32.NewProc("SetProcessDpiAwarenessContext")
	unhook              = user32.NewProc("UnhookWindowsHookEx")
	unregisterHotKey    = user32.NewProc("UnregisterHotKey")
	windowFromPoint     = user32.NewProc("WindowFromPoint")

	globalSize      = kernel32.NewProc("GlobalSize")
	drawBitmap      = windows.NewLazySystemDLL("gdi32.dll").NewProc("SetDIBitsToDevice")
	awaitCompositor = windows.NewLazySystemDLL("dwmapi.dll").NewProc("DwmFlush")
	getMonitorDPI   = windows.NewLazySystemDLL("shcore.dll").NewProc("GetDpiForMonitor")
)

// call is for functions whose result says all that is needed.
//
//go:uintptrescapes
func call(proc *windows.LazyProc, args ...uintptr) uintptr {
	result, _, _ := proc.Call(args...)
	return result
}

// succeeds is call for a function that returns a BOOL, which fills half a register.
//
//go:uintptrescapes
func succeeds(proc *windows.LazyProc, args ...uintptr) bool {
	return uint32(call(proc, args...)) != 0
}

func wide(constant string) *uint16 {
	text, _ := windows.UTF16PtrFromString(constant) // It has no NUL.
	return text
}

func rectangle(r win.RECT) image.Rectangle {
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom))
}

// usePhysicalPixels ends the scaling by which Windows would hide each monitor's true size.
var usePhysicalPixels = sync.OnceValue(func() error {
	const perMonitorV2, perMonitor = ^uintptr(3), 2
	if setProcessAwareness.Find() != nil || unsafe.Sizeof(uintptr(0)) != 8 {
		return errors.New("to use your screen, Chaperone needs 64-bit Windows 10 (version 1703) or later")
	}
	call(setProcessAwareness, perMonitorV2) // It fails if the manifest or Fyne has done it.
	if int32(call(getAwareness, call(getThreadAwareness))) != perMonitor {
		return errors.New("clicks would miss, as Windows scales Chaperone; " +
			"in the properties of chaperone.exe, under Compatibility, turn off the override of high DPI scaling")
	}
	return nil
})

var errSecureDesktop = errors.New("the screen is locked or shows a security prompt, which Chaperone can neither see nor answer; " +
	"ask the user to deal with it")

// checkDesktop fails while the user's input is kept from their applications.
func checkDesktop() error {
	const readObjects, nameOfObject = 1, 2
	desktop := call(openInputDesktop, 0, 0, readObjects)
	if desktop == 0 {
		return errSecureDesktop
	}
	defer call(closeDesktop, desktop)
	var name [64]uint16
	call(getObjectInfo, desktop, nameOfObject, uintptr(unsafe.Pointer(&name)), unsafe.Sizeof(name), 0)
	if windows.UTF16ToString(name[:]) != "Default" {
		return errSecureDesktop
	}
	// The picture that covers a locked screen is on the applications' desktop.
	if front := win.GetForegroundWindow(); onScreen(front) && strings.EqualFold(programOf(pidOf(front)).file, "LockApp") {
		return errSecureDesktop
	}
	return nil
}

// handles collects what an enumeration finds. There is one of each callback,
// since Go never frees them.
var handles struct {
	sync.Mutex
	found []uintptr
}

var (
	collectWindow  = windows.NewCallback(func(window, _ uintptr) uintptr { return collect(window) })
	collectMonitor = windows.NewCallback(func(monitor, _, _, _ uintptr) uintptr { return collect(monitor) })
)

func collect(handle uintptr) uintptr {
	handles.found = append(handles.found, handle)
	return 1
}

func enumerate(all func() bool) ([]uintptr, bool) {
	handles.Lock()
	defer handles.Unlock()
	handles.found = nil
	ok := all()
	return handles.found, ok
}
