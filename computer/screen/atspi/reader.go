package atspi

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"chaperone/computer/screen"
)

// maxCharacters is how much of one element's text is read.
const maxCharacters = 200_000

// read answers a question about a window, or nothing if the answer is incomplete.
func read[T any](ctx context.Context, r *Reader, w screen.Window, question func(*view) T) (none T, err error) {
	if w.PID == 0 || w.Refusal() != nil {
		return none, screen.ErrUnreadable
	}
	q := r.begin(ctx)
	defer q.end()
	v, err := r.readyView(ctx, q, w)
	if err != nil {
		return none, err
	}
	answer := question(v)
	if err := q.err(); err != nil {
		return none, err
	}
	return answer, nil
}

// ElementAt implements [screen.Reader].
func (r *Reader) ElementAt(ctx context.Context, w screen.Window, p image.Point) (screen.Element, error) {
	return read(ctx, r, w, func(v *view) screen.Element {
		e := v.elementAt(p)
		if e.ID == "" || !v.hasLooseBoxes() {
			return e
		}
		// Near another control, the point may really be on that one.
		reach := image.Pt(min(v.pixels(looseness), e.Box.Dx()/2-2), min(v.pixels(looseness), e.Box.Dy()/2-2))
		names := []string{e.Name}
		for _, near := range each([]image.Point{{-reach.X, 0}, {reach.X, 0}, {0, -reach.Y}, {0, reach.Y}}, func(by image.Point) screen.Element { return v.elementAt(p.Add(by)) }) {
			if near.ID != "" && near.ID != e.ID && !near.Box.In(e.Box) && !e.Box.In(near.Box) {
				names = append(names, near.Name)
			}
		}
		if len(names) > 1 {
			return screen.Element{Labels: names}
		}
		return e
	})
}

// looseness is by how many of its pixels a newer GTK 4 has been seen to misplace a control: it adds up margins and paddings wrongly.
const looseness = 14

func (v *view) hasLooseBoxes() bool {
	n := cmp.Or(v.top, append(v.items, nil)[0])
	if n.toolkit != gtk4 {
		return false
	}
	var minor int
	_, _ = fmt.Sscanf(property[string](v.query, ref{n.Owner, registry.Path}, "Application", "Version"), "4.%d", &minor) // In doubt it has.
	return minor == 0 || minor >= 10
}

func (v *view) elementAt(p image.Point) screen.Element {
	if v.window.Menu {
		return v.element(first(v.items, func(item *node) bool { return p.In(v.box(item)) }))
	}
	if v.scale == 0 || !p.In(v.window.Content) {
		return screen.Element{}
	}
	// Where controls overlap, the tree does not say which is on top.
	var found []screen.Element
	var names []string
	for _, e := range each(v.leavesAt(v.top, p), v.element) {
		if e.ID != "" && !slices.ContainsFunc(found, func(other screen.Element) bool { return other.ID == e.ID }) {
			found, names = append(found, e), append(names, e.Name)
		}
	}
	// An older GTK 4 lists the hidden pages of a stack too, and a label there takes no click.
	if controls := slices.DeleteFunc(slices.Clone(found), func(e screen.Element) bool { return e.Role == screen.RoleText }); len(controls) == 1 && v.top.toolkit == gtk4 {
		return controls[0]
	} else if len(found) == 1 {
		return found[0]
	}
	return screen.Element{Labels: names}
}

// leavesAt returns the innermost nodes at p, given one that holds p. A toolkit's
// own hit test looks through pop-overs and stops at tabs, so it is left only
// the tables and the web pages.
func (v *view) leavesAt(n *node, p image.Point) []*node {
	var children []*node
	if !n.is(stateManages) && n.role != roleWebDocument && n.role != roleMenu {
		children = v.children(n)
	}
	if n.is(stateManages) || n.role == roleWebDocument || n.partial {
		if leaf := v.hit(n, p); leaf != n {
			return []*node{leaf}
		}
		return []*node{v.headerAt(n, p)}
	}
	boxes := each(children, v.box)
	var leaves []*node
	for i, child := range children {
		switch inside := p.In(boxes[i]); {
		case inside && child.is(stateModal):
			return v.leavesAt(child, p)
		case inside:
			leaves = append(leaves, v.leavesAt(child, p)...)
		case child.role == rolePageTab && child.is(stateSelected), child.toolkit == gnomeShell && v.extents(child).Empty():
			// The box of a tab is that of its label, and its page lies outside it. The shell's layers have none.
			leaves = append(leaves, slices.DeleteFunc(v.leavesAt(child, p), func(leaf *node) bool { return leaf == child })...)
		}
	}
	if leaves == nil {
		return []*node{n}
	}
	return leaves
}

