// Package uia reads the windows of Windows, as a [controltree.Tree] over UI Automation.
package uia

import (
	"image"
	"strings"
	"unicode/utf8"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
)

// A kind is a control type.
type kind int32

const (
	kindButton      kind = 50000
	kindComboBox    kind = 50003
	kindEdit        kind = 50004
	kindText        kind = 50020
	kindDataItem    kind = 50029
	kindDocument    kind = 50030
	kindSplitButton kind = 50031
)

// roles has none for a container.
var roles = map[kind]string{
	kindButton:      screen.RoleButton,
	50002:           "checkbox",
	kindComboBox:    controltree.RoleComboBox,
	kindEdit:        screen.RoleTextBox,
	50005:           "link",
	50006:           controltree.RoleImage,
	50007:           controltree.RoleOption,
	50008:           controltree.RoleList,
	50010:           controltree.RoleMenuBar,
	50011:           screen.RoleMenuItem,
	50013:           "radio",
	50014:           controltree.RoleScrollBar,
	50015:           "slider",
	50016:           "spinbutton",
	50017:           controltree.RoleStatusBar,
	50019:           controltree.RoleTab,
	kindText:        screen.RoleText,
	50021:           controltree.RoleToolBar,
	50023:           controltree.RoleTree,
	50024:           controltree.RoleTreeItem,
	50028:           controltree.RoleTable,
	kindDataItem:    screen.RoleCell,
	kindDocument:    controltree.RoleDocument,
	kindSplitButton: screen.RoleButton,
	50035:           "columnheader",
	50036:           controltree.RoleTable,
	50037:           controltree.RoleTitleBar,
	50040:           controltree.RoleToolBar,
}

// A description is the properties of one element.
type description struct {
	id                            string
	kind                          kind
	name, value, class, accessKey string
	box                           image.Rectangle
	rows                          int
	// window is the element's own HWND, if it has one.
	window uintptr

	password, focusable, focused, offscreen, disabled bool
	toggles, checked, opens, expanded                 bool
	selected, isDefault, inSheet                      bool
	// hasValue says that value is all of its text, and writable that this can be edited.
	hasValue, writable bool
}

// role makes a document a field only if it can be edited, as a web page is one too.
func (d description) role() string {
	switch {
	case d.class == "TermControl":
		return screen.RoleTerminal
	case d.password, d.writable && (d.kind == kindDocument || d.kind == kindComboBox):
		return screen.RoleTextBox
	case d.class == "UIProperty" && d.kind == kindEdit && !d.focused: // Explorer's columns
		return screen.RoleCell
	}
	return roles[d.kind]
}

func (d description) node(handle int) controltree.Node {
	role := d.role()
	n := controltree.Node{
		Element: screen.Element{
			ID: d.id, Role: role, Name: d.name, Box: d.box, Password: d.password, Focusable: d.focusable,
			Multiline: d.kind == kindDocument, Toggles: d.toggles, Checked: d.checked || d.selected && role == "radio",
			Opens:   d.opens && d.kind != kindSplitButton && role != screen.RoleTextBox && role != controltree.RoleTreeItem,
			InSheet: d.kind == kindDataItem && (d.inSheet || d.class == "XLSpreadsheetCell"),
		},
		Handle: handle, Value: d.value, HasValue: d.hasValue, Rows: d.rows, Offscreen: d.offscreen, Default: d.isDefault,
		Focused: d.focused, Selected: d.selected && role != "radio", Disabled: d.disabled, Expanded: d.expanded,
	}
	if letter := strings.TrimPrefix(strings.ToLower(d.accessKey), "alt+"); utf8.RuneCountInString(letter) == 1 {
		n.Mnemonic = letter
	}
	return n
}

// isClassicField reports whether the element is a window that answers an edit control's messages.
func (d description) isClassicField() bool {
	return d.window != 0 && strings.Contains(strings.ToLower(d.class), "edit")
}
