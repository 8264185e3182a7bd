package winapp

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"
)

var errNoOpenGL = errors.New("the window needs OpenGL 2.1, which this computer's display driver lacks; " +
	"install the driver of your graphics card or, in a virtual machine, turn on 3D acceleration. " +
	"`chaperone run --confirm terminal` needs no window")

func checkOpenGL() error {
	var major, minor int
	if _, err := fmt.Sscanf(openGLVersion(), "%d.%d", &major, &minor); err != nil || major < 2 || major == 2 && minor < 1 {
		return errNoOpenGL
	}
	return nil
}

// openGLVersion asks in a hidden window. Without a driver, Windows itself answers 1.1.
func openGLVersion() string {
	runtime.LockOSThread() // The window and the context belong to their thread.
	defer runtime.UnlockOSThread()
	class, _ := windows.UTF16PtrFromString("STATIC")
	window := win.CreateWindowEx(0, class, nil, win.WS_POPUP|win.WS_CLIPSIBLINGS|win.WS_CLIPCHILDREN, 0, 0, 1, 1, 0, 0, 0, nil)
	if window == 0 {
		return ""
	}
	defer win.DestroyWindow(window)
	device := win.GetDC(window)
	defer win.ReleaseDC(window, device)

	win.WglGetCurrentContext() // opengl32.dll must be loaded before a format is chosen.
	format := win.PIXELFORMATDESCRIPTOR{
		NSize: uint16(unsafe.Sizeof(win.PIXELFORMATDESCRIPTOR{})), NVersion: 1, CColorBits: 24,
		DwFlags: win.PFD_DRAW_TO_WINDOW | win.PFD_SUPPORT_OPENGL | win.PFD_DOUBLEBUFFER,
	}
	if !win.SetPixelFormat(device, win.ChoosePixelFormat(device, &format), &format) {
		return ""
	}
	context := win.WglCreateContext(device)
	if context == 0 {
		return ""
	}
	defer win.WglDeleteContext(context)
	if !win.WglMakeCurrent(device, context) {
		return ""
	}
	defer win.WglMakeCurrent(0, 0)
	const version = 0x1f02
	text, _, _ := windows.NewLazySystemDLL("opengl32.dll").NewProc("glGetString").Call(version)
	return windows.BytePtrToString(*(**byte)(unsafe.Pointer(&text)))
}
