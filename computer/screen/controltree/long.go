package controltree

import (
	"errors"
	"image"
	"slices"
	"time"
)

const (
	// maxHidden is how many rows out of view end a walk along a list.
	maxHidden = 6
	// maxNesting is how far beneath a list a probe may land.
	maxNesting = 12
	// listTime is how much of a question's time lists may use up, so that a slow one is cut short and the rest is read.
	listTime = answerTimeout * 6 / 10
)

// A listWalk collects a list's children, each once.
type listWalk struct {
	*query
	stepper Stepper
	area    image.Rectangle
	rows    []Node
	seen    map[string]bool
}

// rowsIn returns a list's children in an area, with a few around them, and says
// whether it has more. It walks from the first child, since headings come first,
// and from those at a few points. So the cost is the same however long the list is.
func (q *query) rowsIn(stepper Stepper, list Node, area image.Rectangle) (rows []Node, more bool) {
	w := &listWalk{query: q, stepper: stepper, area: area, seen: map[string]bool{}}
	if w.walk(list, FirstChild, Next) {
		return w.rows, false
	}
	inset := min(12, area.Dy()/2)
	for _, y := range []int{area.Min.Y + inset, area.Min.Y + area.Dy()/4, area.Min.Y + area.Dy()/2, area.Max.Y - inset} {
		// Rows of icons, and a list's last column, can end well before its right edge.
		for _, x := range []int{area.Min.X + min(48, area.Dx()/4), area.Min.X + area.Dx()/2} {
			if row, ok := q.childAt(list, image.Pt(x, y)); ok {
				w.spread(row)
				break
			}
		}
	}
	return w.rows, true
}

func (w *listWalk) add(n Node) bool {
	if w.seen[n.ID] {
		return false
	}
	w.seen[n.ID], w.rows = true, append(w.rows, n)
	w.nodes++
	return true
}

func (w *listWalk) spread(from Node) {
	if w.add(from) {
		w.walk(from, Previous, Previous)
		w.walk(from, Next, Next)
	}
}

// walk reports whether it came to the list's end.
func (w *listWalk) walk(from Node, first, then Direction) bool {
	for to, hidden := first, 0; hidden < maxHidden && len(w.rows) < maxChildren && time.Since(w.began) < listTime; to = then {
		n, err := w.stepper.Step(from, to)
		if errors.Is(err, ErrNone) {
			return true
		} else if !w.ok(err) || !w.add(n) {
			break
		}
		if from, hidden = n, hidden+1; !n.Offscreen && n.Box.Overlaps(w.area) {
			hidden = 0
		}
	}
	return false
}

// childAt returns the child of a list that is at a point, or holds what is there.
func (q *query) childAt(list Node, p image.Point) (Node, bool) {
	nodes, probed := q.hits[p]
	if !probed && q.ok(nil) {
		if hit, err := q.tree.At(p); q.answered(err) {
			nodes = q.lineage(hit, maxNesting)
		}
		q.hits[p] = nodes
	}
	if i := slices.IndexFunc(nodes, func(n Node) bool { return n.ID == list.ID }); i > 0 {
		return nodes[i-1], true
	}
	return Node{}, false
}
