package screentest_test

import (
	"encoding/json"
	"image"
	"io"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"unicode/utf16"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"chaperone/computer/screen"
	"chaperone/internal/testkit/screentest"
)

// probeVariable makes the test program an application, which shows the probe that it describes.
const probeVariable = "CHAPERONE_PROBE"

func TestMain(m *testing.M) {
	const perMonitorV2 = ^uintptr(3) // as the program's manifest asks
	_, _, _ = user32.NewProc("SetProcessDpiAwarenessContext").Call(perMonitorV2)
	var p probe
	if json.Unmarshal([]byte(os.Getenv(probeVariable)), &p) != nil {
		os.Exit(m.Run())
	}
	p.run(os.Stdin, os.Stdout)
}

var user32 = windows.NewLazySystemDLL("user32.dll")

// A probe is a window that writes its handle, and then each event that it gets, as JSON.
type probe struct {
	screentest.Spec
	// Form gives it the controls of formControls.
	Form bool

	out *json.Encoder
	// surrogate is the first half of a character.
	surrogate rune
}

var formControls = []struct {
	class, text, name string
	style             uint32
}{
	{"STATIC", "Name", "", 0},
	{"EDIT", "", "Name", win.WS_TABSTOP | win.WS_BORDER},
	{"STATIC", "Password", "", 0},
	{"EDIT", "", "Password", win.WS_TABSTOP | win.WS_BORDER | win.ES_PASSWORD},
	{"BUTTON", "Back", "Back", win.WS_TABSTOP},
	{"BUTTON", "Pay", "Pay", win.WS_TABSTOP | win.BS_DEFPUSHBUTTON},
}

func formRow(i int) image.Rectangle { return image.Rect(20, 20, 220, 50).Add(image.Pt(0, 40*i)) }

func wide(text string) *uint16 { return &utf16.Encode([]rune(text + "\x00"))[0] }

func createWindow(class, title string, style uint32, area image.Rectangle, parent win.HWND) win.HWND {
	return win.CreateWindowEx(0, wide(class), wide(title), style|win.WS_VISIBLE,
		int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()), parent, 0, win.GetModuleHandle(nil), nil)
}

// run shows the window until in ends.
func (p *probe) run(in io.Reader, out io.Writer) {
	runtime.LockOSThread()
	class, title := "Probe", p.Title
	if p.Owner != screen.Application {
		class, title = "GLFW30", screen.Class
	}
	instance := win.GetModuleHandle(nil)
	brush := win.CreateBrushIndirect(&win.LOGBRUSH{LbColor: win.RGB(p.Colour.R, p.Colour.G, p.Colour.B)})
	win.RegisterClassEx(&win.WNDCLASSEX{
		CbSize: uint32(unsafe.Sizeof(win.WNDCLASSEX{})), LpfnWndProc: windows.NewCallback(p.handle),
		HInstance: instance, HbrBackground: brush, LpszClassName: wide(class),
	})
	defer win.UnregisterClass(wide(class))
	outer := win.RECT{Left: int32(p.Area.Min.X), Top: int32(p.Area.Min.Y), Right: int32(p.Area.Max.X), Bottom: int32(p.Area.Max.Y)}
	win.AdjustWindowRect(&outer, win.WS_OVERLAPPEDWINDOW, false)
	window := createWindow(class, title, win.WS_OVERLAPPEDWINDOW, image.Rect(int(outer.Left), int(outer.Top), int(outer.Right), int(outer.Bottom)), 0)
	for i, c := range formControls {
		if p.Form {
			createWindow(c.class, c.text, win.WS_CHILD|c.style, formRow(i), window)
		}
	}
	win.RedrawWindow(window, nil, 0, win.RDW_INVALIDATE|win.RDW_ERASE|win.RDW_UPDATENOW)
	// A timer's message comes only once all others have been read. Until then Wine
	// is still copying the X server's keys over those that were sent to it.
	win.SetTimer(window, 1, 100, 0)

	var closing sync.WaitGroup
	defer closing.Wait()
	closing.Go(func() {
		_, _ = io.Copy(io.Discard, in)
		win.PostMessage(window, win.WM_CLOSE, 0, 0)
	})
	message := new(win.MSG)
	var pinner runtime.Pinner // A callback can move the stack while Windows holds the address.
	pinner.Pin(message)
	defer pinner.Unpin()
	for win.GetMessage(message, 0, 0, 0) > 0 {
		if message.Message == win.WM_TIMER && message.HWnd == window && p.out == nil {
			win.KillTimer(window, 1)
			p.out = json.NewEncoder(out)
			_ = p.out.Encode(window)
		}
		win.TranslateMessage(message)
		win.DispatchMessage(message)
	}
}

