package controltree

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"chaperone/computer/screen"
)

// Outline implements [screen.Outliner].
func (r *Reader) Outline(ctx context.Context, w screen.Window) ([]screen.Item, error) {
	return ask(ctx, r, w, func(q *query) []screen.Item {
		return q.itemsIn(q.readWindow(w.Area, only(func(b *branch) bool {
			return !b.isControl() || b.isRow() || b.is(RoleTab, RoleComboBox) || b.is(screen.RoleMenu) && w.Menu
		})))
	})
}

// itemsIn lists what a branch holds.
func (q *query) itemsIn(b *branch) []screen.Item {
	var parts [][]screen.Item
	for _, child := range b.children {
		if items := q.itemsOf(child); len(items) > 0 {
			parts = append(parts, items)
		}
	}
	// A toolkit lists its controls in the order of their making, and a long list is read from its middle.
	if b.holdsRows() || !b.is(RoleDocument) && !b.liesIn(RoleDocument) {
		slices.SortStableFunc(parts, screen.ReadingOrder)
	}
	if b.is(RoleTable) {
		parts = joinCells(parts)
	}
	return slices.Concat(parts...)
}

// itemsOf lists a branch and what it holds.
func (q *query) itemsOf(b *branch) []screen.Item {
	switch {
	case b.is(RoleScrollBar):
		return nil
	case !b.showsIn(b.clip):
		return q.itemsIn(b)
	case b.isGroup():
		return q.group(b)
	case b.isLabel():
		return q.label(b)
	case b.isRow():
		return q.row(b)
	case !b.isControl(), b.is(screen.RoleMenu) && b.children != nil:
		return q.itemsIn(b)
	}
	items := []screen.Item{q.item(b)}
	for _, inner := range q.itemsIn(b) {
		if b.is(RoleTab) && (inner.Key != "" || inner.Name != b.Name) || inner.TakesText() {
			items = append(items, inner)
		}
	}
	return items
}

func (q *query) item(b *branch) screen.Item {
	item := screen.Item{Selected: b.Selected, Focused: b.Focused, Disabled: b.Disabled, Expanded: b.Expanded}
	if item.Part, item.Shown = q.part(b); item.Shown != "" {
		item.Note = "only a part of its text is in view"
	}
	item.Box = b.Box.Intersect(b.clip)
	item.Extent, item.Key = item.Box, keyOf(item.Element)
	return item
}

func keyOf(e screen.Element, row ...string) string {
	return strings.Join(append([]string{e.ID, e.Role, e.Name}, row...), "\x00")
}

// label lists a text, a heading or a picture, with the links in it.
func (q *query) label(b *branch) (items []screen.Item) {
	if strings.TrimSpace(b.Name) != "" {
		items = []screen.Item{q.item(b)}
		items[0].Key = ""
	}
	return append(items, slices.DeleteFunc(q.itemsIn(b), func(inner screen.Item) bool {
		return inner.Key == "" && strings.Contains(b.Name, inner.Name)
	})...)
}

// row lists a row as one item, followed by the controls in it.
func (q *query) row(b *branch) []screen.Item {
	own := q.item(b)
	e, others := q.wholeRow(b).rowElement()
	own.Role, own.Name, own.Row, own.Key = e.Role, e.Name, others, keyOf(e, others...)
	items := []screen.Item{own}
	for _, inner := range q.controlsInRow(b) {
		if inner.Role != RoleTreeItem { // A long list uses one row's controls for another as it scrolls.
			inner.Key = own.Key + inner.Key
		}
		inner.Depth++
		items = append(items, inner)
	}
	return items
}

// wholeRow returns a row as readRow would, and asks again only if a part of it was out of view.
func (q *query) wholeRow(b *branch) *branch {
	whole := !b.scrolls && !b.is(RoleTreeItem)
	for inner := range b.all() {
		whole = whole && !inner.scrolls
	}
	if whole {
		return b
	}
	return q.readRow(b.Node)
}

func (q *query) controlsInRow(b *branch) (items []screen.Item) {
	if b.is(RoleTreeItem) {
		return slices.DeleteFunc(q.itemsIn(b), func(inner screen.Item) bool { return inner.Key == "" })
	}
	for _, child := range b.children {
		if child.isControl() && !child.is(screen.RoleCell) {
			items = append(items, q.itemsOf(child)...)
		} else {
			items = append(items, q.controlsInRow(child)...)
		}
	}
	return items
}

// joinCells makes one row of the cells that stand side by side, straight in a table.
func joinCells(parts [][]screen.Item) (joined [][]screen.Item) {
	isCell := func(item screen.Item) bool { return item.Role == screen.RoleCell && !item.InSheet }
	for _, part := range parts {
		last := len(joined) - 1
		if last < 0 || !isCell(part[0]) || !isCell(joined[last][0]) || !screen.InLine(part[0].Box, joined[last][0].Box) {
			joined = append(joined, part)
			continue
		}
		row, words := &joined[last][0], cmp.Or(part[0].Value, part[0].Name)
		row.Row, row.Key, row.Extent = append(row.Row, words), row.Key+"\x00"+words, row.Extent.Union(part[0].Extent)
		joined[last] = append(joined[last], part[1:]...)
	}
	return joined
}

// group lists a bar, a list or a document, with what it holds one level deeper.
func (q *query) group(b *branch) []screen.Item {
	inner, box := q.itemsIn(b), b.Box.Intersect(b.clip)
	own := screen.Item{Key: b.ID, Group: true, Extent: box, Note: leftOut(b, inner)}
	own.Element = screen.Element{ID: b.ID, Role: b.Role, Name: b.Name, Box: box, InBar: b.is(RoleToolBar)}
	if len(inner) == 0 && own.Note == "" {
		return nil
	}
	for i := range inner {
		inner[i].Depth++
	}
	return append([]screen.Item{own}, inner...)
}

// leftOut says how much of a group its items are.
func leftOut(b *branch, items []screen.Item) string {
	rows := slices.DeleteFunc(slices.Clone(items), func(item screen.Item) bool { return !Node{Element: item.Element}.isRow() })
	switch {
	case len(rows) > 0 && rows[0].InSheet:
		return fmt.Sprintf("only %s to %s are listed", rows[0].Name, rows[len(rows)-1].Name)
	case b.more && len(rows) == 0:
		return "its rows could not be read; work it by its pixels"
	case b.isList() && b.Rows > len(rows):
		return fmt.Sprintf("only %d of its %d are listed", len(rows), b.Rows)
	case b.more || b.scrolls && (b.isList() || b.is(RoleDocument)):
		return "more are out of view"
	}
	return ""
}
