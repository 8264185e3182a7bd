package atspi

import (
	"fmt"
	"image"
	"slices"
	"strconv"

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
	child := &node{ref: v.refAt(list, p), parent: list, shift: list.shift, toolkit: list.toolkit}
	box := v.box(child)
	return placed{child, box}, child.ref != list.ref && p.In(box.Inset(-2*v.scale))
}

// probe returns the children that lie on a line across or down an area. To look
// at places costs the same however long the list is, and passes over hidden rows.
func (v *view) probe(list *node, area image.Rectangle, from image.Point, down bool) (found []placed) {
	for at, misses := from, 0; at.In(area) && misses < maxMisses && len(found) < maxInView; {
		next := at.Add(image.Pt(probeStep, probeStep).Mul(v.scale))
		child, ok := v.childAt(list, at)
		if misses++; ok && (len(found) == 0 || found[len(found)-1].box != child.box) {
			found, misses, next = append(found, child), 0, child.box.Max.Add(image.Pt(3, 3).Mul(v.scale))
		}
		if down {
			at.Y = max(at.Y+1, next.Y)
		} else {
			at.X = max(at.X+1, next.X)
		}
	}
	return found
}

// itemsInLong lists what is in view of a sheet, a table or a view of icons.
func (v *view) itemsInLong(list *node, clip image.Rectangle) []screen.Item {
	area := v.box(list).Intersect(clip)
	corner := area.Min.Add(image.Pt(3, 3).Mul(v.scale))
	if list.parent != nil && list.parent.role == roleSpreadsheet {
		return v.cellsInView(list, area, corner)
	}
	var rows []placed
	for _, indent := range []int{40, 8, 80} { // Icons stand off the edge, and a tree is indented.
		if rows = v.probe(list, area, corner.Add(image.Pt(min(indent*v.scale, area.Dx()/2), 0)), true); rows != nil {
			break
		}
	}
	return joinRows(slices.Concat(v.headers(list, area), slices.Concat(each(rows, func(first placed) []screen.Item {
		cells := []placed{first}
		if first.box.Max.X < area.Max.X-probeStep*v.scale || first.box.Min.X > area.Min.X+probeStep*v.scale {
			cells = v.probe(list, area, image.Pt(corner.X, (first.box.Min.Y+first.box.Max.Y)/2), false)
		}
		return slices.Concat(each(cells, func(cell placed) []screen.Item {
			if n := v.node(cell.ref, list); n != nil && n.isControl() {
				return v.withInnerControls(n, v.item(n, cell.box.Intersect(area)), area)
			} else if n != nil {
				return v.itemsOf(n, area)
			}
			return nil
		})...)
	})...)))
}

func (v *view) headers(table *node, area image.Rectangle) (items []screen.Item) {
	if !v.offers(table, "Table") {
		return nil
	}
	for column := range min(property[int32](v.query, table.ref, "Table", "NColumns"), maxCells) {
		if n := v.node(call[ref](v.query, table.ref, prefix+"Table.GetColumnHeader", column), table); n != nil && n.isControl() {
			if box := v.box(n); box.Overlaps(area) {
				items = append(items, v.item(n, box.Intersect(area)))
			}
		}
	}
	return items
}

// position returns the row and the column of a sheet's cell, counted from 0.
func position(name string) (row, column int32, ok bool) {
	parts := cellName.FindStringSubmatch(name)
	if parts == nil {
		return 0, 0, false
	}
	number, err := strconv.ParseInt(parts[2], 10, 32)
	for _, letter := range parts[1] {
		column = 26*column + letter - 'A' + 1
	}
	return int32(number) - 1, column - 1, err == nil && number > 0
}

// cellsInView measures one row and one column, which place all the other cells.
func (v *view) cellsInView(sheet *node, area image.Rectangle, corner image.Point) []screen.Item {
	type edge struct {
		name string
		box  image.Rectangle
	}
	edges := each([]bool{true, false}, func(down bool) []edge {
		return each(v.probe(sheet, area, corner, down), func(cell placed) edge { return edge{cellName.FindString(v.name(cell.ref)), cell.box} })
	})
	var cells []edge
	for _, row := range edges[0] {
		for _, column := range edges[1] {
			if number, letters := cellName.FindStringSubmatch(row.name), cellName.FindStringSubmatch(column.name); number != nil && letters != nil {
				cells = append(cells, edge{letters[1] + number[2], image.Rect(column.box.Min.X, row.box.Min.Y, column.box.Max.X, row.box.Max.Y).Intersect(area)})
			}
		}
	}
	return each(cells, func(cell edge) screen.Item {
		row, column, _ := position(cell.name)
		object, id := call[ref](v.query, sheet.ref, prefix+"Table.GetAccessibleAt", row, column), sheet.parent.id()+cell.name
		return screen.Item{Key: sheet.id() + cell.name, Extent: cell.box, Part: screen.Part{
			Element: screen.Element{ID: id, Role: screen.RoleCell, Name: cell.name, Box: cell.box, InSheet: true},
			Value:   call[string](v.query, object, prefix+"Text.GetText", int32(0), int32(-1)),
		}}
	})
}

// leftOut says how much of a long list its items are.
func (v *view) leftOut(list *node, items []screen.Item) string {
	if last := items[len(items)-1]; last.InSheet {
		return fmt.Sprintf("only %s to %s are in view", items[0].Name, last.Name)
	}
	total := property[int32](v.query, list.ref, "Accessible", "ChildCount")
	if v.offers(list, "Table") {
		total = property[int32](v.query, list.ref, "Table", "NRows")
	}
	shown := len(slices.DeleteFunc(slices.Clone(items), func(item screen.Item) bool { return item.Depth > 0 || item.Role == "columnheader" }))
	if int(total) <= shown {
		return ""
	}
	return fmt.Sprintf("only %d of its %d are in view", shown, total)
}
