package controltree

import (
	"image"
	"slices"

	"chaperone/computer/screen"
)

func (n Node) is(roles ...string) bool { return slices.Contains(roles, n.Role) }

func (n Node) isLabel() bool { return n.is(screen.RoleText, RoleHeading, RoleImage) }

func (n Node) isList() bool { return n.is(RoleList, RoleTable, RoleTree) }

// isRow also holds for a cell, as some services have one role for both.
func (n Node) isRow() bool { return n.is(RoleOption, RoleRow, RoleTreeItem, screen.RoleCell) }

func (n Node) isGroup() bool {
	return n.isList() || n.is(RoleDialog, RoleDocument, RoleMenuBar, RoleToolBar)
}

func (n Node) isControl() bool {
	return !n.isLabel() && !n.isGroup() && !n.is("", RoleScrollArea, RoleStatusBar, RoleTitleBar)
}

func (n Node) holdsText() bool { return n.TakesText() || n.is(screen.RoleTerminal) }

// reachesOut reports whether a node's children lie outside its box, and so may be in view when it is not.
func (n Node) reachesOut() bool { return n.is(RoleTab) || n.is(RoleTreeItem) && n.Expanded }

// showsIn gives the benefit of the doubt to a node with no place.
func (n Node) showsIn(clip image.Rectangle) bool {
	return !n.Offscreen && (n.Box.Empty() || n.Box.Overlaps(clip))
}

// element is the zero Element for all but controls and labels.
func (n Node) element() screen.Element {
	if !n.isControl() && !n.isLabel() {
		return screen.Element{}
	}
	if n.TakesText() && n.Name == n.Value { // A field with no label may go by its text.
		n.Name = ""
	}
	return n.Element
}
