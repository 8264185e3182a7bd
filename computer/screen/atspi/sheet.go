package atspi

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"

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
	isCursor := func(cell *node) bool { return cell.is(stateFocused) }
	if cell := first(v.nodes(guesses, sheet), isCursor); cell != nil {
		return cell
	}
	// Newer versions of LibreOffice do not describe the Name Box.
	for cells := range slices.Chunk(v.cellsInView(sheet, v.box(sheet)), 2*maxAsking) {
		if cell := first(v.nodes(each(cells, func(cell sheetCell) ref { return v.cellRef(sheet, cell) }), sheet), isCursor); cell != nil {
			return cell
		}
	}
	return nil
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

// A sheetCell is a cell that is in view.
type sheetCell struct {
	name string
	box  image.Rectangle
}

// cellsInView measures one row and one column, which place all the other cells.
func (v *view) cellsInView(sheet *node, area image.Rectangle) (cells []sheetCell) {
	edges := each([]bool{true, false}, func(down bool) []sheetCell {
		return each(v.probe(sheet, area, v.cornerOf(area), down), func(cell placed) sheetCell {
			return sheetCell{cellName.FindString(v.name(cell.ref)), cell.box}
		})
	})
	for _, row := range edges[0] {
		for _, column := range edges[1] {
			if number, letters := cellName.FindStringSubmatch(row.name), cellName.FindStringSubmatch(column.name); number != nil && letters != nil {
				cells = append(cells, sheetCell{letters[1] + number[2], image.Rect(column.box.Min.X, row.box.Min.Y, column.box.Max.X, row.box.Max.Y).Intersect(area)})
			}
		}
	}
	return cells
}

func (v *view) cellRef(sheet *node, cell sheetCell) ref {
	row, column, _ := position(cell.name)
	return call[ref](v.query, sheet.ref, prefix+"Table.GetAccessibleAt", row, column)
}

func (v *view) itemsInSheet(sheet *node, area image.Rectangle) []screen.Item {
	return each(v.cellsInView(sheet, area), func(cell sheetCell) screen.Item {
		return screen.Item{Key: sheet.id() + cell.name, Extent: cell.box, Part: screen.Part{
			Element: screen.Element{ID: sheet.parent.id() + cell.name, Role: screen.RoleCell, Name: cell.name, Box: cell.box, InSheet: true},
			Value:   call[string](v.query, v.cellRef(sheet, cell), prefix+"Text.GetText", int32(0), int32(-1)),
		}}
	})
}
