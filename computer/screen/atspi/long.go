package atspi

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"chaperone/computer/screen"
)

const (
	// maxInView bounds the rows, and the cells of each, that are read.
	maxInView = 120
	// probeStep is how far the search moves on from a point with nothing at it, in
	// the toolkit's pixels, and maxMisses how often in a row it does so.
	probeStep, maxMisses = 12, 9
)

// A placed node is one with its box.
type placed struct {
	*node
	box image.Rectangle
}

// childAt returns the child that a long list has at a point, without its role and states.
func (v *view) childAt(list *node, p image.Point) (placed, bool) {
	child := &node{ref: v.refAt(list, p), parent: list, shift: list.shift, zoom: list.zoom, toolkit: list.toolkit}
	box := v.box(child)
	return placed{child, box}, child.ref != list.ref && p.In(box.Inset(v.pixels(-2)))
}

// probe returns the children that lie on a line across or down an area. To look
// at places costs the same however long the list is, and passes over hidden rows.
func (v *view) probe(list *node, area image.Rectangle, from image.Point, down bool) (found []placed) {
	for at, misses := from, 0; at.In(area) && misses < maxMisses && len(found) < maxInView; {
		next := at.Add(image.Pt(probeStep, probeStep).Mul(v.pixels(1)))
		child, ok := v.childAt(list, at)
		if misses++; ok && (len(found) == 0 || found[len(found)-1].box != child.box) {
			found, misses, next = append(found, child), 0, child.box.Max.Add(image.Pt(3, 3).Mul(v.pixels(1)))
		}
		if down {
			at.Y = max(at.Y+1, next.Y)
		} else {
			at.X = max(at.X+1, next.X)
		}
	}
	return found
}

func (v *view) cornerOf(area image.Rectangle) image.Point {
	return area.Min.Add(image.Pt(3, 3).Mul(v.pixels(1)))
}

// itemsInLong lists what is in view of a sheet, a table or a view of icons.
func (v *view) itemsInLong(list *node, clip image.Rectangle) []screen.Item {
	area := v.box(list).Intersect(clip)
	if list.parent != nil && list.parent.role == roleSpreadsheet {
		return v.itemsInSheet(list, area)
	}
	return joinRows(slices.Concat(v.headers(list, area), slices.Concat(each(v.inLong(list, area), func(cell placed) []screen.Item {
		if n := v.node(cell.ref, list); n != nil && n.isControl() {
			return v.withInnerControls(n, v.item(n, cell.box.Intersect(area)), area)
		} else if n != nil {
			return v.itemsOf(n, area)
		}
		return nil
	})...)))
}

// inLong returns the children of a long list that lie in an area, row by row.
func (v *view) inLong(list *node, area image.Rectangle) []placed {
	corner := v.cornerOf(area)
	var rows []placed
	for _, indent := range []int{40, 8, 80} { // Icons stand off the edge, and a tree is indented.
		if rows = v.probe(list, area, corner.Add(image.Pt(min(v.pixels(indent), area.Dx()/2), 0)), true); rows != nil {
			break
		}
	}
	return slices.Concat(each(rows, func(first placed) []placed {
		if first.box.Max.X < area.Max.X-v.pixels(probeStep) || first.box.Min.X > area.Min.X+v.pixels(probeStep) {
			return v.probe(list, area, image.Pt(corner.X, (first.box.Min.Y+first.box.Max.Y)/2), false)
		}
		return []placed{first}
	})...)
}

// focusInLong returns the child of a long list that keys go to, or nil. Qt does not tell what is selected.
func (v *view) focusInLong(list *node) *node {
	if list.toolkit != qt {
		return v.node(call[ref](v.query, list.ref, prefix+"Selection.GetSelectedChild", int32(0)), list)
	}
	return first(v.nodes(each(v.inLong(list, v.box(list)), func(cell placed) ref { return cell.ref }), list), func(n *node) bool { return n.is(stateFocused) })
}

// headerAt returns the header of a table's column or row at a point, which Qt's hit test leaves out, or else the table.
func (v *view) headerAt(table *node, p image.Point) *node {
	if table.toolkit != qt || !v.offers(table, "Table") {
		return table
	}
	headers := v.columnHeaders(table)
	if beside := v.probe(table, v.box(table), p, false); beside != nil {
		row := call[int32](v.query, table.ref, prefix+"Table.GetRowAtIndex", call[int32](v.query, beside[0].ref, prefix+"Accessible.GetIndexInParent"))
		headers = append(headers, v.nodes([]ref{call[ref](v.query, table.ref, prefix+"Table.GetRowHeader", row)}, table)...)
	}
	return cmp.Or(first(headers, func(n *node) bool { return p.In(v.box(n)) }), table)
}

func (v *view) columnHeaders(table *node) (headers []*node) {
	for column := range min(property[int32](v.query, table.ref, "Table", "NColumns"), maxCells) {
		if n := v.node(call[ref](v.query, table.ref, prefix+"Table.GetColumnHeader", column), table); n != nil && n.isControl() {
			headers = append(headers, n)
		}
	}
	return headers
}

func (v *view) headers(table *node, area image.Rectangle) (items []screen.Item) {
	if !v.offers(table, "Table") {
		return nil
	}
	for _, n := range v.columnHeaders(table) {
		if box := v.box(n); box.Overlaps(area) {
			items = append(items, v.item(n, box.Intersect(area)))
		}
	}
	return items
}

// leftOut says how much of a long list its items are.
func (v *view) leftOut(list *node, items []screen.Item) string {
	if len(items) == 0 {
		return "its contents could not be read; work it by its pixels"
	} else if last := items[len(items)-1]; last.InSheet {
		return fmt.Sprintf("only %s to %s are in view", items[0].Name, last.Name)
	}
	total := property[int32](v.query, list.ref, "Accessible", "ChildCount")
	if v.offers(list, "Table") {
		total = property[int32](v.query, list.ref, "Table", "NRows")
	}
	shown := len(slices.DeleteFunc(slices.Clone(items), func(item screen.Item) bool { return item.Depth > 0 || item.Role == screen.RoleColumnHeader }))
	if int(total) <= shown {
		return ""
	}
	return fmt.Sprintf("only %d of its %d are in view", shown, total)
}
