package atspi

import (
	"slices"
	"strings"

	"chaperone/computer/screen"
)

// document returns the word processor's document that a node is or lies in, or nil.
// It is one field to its user, though its text, its focus and its selection are its paragraphs'.
func (n *node) document() *node {
	for ; n != nil; n = n.parent {
		if n.role == roleTextDocument && n.is(stateEditable) {
			return n
		}
	}
	return nil
}

// readDocument fills in a Part with the paragraphs that are in view.
func (v *view) readDocument(p *screen.Part, document *node) {
	var values, selections []string
	for _, paragraph := range each(v.paragraphsIn(document), func(n *node) (own screen.Part) {
		if own.Value, own.Selection = v.valueOf(n.ref), v.selection(n); n.is(stateFocused) {
			own.Caret = 1 + int(property[int32](v.query, n.ref, "Text", "CaretOffset"))
		}
		return own
	}) {
		if paragraph.Caret > 0 {
			p.Caret = len([]rune(strings.Join(values, ""))) + len(values) + paragraph.Caret - 1
		}
		if values = append(values, paragraph.Value); paragraph.Selection != "" {
			selections = append(selections, paragraph.Selection)
		}
	}
	p.Value, p.Selection = strings.Join(values, "\n"), strings.Join(selections, "\n")
}

// paragraphsIn goes into tables and frames too, in the order of the text.
func (v *view) paragraphsIn(n *node) []*node {
	if n.role == roleParagraph || n.role == roleHeading {
		return []*node{n}
	}
	return slices.Concat(each(v.children(n), v.paragraphsIn)...)
}
