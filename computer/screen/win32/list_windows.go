package win32

import (
	"errors"
	"image"
	"slices"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"
)

// maxWindows bounds a walk that windows which change places could make endless.
const maxWindows = 10_000

// ghostClass is that of the picture which Windows shows in place of a hung window.
const ghostClass = "Ghost"

// snapshot lists the desktop's windows. It sends no message, so a hung application cannot hold it up.
func (c ownerRules) snapshot() (desktopState, error) {
	if err := checkDesktop(); err != nil {
		return desktopState{}, err
	}
	front := win.GetForegroundWindow()
	all, err := topLevel()
	if err != nil {
		return desktopState{}, err
	}
	if front != 0 && front != win.GetDesktopWindow() && !slices.Contains(all, uintptr(front)) {
		all = slices.Insert(all, 0, uintptr(front))
	}
	var list []windowInfo
	programs := map[int]program{}
	for _, handle := range all {
		window := win.HWND(handle)
		if class := classOf(window); class == markClass {
			continue // Those of another Chaperone too.
		} else if win.IsWindowVisible(window) || window == front || class == fyneClass {
			l := describe(window, class)
			if _, known := programs[l.pid]; !known && l.pid != 0 {
				programs[l.pid] = programOf(l.pid)
			}
			if l.program = programs[l.pid]; l.pid != 0 { // A window with no process has just closed.
				list = append(list, l)
			}
		}
	}
	markOverlays(list, wholeDesktop(), hitAt)
	s := c.desktopState(list, uint64(front))
	s.wheelToFront = wheelGoesToFront()
	return s, nil
}

func wheelGoesToFront() bool {
	const getWheelRouting, underPointer = 0x201c, 2
	var routing uint32
	return win.SystemParametersInfo(getWheelRouting, 0, unsafe.Pointer(&routing), 0) && routing != underPointer
}

// topLevel lists the windows from the top down. EnumWindows leaves out the
// Start menu and its like, which lie above all the others.
func topLevel() ([]uintptr, error) {
	ordinary, ok := enumerate(func() bool { return windows.EnumWindows(collectWindow, nil) == nil })
	if !ok {
		return nil, errors.New("the windows could not be listed")
	}
	var above []uintptr
	for n, window := 0, call(findWindowAfter, 0, 0, 0, 0); window != 0 && n < maxWindows; n++ {
		if onScreen(win.HWND(window)) && !slices.Contains(ordinary, window) && !slices.Contains(above, window) {
			above = append(above, window)
		}
		window = call(findWindowAfter, 0, window, 0, 0)
	}
	return append(above, ordinary...), nil
}

// onScreen is false for a cloaked window, such as one on another virtual desktop.
func onScreen(window win.HWND) bool {
	if !win.IsWindowVisible(window) || win.IsIconic(window) {
		return false
	}
	var cloaked uint32
	err := windows.DwmGetWindowAttribute(windows.HWND(window), windows.DWMWA_CLOAKED, unsafe.Pointer(&cloaked), 4)
	return err != nil || cloaked == 0
}

func classOf(window win.HWND) string {
	var name [256]uint16
	n, _ := windows.GetClassName(windows.HWND(window), &name[0], int32(len(name))) // A closed window has none.
	return windows.UTF16ToString(name[:n])
}

func pidOf(window win.HWND) int {
	var pid uint32
	win.GetWindowThreadProcessId(window, &pid)
	return int(pid)
}

// hostedWindow returns the window for which the system shows this one, or else the same.
func hostedWindow(window win.HWND, class string) win.HWND {
	var found uintptr
	switch {
	case class == "ApplicationFrameWindow":
		found = call(findWindowAfter, uintptr(window), 0, uintptr(unsafe.Pointer(wide(coreClass))), 0)
	case class == ghostClass && hungWindowOfGhost.Find() == nil:
		found = call(hungWindowOfGhost, uintptr(window))
	}
	if found == 0 {
		return window
	}
	return win.HWND(found)
}

func describe(window win.HWND, class string) windowInfo {
	var title [512]uint16
	call(getTitle, uintptr(window), uintptr(unsafe.Pointer(&title)), uintptr(len(title)))
	style, extra := uint32(win.GetWindowLong(window, win.GWL_STYLE)), uint32(win.GetWindowLong(window, win.GWL_EXSTYLE))
	l := windowInfo{
		id: uint64(window), ownedBy: uint64(win.GetAncestor(window, win.GA_ROOTOWNER)), pid: pidOf(hostedWindow(window, class)),
		class: class, title: windows.UTF16ToString(title[:]),
		captioned: style&win.WS_CAPTION == win.WS_CAPTION, popup: style&win.WS_POPUP != 0,
		tool: extra&win.WS_EX_TOOLWINDOW != 0, topmost: extra&win.WS_EX_TOPMOST != 0,
		layered: extra&win.WS_EX_LAYERED != 0, clickThrough: extra&clickThrough == clickThrough,
	}
	var alpha uint8
	var flags uint32
	if l.layered && succeeds(getLayering, uintptr(window), 0, uintptr(unsafe.Pointer(&alpha)), uintptr(unsafe.Pointer(&flags))) {
		l.clear = flags&byAlpha != 0 && alpha == 0
	}
	if onScreen(window) {
		var affinity uint32
		l.uncaptured = succeeds(getDisplayAffinity, uintptr(window), uintptr(unsafe.Pointer(&affinity))) && affinity != 0
		var inside win.RECT
		var corner win.POINT
		win.GetClientRect(window, &inside)
		win.ClientToScreen(window, &corner)
		l.area, l.content = frameOf(window), rectangle(inside).Add(image.Pt(int(corner.X), int(corner.Y)))
		if extra&win.WS_EX_LAYOUTRTL != 0 { // Its corner is on the right.
			l.content = l.content.Sub(image.Pt(l.content.Dx(), 0))
		}
	}
	return l
}

// frameOf returns what a window shows, without the invisible borders by which it is resized.
func frameOf(window win.HWND) image.Rectangle {
	var r win.RECT
	if windows.DwmGetWindowAttribute(windows.HWND(window), windows.DWMWA_EXTENDED_FRAME_BOUNDS, unsafe.Pointer(&r), uint32(unsafe.Sizeof(r))) != nil {
		win.GetWindowRect(window, &r)
	}
	return rectangle(r)
}

// hitAt returns the top-level window to which Windows itself would give a click, or 0.
func hitAt(p image.Point) uint64 {
	child := call(windowFromPoint, uintptr(uint32(p.X))|uintptr(uint64(uint32(p.Y))<<32))
	if window := win.GetAncestor(win.HWND(child), win.GA_ROOT); window != win.GetDesktopWindow() {
		return uint64(window)
	}
	return 0
}
