package page

import (
	"context"

	"chaperone/agent/tool"
)

// A Reach says how much of what stands around an element bears on the input.
type Reach string

// The reaches. Each has the address, and the row if there is one.
const (
	// PlaceOnly is for a link, whose destination says what it does.
	PlaceOnly Reach = "place"
	// FieldOnly is for filling in a field, which sends none of the others.
	FieldOnly  Reach = "field"
	Everything Reach = "all"
)

// A ContextQuery says how to measure a [Context].
type ContextQuery struct {
	Reach Reach `json:"reach"`
	// Keys adds the caret.
	Keys bool `json:"keys"`
	// Again reads the same row, dialog or form as the last query without it.
	Again bool `json:"again"`
	// Unseen adds the words that are not drawn.
	Unseen bool `json:"unseen"`
}

// A Context is a [tool.Context] as the page has it, passwords included.
type Context struct {
	Kind                                   tool.ContextKind
	Title, Selection, Caret, Page, Address string
	Words, Selected                        []string
	Fields                                 []Field
	// Box is in the coordinates of the tab's viewport.
	Box Box
}

// A Field is one value in a [Context].
type Field struct {
	ID, Name, Value                                     string
	Own, Hidden, Ticked, Chosen, Password, Secret, Card bool
}

// Frame returns the frame element that the element's document is in, or zero.
func (e Element) Frame() Element { return e.Doc.parent() }

// Context measures what stands around the element.
func (e Element) Context(ctx context.Context, query ContextQuery) (Context, error) {
	found, err := call[Context](ctx, e.Doc, "context", struct {
		idArgs
		ContextQuery
	}{idArgs{e.ID}, query})
	if err != nil || query.Again {
		return found, err
	}
	lifted, err := Spot{Element: e, Box: found.Box}.lift(ctx, false)
	found.Box = lifted.Box
	return found, err
}
