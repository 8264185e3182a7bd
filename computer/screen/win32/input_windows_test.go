package win32

import (
	"errors"
	"os"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lxn/win"

	"chaperone/computer/screen"
)

func needDesktop(t *testing.T) {
	if os.Getenv("CHAPERONE_TEST_SCREEN") == "" {
		t.Skip("this sends input to the desktop; set CHAPERONE_TEST_SCREEN")
	}
}

func TestListenerHearsAgainAfterItsHookIsRemoved(t *testing.T) {
	needDesktop(t)
	var hooked atomic.Bool
	l := &listener{hooks: []uintptr{keyboardHook}, onEvent: func(event) { hooked.Store(true) }, finish: func() {}}
	l.begin = l.removeHooks
	if err := l.start(); err != nil {
		t.Fatal(err)
	}
	defer l.stop()
	if !screen.Poll(t.Context(), stallTimeout, func() bool {
		var h inputSender
		return h.hold([]key{keyCtrl}) == nil && h.releaseAll() == nil && hooked.Load()
	}) {
		t.Error("it stays deaf")
	}
}

func TestKeyIsReleasedOnceInputArrivesAgain(t *testing.T) {
	needDesktop(t)
	var h inputSender
	if err := h.hold([]key{keyCtrl}); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = h.releaseAll() }()
	until := time.Now().Add(200 * time.Millisecond)
	releaseLater(h.keys, func() bool {
		if !isDown(keyCtrl) {
			t.Error("it was released while input is dropped")
		}
		return time.Now().Before(until)
	})
	if isDown(keyCtrl) {
		t.Error("it stays down")
	}
}

// deepen makes the stack grow, which moves it.
func deepen(levels int) byte {
	var filler [1024]byte
	if levels > 0 {
		filler[levels] = deepen(levels - 1)
	}
	return filler[levels/2]
}

func TestListenerGetsItsMessageThoughAHookMovedItsStack(t *testing.T) {
	needDesktop(t)
	var hooked, handled atomic.Bool
	l := &listener{hooks: []uintptr{keyboardHook}}
	l.onEvent = func(event) {
		if deepen(500); !hooked.Swap(true) {
			call(postThreadMessage, uintptr(l.thread), win.WM_APP, 0, 0)
		}
	}
	l.handle = func(message win.MSG) { handled.Store(handled.Load() || message.Message == win.WM_APP) }
	if err := l.start(); err != nil {
		t.Fatal(err)
	}
	defer l.stop()
	var h inputSender
	if err := errors.Join(h.hold([]key{keyCtrl}), h.releaseAll()); err != nil {
		t.Fatal(err)
	}
	if !screen.Poll(t.Context(), stallTimeout, handled.Load) {
		t.Errorf("the message was written elsewhere; the hook ran: %v", hooked.Load())
	}
}
