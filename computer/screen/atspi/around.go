package atspi

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

const (
	// maxParts is the most that Around describes, and maxValue the most characters of each.
	maxParts, maxValue = 300, 20_000
	// maxRows and maxCells bound what is read of a table.
	maxRows, maxCells = 20, 12
	// pageReach is how far above and below the element a web page is read, in pixels.
	pageReach = 250
)

// Around implements [screen.ContextReader].
func (r *Reader) Around(ctx context.Context, w screen.Window, e screen.Element) (screen.Around, error) {
	return read(ctx, r, w, func(v *view) (around screen.Around) {
		if v.top == nil {
			return around
		}
		var parts []*node
		for _, n := range v.walk(v.children(v.top), func(n *node) bool { return v.bearsOn(n, e) }) {
			switch item := n.role == roleListItem || slices.Contains([]string{"icon", "treeitem"}, cmp.Or(controls[n.role], captions[n.role])); {
			case n.is(stateManages):
				around.Selected = append(around.Selected, v.selectedIn(n, e)...)
				if (e.Role == screen.RoleCell || e.Role == screen.RoleRowHeader) && e.Box.Overlaps(v.box(n)) {
					around.Row = v.rowIn(n, e.Box)
				}
			case item && n.is(stateSelected):
				around.Selected = append(around.Selected, screen.Part{Element: v.element(n)})
			case !item && (n.roleName() != "" || captions[n.role] != "") && n.role != roleScrollBar && len(parts) < maxParts:
				parts = append(parts, n)
			}
		}
		around.Parts = each(parts, v.part)
		return around
	})
}

// bearsOn reports whether what is inside a node may belong to an element's context.
func (v *view) bearsOn(n *node, e screen.Element) bool {
	switch {
	case n.is(stateManages), n.role == roleMenuBar, n.role == roleStatusBar:
		return false
	case n.role == roleFrame && v.scale > 0 && v.box(n).Empty(): // Qt puts a panel behind a tab by moving it out of the window.
		return false
	case n.role == roleToolBar:
		return e.Box.Overlaps(v.box(n))
	case n.liesIn(roleWebDocument) && !v.box(n).Overlaps(image.Rect(v.window.Area.Min.X, e.Box.Min.Y-pageReach, v.window.Area.Max.X, e.Box.Max.Y+pageReach)):
		return false
	}
	return n.roleName() == "" || slices.Contains([]role{rolePageTab, roleListItem, roleSpreadsheet, roleCell}, n.role)
}

func (n *node) liesIn(outer role) bool {
	return n.parent != nil && (n.parent.role == outer || n.parent.liesIn(outer))
}

func (v *view) part(n *node) screen.Part {
	if n.roleName() == "" { // a label in a row is not that row
		return screen.Part{Element: screen.Element{ID: n.id(), Role: screen.RoleText, Name: v.title(n), Box: v.box(n), InBar: n.liesIn(roleToolBar)}}
	}
	p := screen.Part{Element: v.element(n)}
	switch {
	case n.role == roleSpreadsheet:
		return screen.Part{}
	case n.role == roleTextDocument:
		v.readDocument(&p, n)
	case p.Password:
		p.Value = strings.Repeat("•", int(min(max(property[int32](v.query, n.ref, "Text", "CharacterCount"), 0), maxValue)))
	case (p.TakesText() || p.InSheet) && v.offers(n, "Text"):
		p.Value = v.valueOf(n.ref)
		if n.is(stateFocused) {
			p.Caret, p.Selection = int(property[int32](v.query, n.ref, "Text", "CaretOffset")), v.selection(n)
		}
	case n.role == roleComboBox:
		p.Value = v.name(n.ref)
		if n.toolkit == gtk4 && p.Value == p.Name { // Its value is the one row of a list inside it.
			if shown := first(v.walk(v.children(n), outsideTables), func(n *node) bool { return n.role == roleLabel && n.liesIn(roleListItem) }); shown != nil {
				p.Value = v.title(shown)
			}
		}
	}
	return p
}

func (q *query) valueOf(object ref) string {
	return q.textOf(object, 0, property[int32](q, object, "Text", "CharacterCount"))
}

func (q *query) textOf(object ref, start, end int32) string {
	return call[string](q, object, prefix+"Text.GetText", start, min(end, start+maxValue))
}

func (q *query) selection(n *node) string {
	if call[int32](q, n.ref, prefix+"Text.GetNSelections") < 1 {
		return ""
	}
	var start, end int32
	q.ask(n.ref, prefix+"Text.GetSelection", []any{int32(0)}, &start, &end)
	return q.textOf(n.ref, min(start, end), max(start, end))
}

// rowIn reads the cells that are on screen at the height of a box.
func (v *view) rowIn(table *node, cell image.Rectangle) (row []screen.Part) {
	area, gap := v.box(table), v.pixels(3)
	for at := image.Pt(area.Min.X+gap, cell.Min.Y+cell.Dy()/2); at.X < area.Max.X && len(row) < maxCells; {
		found := v.hit(table, at)
		for found.parent != table && found != table {
			found = found.parent
		}
		p := screen.Part{Element: v.element(found)}
		at.X = max(at.X+4*gap, p.Box.Max.X+gap)
		if found.role != roleCell || len(row) > 0 && row[len(row)-1].ID == p.ID {
			continue
		}
		if p.Value = p.Name; p.InSheet {
			p.Value = v.valueOf(found.ref)
		}
		row = append(row, p)
	}
	return row
}

// selectedIn reads a table's selected rows, on screen or not.
func (v *view) selectedIn(table *node, e screen.Element) []screen.Part {
	if table.parent.role == roleSpreadsheet {
		return v.selectedCells(table, e.InSheet)
	} else if !v.offers(table, "Table") {
		return nil
	}
	rows := call[[]int32](v.query, table.ref, prefix+"Table.GetSelectedRows")
	slices.Sort(rows)
	columns, area := min(property[int32](v.query, table.ref, "Table", "NColumns"), maxCells/2), v.box(table)
	selected := each(rows[:min(len(rows), maxRows)], func(row int32) (p screen.Part) {
		var names []string
		for column := range columns {
			cell := call[ref](v.query, table.ref, prefix+"Table.GetAccessibleAt", row, column)
			names = append(names, v.cellWords(cell))
			p.Box = p.Box.Union(v.box(&node{ref: cell, shift: table.shift, zoom: table.zoom}).Intersect(area))
		}
		p.Name = strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), tool.WordSeparator)
		return p
	})
	if len(rows) > maxRows {
		more := screen.Element{Name: fmt.Sprintf("and %d more", len(rows)-maxRows), ID: fmt.Sprint(rows), Box: area}
		selected = append(selected, screen.Part{Element: more})
	}
	return selected
}

// cellWords also reads a cell that is made of others, as of an icon and a name.
func (q *query) cellWords(cell ref) string {
	if name := q.name(cell); name != "" {
		return name
	}
	return cmp.Or(each(q.childRefs(cell), q.name)...)
}
