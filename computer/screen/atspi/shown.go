package atspi

import (
	"slices"
	"sync"

	"github.com/godbus/dbus/v5"
)

// maxShown is how many objects are remembered. A menu comes with its submenus and a tooltip at most.
const maxShown = 8

// A shownLog has the objects that have last come on screen. Qt leaves a context menu
// out of its tree, and tells of it only as it opens.
type shownLog struct {
	mu      sync.Mutex
	conn    *dbus.Conn
	watched map[ref]bool
	objects []ref
}

// watch has an application tell from now on what it shows.
func (l *shownLog) watch(q *query, app ref) {
	l.mu.Lock()
	if l.conn != q.conn {
		l.conn, l.watched = q.conn, map[ref]bool{}
		signals := make(chan *dbus.Signal, maxAsking)
		q.conn.Signal(signals)
		go l.note(signals)
	}
	known := l.watched[app]
	l.watched[app] = true
	l.mu.Unlock()
	if !known {
		_ = q.conn.AddMatchSignalContext(q.ctx, dbus.WithMatchSender(app.Owner), dbus.WithMatchMember("StateChanged"), dbus.WithMatchArg(0, "showing"))
		call[struct{}](q, ref{registry.Owner, "/org/a11y/atspi/registry"}, prefix+"Registry.RegisterEvent", "object:state-changed:showing", []string{}, app.Owner)
	}
}

// note ends with the connection.
func (l *shownLog) note(signals <-chan *dbus.Signal) {
	for signal := range signals {
		if object := (ref{signal.Sender, signal.Path}); len(signal.Body) > 1 && signal.Body[1] == int32(1) {
			l.mu.Lock()
			l.objects = slices.DeleteFunc(l.objects, func(other ref) bool { return other == object })
			l.objects = append(l.objects[max(0, len(l.objects)-maxShown):], object)
			l.mu.Unlock()
		}
	}
}

// looseMenus returns the open menus of an application that its tree may lack.
func (q *query) looseMenus(top *node) []*node {
	q.shown.mu.Lock()
	objects := slices.DeleteFunc(slices.Clone(q.shown.objects), func(object ref) bool { return object.Owner != top.Owner })
	q.shown.mu.Unlock()
	return slices.DeleteFunc(q.nodes(objects, top), func(n *node) bool { return n.role != rolePopupMenu })
}
