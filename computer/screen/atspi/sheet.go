package atspi

import (
	"fmt"
	"regexp"

	"chaperone/computer/screen"
)

var cellName = regexp.MustCompile(`([A-Z]{1,3})(\d+)`)

// editedCell returns the panel that a spreadsheet lays over a cell to edit it,
// if the node is its text. That text claims a place at the sheet's edge.
func (n *node) editedCell() *node {
	if p := n.parent; n.is(stateEditable) && p != nil && p.role != roleTable && p.parent != nil && p.parent.role == roleSpreadsheet {
		return p
	}
	return nil
}

func (v *view) selectedCell(sheet *node, index int32) ref {
	return call[ref](v.query, sheet.ref, prefix+"Selection.GetSelectedChild", index)
}

// cursorCell returns the cell that typing would go to, or nil. A spreadsheet does
// not tell it, so the Name Box and the selection give guesses, and the cell confirms one.
func (v *view) cursorCell(sheet *node) *node {
	var guesses []ref
	for _, n := range v.walk(v.children(v.top), func(n *node) bool {
		isLongBar := n.role == roleToolBar && property[int32](v.query, n.ref, "Accessible", "ChildCount") > maxCells
		return outsideTables(n) && n.role != roleMenuBar && n.role != roleStatusBar && !isLongBar
	}) {
		if !n.is(stateEditable) || !n.liesIn(roleToolBar) || !v.offers(n, "Text") {
			continue
		}
		row, column, ok := position(v.valueOf(n.ref))
		if ok && row < property[int32](v.query, sheet.ref, "Table", "NRows") && column < property[int32](v.query, sheet.ref, "Table", "NColumns") {
			guesses = append(guesses, call[ref](v.query, sheet.ref, prefix+"Table.GetAccessibleAt", row, column))
		}
	}
	if count := property[int32](v.query, sheet.ref, "Selection", "NSelectedChildren"); count > 0 {
		guesses = append(guesses, v.selectedCell(sheet, 0), v.selectedCell(sheet, count-1))
	}
	return first(v.nodes(guesses, sheet), func(cell *node) bool { return cell.is(stateFocused) })
}

// selectedCells names a spreadsheet's selection by its first and last cell.
// With none it names the cursor's cell, unless that is known.
func (v *view) selectedCells(sheet *node, known bool) []screen.Part {
	count := property[int32](v.query, sheet.ref, "Selection", "NSelectedChildren")
	cell := &node{ref: v.selectedCell(sheet, 0), shift: sheet.shift}
	if !cell.exists() && known {
		return nil
	} else if !cell.exists() {
		if cell, count = v.cursorCell(sheet), 1; cell == nil {
			return nil
		}
	}
	p := screen.Part{Element: screen.Element{Name: v.name(cell.ref), Box: v.box(cell), InSheet: true}}
	switch {
	case count == 1:
		p.Value = v.valueOf(cell.ref)
	case count > 1:
		last := &node{ref: v.selectedCell(sheet, count-1), shift: sheet.shift}
		p.Name, p.Box = fmt.Sprintf("%s to %s (%d cells)", p.Name, v.name(last.ref), count), p.Box.Union(v.box(last))
	default: // too many for it to count
		p.Name += " and very many more"
	}
	return []screen.Part{p}
}
