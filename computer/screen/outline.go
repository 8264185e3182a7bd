package screen

import (
	"cmp"
	"context"
	"fmt"
	"image"
)

// An Outliner is a Reader that can list all that a window has in view.
type Outliner interface {
	// Outline returns the Items in reading order. Its cost depends on the size of
	// the window, and not on that of a list or a sheet in it.
	Outline(ctx context.Context, w Window) ([]Item, error)
}

// An Item is a control, a label or a group of them.
type Item struct {
	Part
	// Key is the same in a later Outline for the same control with the same name in
	// the same row. A label has none.
	Key   string
	Depth int
	// Row has the text of the other cells in a cell's row, and Extent covers them too.
	Row    []string
	Extent image.Rectangle
	// Cells are those other cells, where they can be aimed at.
	Cells []Element
	// Column is set for one of those Cells that has been made an Item, to the heading above it.
	Column string
	// Shown is the part of a long Value that is in view.
	Shown string
	// Note says what a Group, or Shown, leaves out.
	Note string

	Group, Selected, Focused, Disabled, Expanded bool
}

// ReadingOrder compares two runs of Items by their places: by lines, and in a line from the left.
func ReadingOrder(first, second []Item) int {
	a, b := extentOf(first), extentOf(second)
	if InLine(a, b) {
		return cmp.Compare(a.Min.X, b.Min.X)
	}
	return cmp.Compare(a.Min.Y, b.Min.Y)
}

func extentOf(items []Item) (extent image.Rectangle) {
	for _, item := range items {
		extent = extent.Union(item.Extent)
	}
	return extent
}

// InLine reports whether two boxes stand side by side.
func InLine(a, b image.Rectangle) bool {
	return 2*(min(a.Max.Y, b.Max.Y)-max(a.Min.Y, b.Min.Y)) > min(a.Dy(), b.Dy())
}

// A Switcher is a Driver for a desktop whose applications may describe their
// windows only once they are asked to.
type Switcher interface {
	// SwitchOnNames asks them, until the Driver is closed or its process ends.
	SwitchOnNames(context.Context)
}

// ErrNeedsRestart reports an application that was started before SwitchOnNames, and did not follow it.
var ErrNeedsRestart = fmt.Errorf("%w until it is started again", ErrUnreadable)

// An Activator is a Driver that can raise a window and give it the focus.
type Activator interface {
	Activate(context.Context, Window) error
}

// A Marker is a Driver that can draw on the screen. What it draws is above all
// windows, takes no input and no focus, and is in no capture and no Stack.
type Marker interface {
	// SetMarks replaces what is drawn with pictures, each at its bounds. A pixel is
	// drawn if it is more than half opaque. It may be called at any time.
	SetMarks(pictures []*image.RGBA)
}
