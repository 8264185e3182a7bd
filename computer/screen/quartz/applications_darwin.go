package quartz

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
)

// manualAccessibility is the switch without which an Electron application names nothing.
const manualAccessibility = "AXManualAccessibility"

// A nameSwitch knows the processes that have been asked to name their controls.
type nameSwitch struct {
	mu sync.Mutex
	// asked is true for those in which the switch was off.
	asked map[int]bool
}

// openTree is for a [controltree.Reader], and so never gets a window that is kept from the agent.
func (s *nameSwitch) openTree(w screen.Window) (controltree.Tree, error) {
	calls := &axCalls{}
	app := calls.application(w.PID)
	s.mu.Lock()
	if _, done := s.asked[w.PID]; !done {
		calls.value(app, "AXRole") // Chrome takes this question for the same switch.
		if s.asked[w.PID] = calls.value(app, manualAccessibility).number == 0; s.asked[w.PID] {
			setAttribute(app, manualAccessibility, cfTrue)
		}
	}
	s.mu.Unlock()
	return openTree(calls, app, w, currentDensity())
}

// restore is needed because an editor such as VS Code takes the switch for a screen reader.
func (s *nameSwitch) restore() {
	calls := &axCalls{}
	defer calls.close()
	s.mu.Lock()
	defer s.mu.Unlock()
	for pid, wasOff := range s.asked {
		if wasOff {
			setAttribute(calls.application(pid), manualAccessibility, cfFalse)
		}
	}
	clear(s.asked)
}

// dockBar returns the part of the Dock's window that holds its icons.
func dockBar(pid int) rect {
	calls := &axCalls{}
	defer calls.close()
	children, _, _ := calls.items(calls.application(pid), "AXChildren", 10) // With none it takes no clicks.
	for _, child := range children {
		if calls.value(child, "AXRole").text == "AXList" {
			return rect{calls.value(child, "AXPosition").point, calls.value(child, "AXSize").size}
		}
	}
	return rect{}
}

// focusedProcess returns the one that has the keyboard, or 0.
func focusedProcess(stack screen.Stack) int {
	calls := &axCalls{}
	defer calls.close()
	var pid int32
	if app := calls.value(calls.own(api.AXUIElementCreateSystemWide()), "AXFocusedApplication").element; app != 0 && api.AXUIElementGetPid(app, &pid) == 0 {
		return int(pid)
	}
	// The system names none while Chrome or an Electron application is in front.
	i := slices.IndexFunc(stack, func(w screen.Window) bool { return !w.Popup && !w.Invisible })
	if i >= 0 && stack[i].Owner != screen.Own && calls.value(calls.application(stack[i].PID), "AXFrontmost").number == 1 {
		return stack[i].PID
	}
	return 0
}

// raise brings a window to the front of its application, and that to the front of all.
func raise(w screen.Window) {
	calls := &axCalls{}
	defer calls.close()
	app := calls.application(w.PID)
	if window, _ := axWindow(calls, app, w.ID); window != 0 { // A sheet is not listed, and comes with its window.
		setAttribute(window, "AXMain", cfTrue)
		api.AXUIElementPerformAction(window, constant("AXRaise"))
	}
	setAttribute(app, "AXFrontmost", cfTrue)
}

// Activate implements [screen.Activator].
func (d *Driver) Activate(ctx context.Context, w screen.Window) error {
	if err := w.Refusal(); err != nil {
		return err
	}
	raise(w)
	if !screen.Poll(ctx, 3*time.Second, func() bool {
		stack, _ := d.Windows() // With none it has no focus.
		return hasFocus(stack, focusedProcess(stack), w)
	}) {
		return cmp.Or(ctx.Err(), errors.New("macOS did not give it the focus"))
	}
	return nil
}
