package atspi

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"chaperone/computer/screen"
)

// readyTime is how long a window that is met for the first time may take to describe itself.
const readyTime, readyStep = 1100 * time.Millisecond, 40 * time.Millisecond

// readyView is [query.view], but waits once for a window that has only just opened,
// and for a browser, which describes nothing until it is asked to.
func (r *Reader) readyView(ctx context.Context, q *query, w screen.Window) (v *view, err error) {
	if _, met := r.met.LoadOrStore(w.Key(), true); met {
		v, err = q.view(w)
	} else {
		screen.PollEvery(ctx, readyStep, readyTime, func() bool {
			if v, err = q.view(w); err != nil {
				return q.err() != nil || !hasToolkit(w.PID)
			}
			return v.wake()
		})
	}
	r.mu.Lock()
	switched := r.switchOff != nil
	r.mu.Unlock()
	if switched && errors.Is(err, screen.ErrUnreadable) && hasToolkit(w.PID) && len(q.applications(w.PID)) == 0 {
		return nil, screen.ErrNeedsRestart
	}
	return v, err
}

var toolkitLibrary = regexp.MustCompile(`/lib(atk-bridge-2|gtk-4|Qt\dGui)\.`)

// hasToolkit reports whether a process has a library that can describe its windows.
func hasToolkit(pid int) bool {
	libraries, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
	return toolkitLibrary.Match(libraries)
}

// wake reports whether a browser's window has its page. Chromium takes these two
// questions for the sign of a screen reader.
func (v *view) wake() bool {
	if v.top == nil || v.top.toolkit != chromium && v.top.toolkit != gecko {
		return true
	}
	v.ask(v.top.ref, prefix+"Accessible.GetAttributes", nil, new(map[string]string))
	v.label(v.top)
	nodes := v.walk(v.children(v.top), func(n *node) bool { return n.role != roleWebDocument && n.role != roleToolBar })
	return nodes != nil && v.window.Dialog || slices.ContainsFunc(nodes, func(n *node) bool {
		return n.role == roleWebDocument && !n.is(stateBusy) && len(v.childRefs(n.ref)) > 0
	})
}
