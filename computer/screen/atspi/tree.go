package atspi

import (
	"cmp"
	"image"
	"slices"
	"strings"
)

const (
	// maxChildren is the most that are listed. A spreadsheet has billions, and
	// would hang over making them.
	maxChildren  = 400
	manyChildren = 60
	maxDepth     = 60
)

// A node is an object that is on screen.
type node struct {
	ref
	parent *node
	depth  int
	role   role
	states states
	// partial is set once its children have proved too many to list.
	partial bool
	// scrolls is set once some of its children have proved to be out of view.
	scrolls bool
	// shift corrects the coordinates that it gives, in the toolkit's pixels.
	shift image.Point
	// zoom, if set, is the number of its own pixels to one of the toolkit's.
	zoom    float64
	toolkit toolkit
}

func (n *node) is(s states) bool { return n.states&s != 0 }

func (n *node) id() string { return n.Owner + string(n.Path) }

// node returns nil for an object that is not on screen.
func (q *query) node(object ref, parent *node) *node {
	n := &node{ref: object, parent: parent}
	if words := call[[]uint32](q, object, prefix+"Accessible.GetState"); len(words) == 2 {
		n.states = states(words[0]) | states(words[1])<<32
	}
	if parent != nil {
		n.depth, n.shift, n.zoom, n.toolkit = parent.depth+1, parent.shift, parent.zoom, parent.toolkit
	}
	// GTK 4 lists only the children that it shows, and may say so of none.
	if shown := n.is(stateShowing) || n.toolkit == gtk4 && n.is(stateVisible); !shown || n.depth > maxDepth {
		return nil
	}
	n.role = role(call[uint32](q, object, prefix+"Accessible.GetRole"))
	if n.role == roleNotification && n.toolkit == gnomeShell {
		return nil // It may be a private application's, and is in the tree of every part of the shell.
	}
	if n.role == roleTextDocument { // It has children only for what is in view.
		n.states &^= stateManages
	}
	// Qt says of every bar's current tab that it has the focus.
	if n.role == rolePageTab && n.toolkit == qt && n.is(stateFocused) && parent != nil {
		if n.states |= stateSelected; !parent.is(stateFocused) {
			n.states &^= stateFocused
		}
	}
	// Under Wayland, Chromium counts a page in the screen's pixels, and its own controls in the desktop's.
	if n.role == roleWebDocument && n.toolkit == chromium && q.inWindow && n.zoom == 0 && parent != nil {
		if own, holder := q.extents(n).Dx(), q.extents(parent).Dx(); holder > 0 {
			n.zoom = max(1, float64(own)/float64(holder))
		}
	}
	// Until its first click, LibreOffice does not know where its own part of a window lies.
	if n.role == roleRootPane && parent != nil {
		if own, holder := q.extents(n), q.extents(parent); own.Size() == holder.Size() {
			n.shift = n.shift.Add(holder.Min.Sub(own.Min))
		}
	}
	return n
}

func (q *query) nodes(objects []ref, parent *node) []*node {
	nodes := each(objects, func(object ref) *node { return q.node(object, parent) })
	return slices.DeleteFunc(nodes, func(n *node) bool { return n == nil })
}

func (q *query) children(n *node) []*node {
	// The items of a closed menu are many, and none of them is on screen.
	if n.role == roleMenu && n.parent != nil && n.parent.role == roleMenuBar && !n.is(stateSelected) {
		return nil
	}
	count := property[int32](q, n.ref, "Accessible", "ChildCount")
	if n.toolkit == gtk4 && count > manyChildren && count <= 5*maxChildren {
		return q.nodes(q.inView(n), n)
	}
	if n.partial = count < 0 || count > maxChildren; n.partial || count == 0 {
		return nil
	}
	return q.nodes(q.childRefs(n.ref), n)
}

// inView returns the children of a list in GTK 4 that lie within it. It keeps
// some hundreds of widgets ready, and cannot say which is at a point.
func (q *query) inView(list *node) (shown []ref) {
	all, area := q.childRefs(list.ref), q.extents(list)
	for i, box := range each(all, func(child ref) image.Rectangle { return q.extents(&node{ref: child, toolkit: gtk4}) }) {
		if box.Overlaps(area) {
			shown = append(shown, all[i])
		}
	}
	list.scrolls = len(shown) < len(all)
	return shown
}

// walk returns the nodes and all beneath those that enter accepts, level by level.
func (q *query) walk(level []*node, enter func(*node) bool) (all []*node) {
	for len(level) > 0 {
		all = append(all, level...)
		level = slices.Concat(each(level, func(n *node) []*node {
			if !enter(n) {
				return nil
			}
			return q.children(n)
		})...)
	}
	return all
}

// outsideTables is for a walk that has no use for cells.
func outsideTables(n *node) bool { return !n.is(stateManages) }

func (q *query) name(object ref) string {
	return strings.TrimSpace(property[string](q, object, "Accessible", "Name"))
}

// offers reports whether a node has an interface. Using one that it lacks makes
// the application log an error.
func (q *query) offers(n *node, iface string) bool {
	return slices.Contains(call[[]string](q, n.ref, prefix+"Accessible.GetInterfaces"), prefix+iface)
}

// coordinates returns the AtspiCoordType that a node can answer in. GTK 4 does not know
// where its windows are, and under Wayland no toolkit does.
func (q *query) coordinates(n *node) uint32 {
	const onScreen, inWindow = 0, 1
	if n.toolkit == gtk4 || q.inWindow {
		return inWindow
	}
	return onScreen
}

// extents returns a node's box in the toolkit's own pixels, without its shift.
func (q *query) extents(n *node) image.Rectangle {
	e := call[struct{ X, Y, Width, Height int32 }](q, n.ref, prefix+"Component.GetExtents", q.coordinates(n))
	if e.Width <= 0 || e.Height <= 0 {
		return image.Rectangle{}
	}
	return scaled(image.Rect(0, 0, int(e.Width), int(e.Height)).Add(image.Pt(int(e.X), int(e.Y))), 1/cmp.Or(n.zoom, 1))
}

func (q *query) childRefs(object ref) []ref {
	return call[[]ref](q, object, prefix+"Accessible.GetChildren")
}

func (q *query) process(app ref) int {
	daemon := ref{"org.freedesktop.DBus", "/org/freedesktop/DBus"}
	return int(call[uint32](q, daemon, "org.freedesktop.DBus.GetConnectionUnixProcessID", app.Owner))
}

// applications returns those of a process. No other is asked anything, so one
// that hangs delays nothing, and a private one is not read.
func (q *query) applications(pid int) []ref {
	apps := q.childRefs(registry)
	pids := each(apps, q.process)
	var own []ref
	for i, app := range apps {
		if pids[i] == pid {
			own = append(own, app)
		}
	}
	return own
}

// toplevels returns the windows of a process.
func (q *query) toplevels(pid int) []*node {
	return slices.Concat(each(q.applications(pid), func(app ref) []*node {
		tops, name := q.nodes(q.childRefs(app), nil), property[string](q, app, "Application", "ToolkitName")
		if toolkit(name) == qt {
			q.shown.watch(q, app)
		}
		if toolkit(name) == gnomeShell && len(tops) == 1 { // Its one window has a false place, and a panel that fills the screen.
			tops = q.nodes(q.childRefs(tops[0].ref), nil)
			tops = tops[:min(1, len(tops))]
		}
		for _, top := range tops {
			top.toolkit = toolkit(name)
		}
		return tops
	})...)
}