func (v *view) refAt(n *node, p image.Point) ref {
	p = v.inNode(p, n)
	return call[ref](v.query, n.ref, prefix+"Component.GetAccessibleAtPoint", int32(p.X), int32(p.Y), v.coordinates(n))
}

// chromiumLag is how long Chromium takes to ask a page what is at a point. Until then it guesses.
const chromiumLag = 25 * time.Millisecond

// descendant returns the node of an object that lies at any depth in another.
func (v *view) descendant(object ref, outer *node, depth int) *node {
	parent := outer
	if outer.toolkit == chromium && depth < maxDepth { // Its hit test gives the innermost at once.
		if above := property[ref](v.query, object, "Accessible", "Parent"); above != outer.ref && above.exists() {
			parent = cmp.Or(v.descendant(above, outer, depth+1), outer)
		}
	}
	return v.node(object, parent)
}

func (v *view) hit(n *node, p image.Point) *node {
	if n.toolkit == chromium {
		v.refAt(n, p)
		_ = screen.Sleep(v.ctx, chromiumLag) // The next question reports a stop.
	}
	for {
		object := v.refAt(n, p)
		if object == n.ref {
			return n
		}
		child := v.descendant(object, n, 0)
		if child == nil {
			return n
		}
		n = child
	}
}

// Reachable reports whether there is a bus to ask.
func (r *Reader) Reachable(ctx context.Context) bool { return r.connection(ctx) != nil }

// TextsIn implements [screen.Reader].
func (r *Reader) TextsIn(ctx context.Context, w screen.Window) ([]screen.Text, error) {
	return read(ctx, r, w, func(v *view) []screen.Text {
		nodes := v.items
		if !w.Menu {
			// The window's own name is its title, which the caller has.
			nodes = v.walk(v.children(v.top), func(*node) bool { return true })
		}
		return slices.DeleteFunc(each(nodes, v.text), func(t screen.Text) bool { return t.ID == "" })
	})
}

func (v *view) text(n *node) screen.Text {
	t := screen.Text{ID: n.id(), Name: v.name(n.ref), Partial: n.partial, Masked: n.role == rolePassword}
	if !t.Masked && v.offers(n, "Text") {
		count := property[int32](v.query, n.ref, "Text", "CharacterCount")
		t.Value = call[string](v.query, n.ref, prefix+"Text.GetText", int32(0), min(count, maxCharacters))
		t.Partial = t.Partial || count > maxCharacters
	}
	if t.Name == "" && t.Value == "" && !t.Partial && n.roleName() == "" {
		return screen.Text{}
	}
	if t.Box = v.box(n); v.scale == 0 {
		t.Box = v.window.Area
	}
	return t
}

func first(nodes []*node, wanted func(*node) bool) *node {
	if i := slices.IndexFunc(nodes, wanted); i >= 0 {
		return nodes[i]
	}
	return nil
}

// Toolkit returns the name of what draws a window, or "".
func (r *Reader) Toolkit(ctx context.Context, w screen.Window) (name string) {
	q := r.begin(ctx)
	defer q.end()
	for _, app := range q.applications(w.PID) {
		name = cmp.Or(name, property[string](q, app, "Application", "ToolkitName"))
	}
	return name
}

// Stalls reports whether a window's application is on the bus, and too busy to answer.
func (r *Reader) Stalls(ctx context.Context, w screen.Window) bool {
	q := r.begin(ctx)
	defer q.end()
	apps := q.applications(w.PID)
	each(apps, q.name)
	return len(apps) > 0 && q.err() != nil
}
