package controltree

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"

	"chaperone/computer/screen"
)

// maxWrapping is how far beneath its control a caption is looked for.
const maxWrapping = 4

var everywhere = image.Rect(-1<<30, -1<<30, 1<<30, 1<<30)

// ElementAt implements [screen.Reader].
func (r *Reader) ElementAt(ctx context.Context, w screen.Window, p image.Point) (screen.Element, error) {
	return ask(ctx, r, w, func(q *query) screen.Element {
		hit, err := q.tree.At(p)
		if errors.Is(err, screen.ErrCovered) {
			return q.search(p)
		} else if !q.ok(err) {
			return screen.Element{}
		}
		return q.worked(hit)
	})
}

// worked describes what input on a node works.
func (q *query) worked(n Node) screen.Element {
	if n.isControl() && !n.is(screen.RoleCell) {
		return q.describe(n)
	}
	return q.describe(controlOf(q.lineage(n, maxWrapping)))
}

// controlOf returns the control or the row that the first node is a part of, or else that node. The others are its ancestors.
func controlOf(lineage []Node) Node {
	found := lineage[0]
	for _, n := range lineage {
		switch {
		case n.isGroup(), n.reachesOut() && !found.Box.In(n.Box), found.InSheet:
			return found
		case n.is(screen.RoleCell):
			found = n
		case n.isControl():
			return n
		}
	}
	return found
}

func (q *query) describe(n Node) screen.Element {
	if !n.isRow() {
		return n.element()
	}
	e, _ := q.readRow(n).rowElement()
	return e
}

// search finds an element by its box, for a point that our own window covers.
// Boxes do not say which of two controls is on top, so the others' names go with it.
func (q *query) search(p image.Point) (found screen.Element) {
	var controls []Node
	for b := range q.readWindow(image.Rectangle{p, p.Add(image.Pt(1, 1))}, everything).all() {
		if !p.In(b.Box) {
			continue
		}
		lineage := []Node{b.Node}
		for outer := range b.ancestors() {
			lineage = append(lineage, outer.Node)
		}
		if n := controlOf(lineage[:min(len(lineage), maxWrapping+1)]); n.isLabel() {
			found = n.element()
		} else if n.isControl() && !slices.ContainsFunc(controls, func(other Node) bool { return other.ID == n.ID }) {
			controls = append(controls, n)
		}
	}
	var names []string
	for _, n := range controls {
		found = q.describe(n)
		found.Labels, names = names, append(slices.Clip(names), found.Name)
	}
	return found
}

// FocusIn implements [screen.Reader].
func (r *Reader) FocusIn(ctx context.Context, w screen.Window) (screen.Element, error) {
	return ask(ctx, r, w, func(q *query) screen.Element {
		if w.Menu {
			return q.first(w, func(b *branch) bool { return b.Focused || b.Selected && b.is(screen.RoleMenuItem) })
		}
		n, err := q.tree.Focused()
		if !q.ok(err) || !n.is(screen.RoleCell) {
			return q.describe(n)
		}
		return q.worked(n)
	})
}

// DefaultIn implements [screen.Reader].
func (r *Reader) DefaultIn(ctx context.Context, w screen.Window) (screen.Element, error) {
	return ask(ctx, r, w, func(q *query) screen.Element {
		return q.first(w, func(b *branch) bool { return b.Default && b.is(screen.RoleButton) })
	})
}

func (q *query) first(w screen.Window, wanted func(*branch) bool) screen.Element {
	for b := range q.readWindow(w.Area, outsideTables).all() {
		if b.isControl() && wanted(b) {
			return q.describe(b.Node)
		}
	}
	return screen.Element{}
}

// ControlsIn implements [screen.Reader].
func (r *Reader) ControlsIn(ctx context.Context, w screen.Window) ([]screen.Element, error) {
	return ask(ctx, r, w, func(q *query) (found []screen.Element) {
		for b := range q.readWindow(w.Area, outsideTables).all() {
			if b.isControl() && !b.is(screen.RoleCell, RoleRow) {
				found = append(found, b.element())
			}
		}
		return found
	})
}

// TextsIn implements [screen.Reader].
func (r *Reader) TextsIn(ctx context.Context, w screen.Window) ([]screen.Text, error) {
	return ask(ctx, r, w, func(q *query) (found []screen.Text) {
		// A secret must not be missed, and a page can show a child far from its parent.
		root := q.readWindow(everywhere, func(b *branch, clip image.Rectangle) image.Rectangle {
			if b.is(RoleDocument, RoleScrollArea) {
				clip = everywhere
			}
			return outsideTables(b, clip)
		})
		if root.more {
			q.ok(errTooMany)
		}
		for b := range root.all() {
			t := screen.Text{ID: b.ID, Box: cmp.Or(b.Box, w.Area), Name: b.Name, Masked: b.Password}
			if !b.Password {
				t.Value, t.Partial = b.Value, b.more || b.is(RoleTable) || (b.holdsText() || b.is(RoleDocument)) && !b.HasValue
			}
			if t.Name != "" || t.Value != "" || t.Masked || t.Partial {
				found = append(found, t)
			}
		}
		return found
	})
}
