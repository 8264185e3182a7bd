// Package controltree reads windows through any accessibility service that
// describes them as a tree. Its [Reader] is a [screen.Reader], a
// [screen.ContextReader] and a [screen.Outliner]. It walks only what is in view,
// bounds the cost of long lists, joins rows, makes keys and gives up on an
// application that hangs, all in code that runs on any system.
//
// To adapt a service, implement [Tree] and pass its constructor to [NewReader]:
//
//   - Turn each element into a [Node]. Its Role is one of this package's or of
//     package screen's, any other plain word for a control, or "" for a container.
//   - If the service can list the rows that a list has in view, have Children
//     return those, and set the list's Rows. If it cannot, implement [Stepper] too.
//   - Return [errors.ErrUnsupported] from Selection and Text where there is no answer,
//     and [screen.ErrStalled] from any method if the application gives none in time.
//
// Package uia is such an adapter.
package controltree

import (
	"errors"
	"image"

	"chaperone/computer/screen"
)

// A Tree is the elements of one window, for the length of one question. One
// goroutine opens, uses and closes it. Any call may hang.
type Tree interface {
	// Window returns the root.
	Window() (Node, error)
	// At returns the innermost element at a point, or [screen.ErrCovered] if the
	// service would answer for another window that lies over it.
	At(image.Point) (Node, error)
	// Focused fails if the window lacks the keyboard.
	Focused() (Node, error)
	Parent(Node) (Node, error)
	// Children returns at most limit of them, and says whether there are more.
	Children(parent Node, limit int) (children []Node, more bool, err error)
	// Selection returns at most limit of a list's selected rows, in view or not, and the number of all.
	Selection(list Node, limit int) (rows []Node, total int, err error)
	// Text reads a field or a terminal, to at most limit characters of each part.
	Text(field Node, limit int) (Text, error)
	Close()
}

// A Stepper is a Tree that can go through a list row by row. Children is then not called for a list.
type Stepper interface {
	// Step returns [ErrNone] at the end.
	Step(from Node, to Direction) (Node, error)
}

// A Direction is where a [Stepper] goes.
type Direction int

// The directions.
const (
	FirstChild Direction = iota
	Next
	Previous
)

// ErrNone reports that there is no such element.
var ErrNone = errors.New("there is no such element")

// A Node is what an application says of one element.
type Node struct {
	// Handle is the Tree's own number for it.
	Handle int
	// Element needs an ID, also in a container. A label's Name is its text.
	screen.Element
	// Value is what a field or a cell holds, and HasValue says that this is known and whole.
	Value    string
	HasValue bool
	// Rows is how many a list has, in view or not, or 0 if that is unknown.
	Rows int

	// Offscreen need be set only where the Box does not show it.
	Offscreen bool
	// Default marks the button that Enter stands for.
	Default bool

	Focused, Selected, Disabled, Expanded bool
}

// Text is what a field holds. Of a password only the length counts, so dots will do.
type Text struct {
	// Value is a terminal's screen, and Shown the part of an editor's Value that is in view, if known.
	Value, Shown string
	Caret        int
	Selection    string
}

// The roles that shape a reading, beside those of package screen.
const (
	// Labels, with screen.RoleText.
	RoleHeading = "heading"
	RoleImage   = "img"

	// Lists, which may be of any length.
	RoleList  = "list"
	RoleTable = "table"
	RoleTree  = "tree"

	// A list's rows. Their columns are labels or have screen.RoleCell, which can also stand straight in a table.
	RoleOption   = "option"
	RoleRow      = "row"
	RoleTreeItem = "treeitem"

	// Groups, which have a line of their own in an outline. A document that can be edited is a screen.RoleTextBox.
	RoleDialog   = "dialog"
	RoleDocument = "document"
	RoleMenuBar  = "menubar"
	RoleToolBar  = "toolbar"

	// Containers. A scroll area cuts off what it holds.
	RoleScrollArea = "scrollarea"
	RoleStatusBar  = "statusbar"
	RoleTitleBar   = "titlebar"

	// Controls.
	RoleComboBox  = "combobox"
	RoleScrollBar = "scrollbar"
	RoleTab       = "tab"
)
