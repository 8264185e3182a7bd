package win32

import (
	"image"
	"sync"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"
)

const (
	markClass = "ChaperoneMark"
	// clearColour is what a mark has where it draws nothing. It reads the same as RGB and as BGR.
	// Windows cannot keep a window with an alpha for each pixel out of captures.
	clearColour = 0xfe01fe
	byColour    = 1
)

// markWindows shows pictures, each in a window of its own, from a thread that does nothing else.
type markWindows struct {
	// exclude keeps a window out of captures, and reports whether it could.
	exclude func(win.HWND) bool

	mu     sync.Mutex
	wanted []*image.RGBA
	thread *listener
	closed bool

	// shown belongs to the thread.
	shown map[*image.RGBA]win.HWND
}

// SetMarks implements [screen.Marker]. It draws nothing where a capture could not leave it out.
func (d *Driver) SetMarks(pictures []*image.RGBA) {
	m := &d.marks
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.closed {
		return
	} else if m.thread == nil {
		thread := &listener{handle: m.handle, begin: registerMarkClass, finish: func() { m.show(nil) }}
		if thread.start() != nil {
			return
		}
		m.thread = thread
	}
	m.wanted = pictures
	call(postThreadMessage, uintptr(m.thread.thread), win.WM_APP, 0, 0)
}

func (m *markWindows) close() {
	m.mu.Lock()
	thread := m.thread
	m.closed = true
	m.mu.Unlock()
	if thread != nil {
		thread.stop()
	}
}

func (m *markWindows) handle(message win.MSG) {
	if message.Message != win.WM_APP {
		call(dispatchMessage, uintptr(unsafe.Pointer(&message)))
		return
	}
	m.mu.Lock()
	wanted := m.wanted
	m.mu.Unlock()
	m.show(wanted)
}

// show keeps the window of a picture that stays, so that the border does not blink.
func (m *markWindows) show(pictures []*image.RGBA) {
	old := m.shown
	m.shown = map[*image.RGBA]win.HWND{}
	for _, picture := range pictures {
		if picture == nil || picture.Rect.Empty() || m.shown[picture] != 0 {
			continue
		}
		window := old[picture]
		if delete(old, picture); window == 0 {
			window = m.open(picture)
		}
		if window != 0 {
			m.shown[picture] = window
			win.SetWindowPos(window, win.HWND_TOPMOST, 0, 0, 0, 0, win.SWP_NOMOVE|win.SWP_NOSIZE|win.SWP_NOACTIVATE|win.SWP_SHOWWINDOW)
		}
	}
	for _, window := range old {
		win.DestroyWindow(window)
	}
}

// open returns a window that is not yet shown, or 0.
func (m *markWindows) open(picture *image.RGBA) win.HWND {
	const styles = clickThrough | win.WS_EX_TOPMOST | win.WS_EX_NOACTIVATE | win.WS_EX_TOOLWINDOW
	r := picture.Rect
	window := win.CreateWindowEx(styles, wide(markClass), nil, win.WS_POPUP|win.WS_DISABLED,
		int32(r.Min.X), int32(r.Min.Y), int32(r.Dx()), int32(r.Dy()), 0, 0, win.GetModuleHandle(nil), nil)
	if window == 0 || !succeeds(setLayering, uintptr(window), clearColour, 0, byColour) || !m.exclude(window) {
		win.DestroyWindow(window)
		return 0
	}
	markPictures.Store(window, picture)
	return window
}

// markPictures has the *image.RGBA of each mark's HWND, as a window's procedure is told nothing else.
var markPictures sync.Map

var registerMarkClass = sync.OnceFunc(func() {
	win.RegisterClassEx(&win.WNDCLASSEX{
		CbSize: uint32(unsafe.Sizeof(win.WNDCLASSEX{})), HInstance: win.GetModuleHandle(nil), LpszClassName: wide(markClass),
		LpfnWndProc: windows.NewCallback(func(window win.HWND, message uint32, w, l uintptr) uintptr {
			if picture, known := markPictures.Load(window); known && message == win.WM_PAINT {
				paintMark(window, picture.(*image.RGBA))
				return 0
			} else if message == win.WM_DESTROY {
				markPictures.Delete(window)
			}
			return win.DefWindowProc(window, message, w, l)
		}),
	})
})

func paintMark(window win.HWND, picture *image.RGBA) {
	var paint win.PAINTSTRUCT
	canvas := call(beginPaint, uintptr(window), uintptr(unsafe.Pointer(&paint)))
	defer win.EndPaint(window, &paint)
	size, pixels := picture.Rect.Size(), keyedPixels(picture)
	header := win.BITMAPINFOHEADER{BiSize: uint32(unsafe.Sizeof(win.BITMAPINFOHEADER{})), BiWidth: int32(size.X), BiHeight: -int32(size.Y), BiPlanes: 1, BiBitCount: 32}
	call(drawBitmap, canvas, 0, 0, uintptr(size.X), uintptr(size.Y), 0, 0, 0, uintptr(size.Y),
		uintptr(unsafe.Pointer(&pixels[0])), uintptr(unsafe.Pointer(&header)), win.DIB_RGB_COLORS)
}

func keyedPixels(picture *image.RGBA) []uint32 {
	r := picture.Rect
	pixels := make([]uint32, 0, r.Dx()*r.Dy())
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			pixel := uint32(clearColour)
			if c := picture.RGBAAt(x, y); c.A > 0x7f {
				full := func(part uint8) uint32 { return uint32(part) * 0xff / uint32(c.A) }
				pixel = full(c.R)<<16 | full(c.G)<<8 | full(c.B)
			}
			pixels = append(pixels, pixel)
		}
	}
	return pixels
}
