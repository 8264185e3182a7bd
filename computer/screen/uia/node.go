// Package uia is the [screen.Reader] of Windows, over UI Automation. All but the
// calls themselves is portable, so that it is tested on any system.
package uia

import (
	"cmp"
	"image"
	"strings"
	"unicode/utf8"

	"chaperone/computer/screen"
)

// A kind is a control type.
type kind int32

const (
	kindButton      kind = 50000
	kindComboBox    kind = 50003
	kindEdit        kind = 50004
	kindMenuItem    kind = 50011
	kindDataGrid    kind = 50028
	kindDataItem    kind = 50029
	kindDocument    kind = 50030
	kindSplitButton kind = 50031
	kindTable       kind = 50036
	kindTitleBar    kind = 50037
)

// controls gives the name of each kind that can be worked.
var controls = map[kind]string{
	kindButton: screen.RoleButton, 50002: "checkbox", kindComboBox: "combobox", kindEdit: screen.RoleTextBox, 50005: "link",
	50007: "option", kindMenuItem: screen.RoleMenuItem, 50013: "radio", 50014: "scrollbar", 50015: "slider", 50016: "spinbutton",
	50019: "tab", 50024: "treeitem", kindDataItem: screen.RoleCell, kindSplitButton: screen.RoleButton, 50035: "columnheader",
}

// captions gives the name of each kind that only shows something. Any kind in
// neither table is a container.
var captions = map[kind]string{50006: "img", 50020: "text"}

// A node is what an application says of one element.
type node struct {
	// handle is the tree's own number for it.
	handle int

	id                            string
	kind                          kind
	name, value, class, accessKey string
	box                           image.Rectangle

	password, focusable, focused, offscreen bool
	toggles, checked, opens, isDefault      bool
	// hasValue says that value is all of its text, and writable that this can be edited.
	hasValue, writable bool
}

// A tree is the elements of the desktop, for the length of one question. Any call may hang.
type tree interface {
	window(id uint64) (node, error)
	at(image.Point) (node, error)
	focused() (node, error)
	parent(node) (node, error)
	children(node) ([]node, error)
	close()
}

// control returns the node's role if it can be worked. A document is a field
// only if it can be edited, as a web page is one too.
func (n node) control() string {
	switch {
	case n.class == "TermControl":
		return screen.RoleTerminal
	case n.password, n.writable && (n.kind == kindDocument || n.kind == kindComboBox):
		return screen.RoleTextBox
	}
	return controls[n.kind]
}

func (n node) isTable() bool { return n.kind == kindDataGrid || n.kind == kindTable }

// element is the zero Element for a container.
func (n node) element() screen.Element {
	role := cmp.Or(n.control(), captions[n.kind])
	if role == "" {
		return screen.Element{}
	}
	e := screen.Element{
		ID: n.id, Role: role, Name: n.name, Box: n.box, Password: n.password, Focusable: n.focusable,
		Multiline: n.kind == kindDocument, Toggles: n.toggles, Checked: n.checked,
		Opens: n.opens && n.kind != kindSplitButton && role != screen.RoleTextBox,
	}
	if e.TakesText() && n.name == n.value { // A field with no label may go by its text.
		e.Name = ""
	}
	if letter := strings.TrimPrefix(strings.ToLower(n.accessKey), "alt+"); utf8.RuneCountInString(letter) == 1 {
		e.Mnemonic = letter
	}
	return e
}

func (n node) text(w screen.Window) screen.Text {
	t := screen.Text{ID: n.id, Box: n.box, Name: n.name, Masked: n.password}
	if !n.password {
		t.Value = n.value
		holdsText := n.kind == kindEdit || n.kind == kindDocument || n.class == "TermControl"
		t.Partial = n.isTable() || holdsText && !n.hasValue
	}
	if t.Box.Empty() {
		t.Box = w.Area
	}
	return t
}
