package controltree

import (
	"cmp"
	"context"
	"errors"
	"image"
	"iter"
	"slices"
	"time"

	"chaperone/computer/screen"
)

const (
	// maxNodes bounds one question, and maxDepth a tree that leads in a circle.
	maxNodes, maxDepth = 5000, 80
	// maxChildren is how many are read of one element.
	maxChildren = 1500
)

var (
	errTooMany     = errors.New("it has too many elements")
	errUndescribed = errors.New("it has no elements")
)

// A query is one question about a window. After its first failure it reads nothing more.
type query struct {
	ctx   context.Context
	tree  Tree
	began time.Time
	// nodes counts those that were read.
	nodes int
	// hits has, for each point that was probed, the element there and its ancestors.
	hits map[image.Point][]Node
	err  error
}

// ok notes a failure, and reports whether the query may go on.
func (q *query) ok(err error) bool {
	if q.nodes > maxNodes {
		err = errTooMany
	}
	q.err = cmp.Or(q.err, err, q.ctx.Err())
	return q.err == nil
}

// answered is for a call that a reading can do without, unless the application has hung.
func (q *query) answered(err error) bool {
	if errors.Is(err, screen.ErrStalled) {
		q.ok(err)
	}
	return q.ok(nil) && err == nil
}

// A branch is a node with what was read beneath it.
type branch struct {
	Node
	parent   *branch
	children []*branch
	// clip is the area in which it can be seen.
	clip image.Rectangle
	// more says that it has children which were not read, and scrolls that some are out of view.
	more, scrolls bool
}

// A scope returns the area in which to read inside a branch, given that in
// which its children can be seen. An empty one leaves it closed.
type scope func(b *branch, clip image.Rectangle) image.Rectangle

func everything(_ *branch, clip image.Rectangle) image.Rectangle { return clip }

// only is the scope of the branches that are wanted.
func only(wanted func(*branch) bool) scope {
	return func(b *branch, clip image.Rectangle) image.Rectangle {
		if wanted(b) {
			return clip
		}
		return image.Rectangle{}
	}
}

var outsideTables = only(func(b *branch) bool { return !b.is(RoleTable) })

// readWindow reads what the window shows in an area.
func (q *query) readWindow(area image.Rectangle, within scope) *branch {
	n, err := q.tree.Window()
	root := &branch{Node: n, clip: area}
	if !q.ok(err) {
		return root
	}
	q.fill(root, area, within, 0)
	// A system describes the title bar even of an application that says nothing.
	if !root.scrolls && !slices.ContainsFunc(root.children, func(b *branch) bool { return !b.is(RoleTitleBar) }) {
		q.ok(errUndescribed)
	}
	return root
}

// fill reads the children that a branch has in an area, and theirs.
func (q *query) fill(b *branch, area image.Rectangle, within scope, depth int) {
	if depth > maxDepth {
		q.ok(errTooMany)
	}
	for _, n := range q.childrenOf(b, area) {
		shows := n.showsIn(area)
		if isColumn := b.isRow() && n.is(screen.RoleCell, screen.RoleText); !shows && !isColumn {
			if b.scrolls = true; !n.reachesOut() {
				continue
			}
		}
		child, inside := &branch{Node: n, parent: b, clip: area}, area
		b.children = append(b.children, child)
		if (n.isList() || n.is(RoleDocument, RoleScrollArea)) && !n.Box.Empty() {
			inside = area.Intersect(n.Box)
		}
		// What is inside a field is its text, which could be a password's.
		if inside = within(child, inside); !inside.Empty() && !n.Password && !n.InSheet && !n.is(RoleScrollBar) {
			q.fill(child, inside, within, depth+1)
		}
	}
}

func (q *query) childrenOf(b *branch, area image.Rectangle) (children []Node) {
	if !q.ok(nil) {
		return nil
	}
	if stepper, steps := q.tree.(Stepper); steps && b.holdsRows() {
		children, b.more = q.rowsIn(stepper, b.Node, area)
		return children
	}
	children, more, err := q.tree.Children(b.Node, maxChildren)
	if q.nodes += len(children); !q.ok(err) {
		return nil
	}
	b.more = more
	return children
}

// holdsRows also holds for a section of a list.
func (b *branch) holdsRows() bool {
	return b.isList() || b.is(RoleTreeItem) && b.Expanded || b.is("") && b.parent != nil && b.parent.isList()
}

// all yields what is in view beneath a branch, outer elements first.
func (b *branch) all() iter.Seq[*branch] {
	return func(yield func(*branch) bool) { b.visit(yield) }
}

func (b *branch) visit(yield func(*branch) bool) bool {
	for _, child := range b.children {
		if child.showsIn(child.clip) && !yield(child) || !child.visit(yield) {
			return false
		}
	}
	return true
}

// ancestors yields the branches that hold one, inner ones first.
func (b *branch) ancestors() iter.Seq[*branch] {
	return func(yield func(*branch) bool) {
		for at := b.parent; at != nil && yield(at); {
			at = at.parent
		}
	}
}

func (b *branch) liesIn(roles ...string) bool {
	for outer := range b.ancestors() {
		if outer.is(roles...) {
			return true
		}
	}
	return false
}

// lineage returns a node and at most so many of its ancestors, inner ones first.
func (q *query) lineage(n Node, limit int) []Node {
	nodes := []Node{n}
	for range limit {
		var err error
		if n, err = q.tree.Parent(n); !q.answered(err) {
			break
		}
		nodes = append(nodes, n)
	}
	return nodes
}
