package atspi

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"chaperone/computer/screen"
)

// silentRetryTime is how long an application that gave no answer is not asked again.
const silentRetryTime = 5 * time.Second

// A Toplevel is a window as its application describes it, which is without a place.
type Toplevel struct {
	screen.Window
	Active bool
	top    ref
}

// A listing is what was last learnt of an application.
type listing struct {
	name    string
	pid     int
	windows []Toplevel
	silent  time.Time
}

// listings has one for each application on the bus.
type listings struct {
	mu  sync.Mutex
	all map[ref]listing
}

// Toplevels lists the windows of all applications, for a window system that
// cannot. Of a private application it reads only that it has them. One that is
// silent keeps those that it had, none of them Active, and if it is private it is
// taken to have one.
func (r *Reader) Toplevels(ctx context.Context, private func(app string) bool) (windows []Toplevel) {
	r.listings.mu.Lock()
	defer r.listings.mu.Unlock()
	heard := r.relist(ctx, private)
	for _, app := range r.listings.all {
		if !app.silent.IsZero() && private(app.name) {
			windows = append(windows, Toplevel{Window: screen.Window{PID: app.pid, Private: true}})
		}
		for _, w := range app.windows {
			if w.Active = w.Active && heard && app.silent.IsZero(); private(app.name) {
				w.Private, w.App, w.Title = true, "", ""
			}
			windows = append(windows, w)
		}
	}
	return windows
}

// relist keeps the last listings if the bus does not answer.
func (r *Reader) relist(ctx context.Context, private func(string) bool) (heard bool) {
	q := r.begin(ctx)
	defer q.end()
	apps := q.childRefs(registry)
	if q.err() != nil {
		return false
	}
	fresh := each(apps, func(app ref) listing { return r.list(ctx, app, r.listings.all[app], private) })
	r.listings.all = map[ref]listing{}
	for i, app := range apps {
		r.listings.all[app] = fresh[i]
	}
	return true
}

// list has a query of its own, so that one silent application spoils no other's.
func (r *Reader) list(ctx context.Context, app ref, last listing, private func(string) bool) listing {
	q := r.begin(ctx)
	defer q.end()
	if q.conn == nil || time.Since(last.silent) < silentRetryTime {
		return last
	}
	now := listing{name: last.name, pid: last.pid}
	if now.pid == 0 {
		now.pid = q.process(app)
		if now.name = q.name(app); q.err() != nil {
			last.name = programOf(now.pid) // the bus itself tells the process
		}
	}
	for _, top := range q.nodes(q.childRefs(app), nil) {
		w := Toplevel{Window: screen.Window{ID: top.windowID(), App: now.name, PID: now.pid}, Active: top.is(stateActive), top: top.ref}
		if !private(now.name) {
			w.Title = q.name(top.ref)
		}
		w.Shell = screen.IsEmulator(w.App) || screen.IsRunBox(w.App, w.Title)
		now.windows = append(now.windows, w)
	}
	if q.err() == nil {
		return now
	}
	if last.name = cmp.Or(now.name, last.name); ctx.Err() == nil {
		last.silent = time.Now()
	}
	return last
}

func programOf(pid int) string {
	name, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", pid))
	return strings.TrimSpace(string(name))
}

func (n *node) windowID() uint64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(n.id()))
	return hash.Sum64()
}

// find returns the nodes of a Toplevel and of its application.
func (l *listings) find(w screen.Window) (top, app ref) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for app, known := range l.all {
		if i := slices.IndexFunc(known.windows, func(other Toplevel) bool { return other.ID == w.ID }); i >= 0 {
			return known.windows[i].top, app
		}
	}
	return ref{}, ref{}
}

// Active reports whether a Toplevel has the focus now.
func (r *Reader) Active(ctx context.Context, w screen.Window) (bool, error) {
	q := r.begin(ctx)
	defer q.end()
	top, _ := r.listings.find(w)
	n := q.node(top, nil)
	return n != nil && n.is(stateActive), q.err()
}

// Toolkit returns the name of what draws a Toplevel, or "".
func (r *Reader) Toolkit(ctx context.Context, w screen.Window) string {
	q := r.begin(ctx)
	defer q.end()
	_, app := r.listings.find(w)
	return property[string](q, app, "Application", "ToolkitName")
}
