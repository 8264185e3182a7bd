package controltree

import (
	"cmp"
	"slices"

	"chaperone/computer/screen"
)

// maxColumns is how many of a row's are kept.
const maxColumns = 12

// columns returns the words of a row, from its cells and labels. The first are its name.
func (b *branch) columns() []string {
	words := b.innerWords()
	// A row's own name is either that of a column, or all of them run together.
	if i := slices.Index(words, b.Name); i > 0 {
		words = slices.Insert(slices.Delete(words, i, i+1), 0, b.Name)
	} else if i < 0 && (len(words) < 2 || b.is(RoleOption, RoleTreeItem)) && cmp.Or(b.Name, b.Value) != "" {
		words = slices.Insert(words, 0, cmp.Or(b.Name, b.Value))
	}
	return words[:min(len(words), maxColumns)]
}

func (b *branch) innerWords() (words []string) {
	for _, child := range b.children {
		inner := child.innerWords()
		switch {
		case child.is(screen.RoleCell) && child.Value != "": // Its name is then its column's.
			inner = []string{child.Value}
		case child.is(screen.RoleText, RoleHeading), child.is(screen.RoleCell) && len(child.children) == 0:
			inner = []string{child.Name}
		case child.is("link") && child.Name != "":
			inner = []string{child.Name}
		case child.isControl() && !child.is(screen.RoleCell):
			continue
		}
		words = append(words, slices.DeleteFunc(inner, func(word string) bool { return word == "" })...)
	}
	return words
}

// rowElement describes a row whose children have been read. One with several columns is a cell, as in a list of files.
func (b *branch) rowElement() (e screen.Element, others []string) {
	if e = b.element(); e.InSheet {
		return e, nil
	}
	if words := b.columns(); len(words) > 0 {
		e.Name, others = words[0], words[1:]
	}
	if b.is(RoleRow) || b.is(RoleOption) && len(others) > 0 {
		e.Role = screen.RoleCell
	}
	return e, others
}

// readRow reads all of a row's columns, also those out of view, so that scrolling sideways does not rename it.
func (q *query) readRow(n Node) *branch {
	row := &branch{Node: n, clip: everywhere}
	if !n.InSheet && !n.is(RoleTreeItem) { // A tree's item has other items as its children.
		q.fill(row, everywhere, only(func(b *branch) bool { return !b.isList() }), 0)
	}
	return row
}
