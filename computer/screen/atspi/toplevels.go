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

// retryDelay is how long an application that gave no answer is not asked again.
const retryDelay = 5 * time.Second

// A Toplevel is a window as its application describes it, which is without a place.
type Toplevel struct {
	screen.Window
	Active bool
	top    ref
}

// An appInfo is what was last learnt of an application.
type appInfo struct {
	name     string
	pid      int
	windows  []Toplevel
	timedOut time.Time
}

// An appCache has an [appInfo] for each application on the bus.
type appCache struct {
	mu  sync.Mutex
	all map[ref]appInfo
}

// Toplevels lists the windows of all applications, for a window system that
// cannot. Of a private application it reads only that it has them. One that does
// not answer keeps the windows that it had, none of them Active, and if it is
// private it is taken to have one.
func (r *Reader) Toplevels(ctx context.Context, private func(app string) bool) (windows []Toplevel) {
	r.appCache.mu.Lock()
	defer r.appCache.mu.Unlock()
	answered := r.refreshApps(ctx, private)
	for _, app := range r.appCache.all {
		if !app.timedOut.IsZero() && private(app.name) {
			windows = append(windows, Toplevel{Window: screen.Window{PID: app.pid, Private: true}})
		}
		for _, w := range app.windows {
			if w.Active = w.Active && answered && app.timedOut.IsZero(); private(app.name) {
				w.Private, w.App, w.Title = true, "", ""
			}
			windows = append(windows, w)
		}
	}
	return windows
}

// refreshApps keeps what it last learnt if the bus does not answer.
func (r *Reader) refreshApps(ctx context.Context, private func(string) bool) (answered bool) {
	q := r.begin(ctx)
	defer q.end()
	apps := q.childRefs(registry)
	if q.err() != nil {
		return false
	}
	fresh := each(apps, func(app ref) appInfo { return r.readApp(ctx, app, r.appCache.all[app], private) })
	r.appCache.all = map[ref]appInfo{}
	for i, app := range apps {
		r.appCache.all[app] = fresh[i]
	}
	return true
}

// readApp has a query of its own, so that an application that does not answer cannot end the others' queries.
func (r *Reader) readApp(ctx context.Context, app ref, last appInfo, private func(string) bool) appInfo {
	q := r.begin(ctx)
	defer q.end()
	if q.conn == nil || time.Since(last.timedOut) < retryDelay {
		return last
	}
	now := appInfo{name: last.name, pid: last.pid}
	if now.pid == 0 {
		now.pid = q.process(app)
		if now.name = q.name(app); q.err() != nil {
			last.name = programOf(now.pid) // The bus itself tells the process.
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
		last.timedOut = time.Now()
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

// find returns the node of a Toplevel.
func (l *appCache) find(w screen.Window) ref {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, known := range l.all {
		if i := slices.IndexFunc(known.windows, func(other Toplevel) bool { return other.ID == w.ID }); i >= 0 {
			return known.windows[i].top
		}
	}
	return ref{}
}

// Active reports whether a Toplevel has the focus now.
func (r *Reader) Active(ctx context.Context, w screen.Window) (bool, error) {
	q := r.begin(ctx)
	defer q.end()
	n := q.node(r.appCache.find(w), nil)
	return n != nil && n.is(stateActive), q.err()
}
