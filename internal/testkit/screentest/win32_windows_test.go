package screentest_test

import (
	"encoding/json"
	"fmt"
	"image"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"
	"unsafe"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/screentest"
)

func TestWindowsDriverConforms(t *testing.T) {
	monitor, scale := desktop(t)
	fixture := screentest.Fixture{
		Open: openDriver, Monitors: []image.Rectangle{monitor}, Scale: scale,
		Show: func(t *testing.T, spec screentest.Spec) screentest.Target { return show(t, probe{Spec: spec}).Target },
		Form: func(t *testing.T, title string) map[string]image.Point {
			form := show(t, probe{Spec: screentest.Spec{Title: title, Area: image.Rect(60, 80, 460, 420)}, Form: true})
			places := map[string]image.Point{}
			for i, c := range formControls {
				places[c.name] = form.Area.Min.Add(formRow(i).Min).Add(image.Pt(100, 15))
			}
			return places
		},
		Copy: copyText, Hold: hold, Held: held,
		Skip: map[string]string{"ForwardInput": "only the separate desktop gets forwarded input"},
	}
	if windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil {
		const noElements = "Wine's UI Automation gives neither a window's elements nor their values"
		maps.Copy(fixture.Skip, map[string]string{
			"ElementNames":     noElements,
			"Outline":          noElements,
			"OwnWindowLeftOut": "Wine lacks SetWindowDisplayAffinity, so our window is black",
			"Marks":            "Wine lacks SetWindowDisplayAffinity, so no mark is drawn",
		})
	}
	screentest.Run(t, fixture)
}

// desktop returns what CHAPERONE_TEST_SCREEN, such as 1280x800@120, says of the
// one monitor. Without it the tests leave the desktop alone, as it may be someone's.
func desktop(t *testing.T) (monitor image.Rectangle, scale float64) {
	var dpi float64
	if _, err := fmt.Sscanf(os.Getenv("CHAPERONE_TEST_SCREEN"), "%dx%d@%g", &monitor.Max.X, &monitor.Max.Y, &dpi); err != nil {
		t.Skip("this takes over the desktop; set CHAPERONE_TEST_SCREEN to its WIDTHxHEIGHT@DPI")
	}
	return monitor, dpi / 96
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func await(t *testing.T, what string, cond func() bool) {
	t.Helper()
	if !screen.Poll(t.Context(), 15*time.Second, cond) {
		t.Fatalf("waited in vain for %s", what)
	}
}

func openDriver(t *testing.T) screen.Driver {
	driver, err := native.Open(screen.Options{})
	must(t, err)
	return driver
}

type shown struct {
	screentest.Target
	window win.HWND
}

// start runs a probe, in this process if it is Own, until the case ends.
func start(t *testing.T, p probe) io.Reader {
	theirInput, input, err := os.Pipe()
	must(t, err)
	output, theirOutput, err := os.Pipe()
	must(t, err)
	run := func() { p.run(theirInput, theirOutput) }
	if p.Owner != screen.Own {
		description, err := json.Marshal(p)
		must(t, err)
		program, err := os.Executable()
		must(t, err)
		cmd := exec.Command(program)
		cmd.Env, cmd.Stdin, cmd.Stdout = append(os.Environ(), probeVariable+"="+string(description)), theirInput, theirOutput
		must(t, cmd.Start())
		run = func() { _ = cmd.Wait() }
	}
	var running sync.WaitGroup
	running.Go(func() {
		run()
		theirInput.Close()
		theirOutput.Close()
	})
	t.Cleanup(func() {
		input.Close()
		running.Wait()
	})
	return output
}

func show(t *testing.T, p probe) (s shown) {
	lines := json.NewDecoder(start(t, p))
	must(t, lines.Decode(&s.window))
	var mu sync.Mutex
	var events []screentest.Event
	go func() {
		for e := (screentest.Event{}); lines.Decode(&e) == nil; {
			mu.Lock()
			events = append(events, e)
			mu.Unlock()
		}
	}()
	s.Events = func() []screentest.Event {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(events)
	}
	await(t, "the window to have the focus", func() bool {
		if win.GetForegroundWindow() == s.window {
			return true
		}
		// Only the sender of the last input may move the focus.
		win.SendInput(1, unsafe.Pointer(&win.MOUSE_INPUT{}), int32(unsafe.Sizeof(win.MOUSE_INPUT{})))
		win.SetForegroundWindow(s.window)
		return false
	})
	var inside win.RECT
	var corner win.POINT
	win.GetClientRect(s.window, &inside)
	win.ClientToScreen(s.window, &corner)
	s.Area = image.Rect(0, 0, int(inside.Right), int(inside.Bottom)).Add(image.Pt(int(corner.X), int(corner.Y)))
	s.App = strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	return s
}

// hold sends keys without the driver's mark, and so as the user.
func hold(t *testing.T, text string) (release func()) {
	chord, err := tool.ParseChord(text)
	must(t, err)
	send := func(name string, flags uint32) {
		event := win.KEYBD_INPUT{Type: win.INPUT_KEYBOARD, Ki: win.KEYBDINPUT{WVk: uint16(virtualKey(name)), DwFlags: flags}}
		if win.SendInput(1, unsafe.Pointer(&event), int32(unsafe.Sizeof(event))) != 1 {
			t.Errorf("%s was not sent", name)
		}
	}
	for _, name := range chord {
		send(name, 0)
	}
	return func() {
		for _, name := range slices.Backward(chord) {
			send(name, win.KEYEVENTF_KEYUP)
		}
	}
}

func held(*testing.T) (down []string) {
	const lastOrdinary = 0xe2
	state := user32.NewProc("GetAsyncKeyState")
	for code := range uintptr(lastOrdinary) {
		if bits, _, _ := state.Call(code + 1); int16(bits) < 0 {
			down = append(down, fmt.Sprintf("key %#x", code+1))
		}
	}
	return down
}

func copyText(t *testing.T, text string) {
	units := utf16.Encode([]rune(text + "\x00"))
	memory := win.GlobalAlloc(win.GMEM_MOVEABLE, uintptr(2*len(units)))
	copy(unsafe.Slice((*uint16)(win.GlobalLock(memory)), len(units)), units)
	win.GlobalUnlock(memory)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	await(t, "the clipboard", func() bool { return win.OpenClipboard(0) })
	defer win.CloseClipboard()
	if !win.EmptyClipboard() || win.SetClipboardData(win.CF_UNICODETEXT, win.HANDLE(memory)) == 0 {
		t.Fatal("nothing was copied")
	}
}
