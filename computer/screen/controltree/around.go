package controltree

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

const (
	// maxParts is the most that Around describes, and maxValue the most characters of each.
	maxParts, maxValue = 300, 20_000
	// maxSelected is how many selected rows are named.
	maxSelected = 20
	// nearby is how far above and below the element a page or a list is read, in pixels.
	nearby = 250
	// longText is the length from which an editor may not have all its text in view.
	longText = 1000
)

// Around implements [screen.ContextReader].
func (r *Reader) Around(ctx context.Context, w screen.Window, e screen.Element) (screen.Around, error) {
	return ask(ctx, r, w, func(q *query) (around screen.Around) {
		for b := range q.readWindow(w.Area, near(e)).all() {
			switch {
			case b.isList():
				around.Selected = append(around.Selected, q.selectedIn(b)...)
			case b.isRow() && e.Role == screen.RoleCell:
				around.Row = append(around.Row, q.cellsBeside(b, e)...)
			case b.is(RoleImage, RoleScrollBar) || len(around.Parts) == maxParts:
			case b.isRow():
				if words := cmp.Or(b.Value, b.Name); words != "" && !b.InSheet && (b.Value != "" || b.innerWords() == nil) {
					around.Parts = append(around.Parts, screen.Part{Element: screen.Element{ID: b.ID, Role: screen.RoleText, Name: words, Box: b.Box}})
				}
			case b.isControl() || b.isLabel() && !b.parent.isLabel():
				p, _ := q.part(b)
				if b.isLabel() {
					p.Role = screen.RoleText
				}
				around.Parts = append(around.Parts, p)
			}
		}
		slices.SortStableFunc(around.Row, func(a, b screen.Part) int { return cmp.Compare(a.Box.Min.X, b.Box.Min.X) })
		return around
	})
}

// near is the scope of what may belong to an element's context.
func near(e screen.Element) scope {
	band := func(clip image.Rectangle, margin int) image.Rectangle {
		return clip.Intersect(image.Rect(clip.Min.X, e.Box.Min.Y-margin, clip.Max.X, e.Box.Max.Y+margin))
	}
	return func(b *branch, clip image.Rectangle) image.Rectangle {
		switch holdsIt := e.Box.Overlaps(b.Box); {
		case b.is(RoleMenuBar, RoleStatusBar, RoleTitleBar), b.is(RoleToolBar) && !holdsIt:
			return image.Rectangle{}
		case b.isList() && !holdsIt && !b.liesIn(RoleDocument): // A page's lists hold its words too.
			return image.Rectangle{}
		case b.isControl() && !b.isRow() && !b.is(RoleTab, RoleComboBox):
			return image.Rectangle{}
		case b.isList() && holdsIt && e.Role == screen.RoleCell:
			return band(clip, 0)
		case b.isList(), b.is(RoleDocument):
			return band(clip, nearby)
		}
		return clip
	}
}

// part describes a control or a label. For an editor it also returns the text in view, if that is not all.
func (q *query) part(b *branch) (p screen.Part, shown string) {
	p.Element = b.element()
	p.InBar = b.liesIn(RoleToolBar)
	if !b.isLabel() && !b.is("link") {
		p.Value = b.Value
	}
	if b.holdsText() && (b.Focused || !b.HasValue || b.Password || len(b.Value) > longText) && q.ok(nil) {
		if text, err := q.tree.Text(b.Node, maxValue); q.answered(err) {
			if p.Value = cmp.Or(text.Value, p.Value); b.Focused {
				p.Caret, p.Selection = text.Caret, text.Selection
			}
			if len(p.Value) > longText && len(text.Shown) < len(p.Value) {
				shown = text.Shown
			}
		}
	}
	if b.Password {
		p.Value, p.Selection, shown = dots(p.Value), dots(p.Selection), ""
	}
	return p, shown
}

func dots(text string) string { return strings.Repeat("•", utf8.RuneCountInString(text)) }

// cellsBeside returns the columns of a row or a cell, if it is in line with the element.
func (q *query) cellsBeside(b *branch, e screen.Element) (cells []screen.Part) {
	for outer := range b.ancestors() {
		if outer.isList() {
			break
		} else if outer.isRow() { // That one has given them.
			return nil
		}
	}
	if !screen.InLine(b.Box, e.Box) {
		return nil
	} else if b.InSheet {
		return []screen.Part{{Element: b.element(), Value: b.Value}}
	}
	row := q.wholeRow(b)
	words := row.columns()
	if len(row.children) == 0 && b.Value != "" {
		words = []string{b.Value}
	}
	for _, word := range words {
		cells = append(cells, screen.Part{Element: screen.Element{ID: b.ID, Role: screen.RoleCell, Name: word, Box: b.Box}, Value: word})
	}
	return cells
}

// selectedIn names a list's selected rows, in view or not.
func (q *query) selectedIn(list *branch) (selected []screen.Part) {
	rows, total, err := q.tree.Selection(list.Node, maxSelected)
	if !q.answered(err) {
		rows = nil
		for b := range list.all() {
			if b.isRow() && b.Selected && !b.parent.is(RoleRow) {
				rows = append(rows, b.Node)
			}
		}
		rows, total = rows[:min(len(rows), maxSelected)], len(rows)
	}
	for _, row := range rows {
		p := screen.Part{Element: screen.Element{Box: row.Box.Intersect(list.Box), InSheet: row.InSheet}}
		if p.Name = strings.Join(q.readRow(row).columns(), tool.WordSeparator); row.InSheet {
			p.Value = row.Value
		}
		selected = append(selected, p)
	}
	if total > len(rows) {
		more := screen.Element{Name: fmt.Sprintf("and %d more", total-len(rows)), Box: list.Box}
		selected = append(selected, screen.Part{Element: more})
	}
	return selected
}
