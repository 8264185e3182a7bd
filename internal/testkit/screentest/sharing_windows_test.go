package screentest_test

import (
	"context"
	"image"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/screentest"
)

func showApp(t *testing.T) shown {
	return show(t, probe{Spec: screentest.Spec{Title: "Target", Area: image.Rect(60, 80, 460, 420)}})
}

func TestPanelDocksAndHasTheFocusOnlyWhenItAsks(t *testing.T) {
	monitor, _ := desktop(t)
	app := showApp(t)
	own := show(t, probe{Spec: screentest.Spec{Owner: screen.Own, Area: image.Rect(520, 80, 740, 300)}})
	expectFocus := func(what string, window win.HWND) {
		t.Helper()
		await(t, what, func() bool { return win.GetForegroundWindow() == window })
	}
	panel, err := native.NewPanel(uintptr(own.window))
	must(t, err)
	defer panel.Close()
	expectFocus("the application to get the focus back", app.window)
	panel.Dock(monitor, false)
	var frame win.RECT
	if win.GetWindowRect(own.window, &frame); int(frame.Right) < monitor.Max.X || frame.Top != 0 {
		t.Errorf("on %v the panel is at %+v", monitor, frame)
	}
	panel.TakeFocus()
	expectFocus("the panel to get the focus", own.window)
	panel.ReturnFocus()
	expectFocus("the application to get the focus again", app.window)
	if !native.Visible(uintptr(own.window)) {
		t.Error("the panel does not count as visible")
	}
	win.ShowWindow(own.window, win.SW_MINIMIZE)
	await(t, "the minimised panel not to count as visible", func() bool { return !native.Visible(uintptr(own.window)) })
}

func TestHungApplicationHoldsNothingUpAndGetsNoKeysToActOnLater(t *testing.T) {
	monitor, _ := desktop(t)
	app, driver := showApp(t), openDriver(t)
	defer driver.Close()
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, win.GetWindowThreadProcessId(app.window, nil))
	must(t, err)
	defer windows.CloseHandle(thread)
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("SuspendThread").Call(uintptr(thread))
	defer func() { _, _ = windows.ResumeThread(thread) }()

	w, err := driver.Focus()
	must(t, err)
	_, err = driver.Capture(t.Context(), monitor)
	must(t, err)
	if e, _ := driver.FocusIn(t.Context(), w); w.Title != "Target" || e.ID != "" {
		t.Errorf("the focus is on %+v in %+v", e, w)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if n, err := driver.Type(ctx, w, "late"); n != 0 || err == nil {
		t.Errorf("%d keys were sent: %v", n, err)
	}
}

func TestEveryChaperoneHearsAChordAndTheNextOwnsItInTurn(t *testing.T) {
	desktop(t)
	showApp(t)
	var fired [2]atomic.Int32
	var watchers []native.Keys
	for i := range fired {
		keys, err := native.WatchKeys([]tool.Chord{{"ctrl", "super", "f9"}}, func(int) { fired[i].Add(1) })
		must(t, err)
		defer keys.Close()
		watchers = append(watchers, keys)
	}
	if !watchers[0].Owns(0) || watchers[1].Owns(0) {
		t.Error("the first is not the only owner")
	}
	release := hold(t, "ctrl+super+f9")
	hold(t, "f9") // a repeat
	release()
	await(t, "both to hear it", func() bool { return fired[0].Load() > 0 && fired[1].Load() > 0 })
	watchers[0].Close()
	await(t, "the second to own it", func() bool { return watchers[1].Owns(0) })
	if counts := []int32{fired[0].Load(), fired[1].Load()}; !slices.Equal(counts, []int32{1, 1}) {
		t.Errorf("it fired %v times", counts)
	}
}