var (
	modifierKeys = map[string]uintptr{"ctrl": win.VK_CONTROL, "alt": win.VK_MENU, "shift": win.VK_SHIFT, "super": win.VK_LWIN}
	otherKeys    = map[string]uintptr{"enter": win.VK_RETURN, "left": win.VK_LEFT, "f5": win.VK_F5, "f9": win.VK_F9}

	pointerEvents = map[uint32]screentest.Event{
		win.WM_MOUSEMOVE:   {Kind: screentest.Motion},
		win.WM_LBUTTONDOWN: {Kind: screentest.ButtonDown, Button: screen.Left}, win.WM_LBUTTONUP: {Kind: screentest.ButtonUp, Button: screen.Left},
		win.WM_MBUTTONDOWN: {Kind: screentest.ButtonDown, Button: screen.Middle}, win.WM_MBUTTONUP: {Kind: screentest.ButtonUp, Button: screen.Middle},
		win.WM_RBUTTONDOWN: {Kind: screentest.ButtonDown, Button: screen.Right}, win.WM_RBUTTONUP: {Kind: screentest.ButtonUp, Button: screen.Right},
	}
	// wheels gives the way for a positive turn, and for a negative one.
	wheels = map[uint32][2]screen.Button{win.WM_MOUSEWHEEL: {screen.WheelUp, screen.WheelDown}, 0x020e: {screen.WheelRight, screen.WheelLeft}}
)

func virtualKey(name string) uintptr {
	if code := modifierKeys[name] + otherKeys[name]; code != 0 {
		return code
	}
	return uintptr(strings.ToUpper(name)[0])
}

func nameOfKey(code uintptr) string {
	for _, name := range strings.Fields("ctrl alt shift super enter left f5 f9") {
		if virtualKey(name) == code {
			return name
		}
	}
	if code >= 'A' && code <= 'Z' {
		return strings.ToLower(string(rune(code)))
	}
	return ""
}

func (p *probe) handle(window win.HWND, message uint32, w, l uintptr) uintptr {
	at := win.POINT{X: win.GET_X_LPARAM(l), Y: win.GET_Y_LPARAM(l)}
	e := pointerEvents[message]
	switch ways, wheel := wheels[message]; {
	case message == win.WM_DESTROY:
		win.PostQuitMessage(0)
	case e.Kind != "":
		win.ClientToScreen(window, &at)
		e.At = image.Pt(int(at.X), int(at.Y))
	case wheel:
		l, _, _ = user32.NewProc("GetMessagePos").Call() // Wine's own l is wrong for a sideways turn
		e = screentest.Event{Kind: screentest.ButtonDown, Button: ways[w>>31&1], At: image.Pt(int(win.GET_X_LPARAM(l)), int(win.GET_Y_LPARAM(l)))}
	case message == win.WM_KEYDOWN:
		e = screentest.Event{Kind: screentest.KeyDown, Key: nameOfKey(w)}
	case message == win.WM_KEYUP:
		e = screentest.Event{Kind: screentest.KeyUp, Key: nameOfKey(w)}
	case message == win.WM_CHAR && w >= 0xd800 && w < 0xdc00:
		p.surrogate = rune(w)
	case message == win.WM_CHAR && utf16.IsSurrogate(rune(w)):
		e = screentest.Event{Kind: screentest.Text, Text: string(utf16.DecodeRune(p.surrogate, rune(w)))}
	case message == win.WM_CHAR:
		e = screentest.Event{Kind: screentest.Text, Text: strings.ReplaceAll(string(rune(w)), "\r", "\n")}
	}
	if e.Kind == "" || p.out == nil {
		return win.DefWindowProc(window, message, w, l)
	}
	for _, name := range []string{"ctrl", "alt", "shift", "super"} {
		if win.GetKeyState(int32(modifierKeys[name])) < 0 {
			e.Modifiers = strings.TrimPrefix(e.Modifiers+"+"+name, "+")
		}
	}
	_ = p.out.Encode(e)
	return 0
}
