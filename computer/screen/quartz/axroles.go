package quartz

import (
	"cmp"
	"slices"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
)

var nodeAttributes = []string{
	"AXRole", "AXSubrole", "AXParent", "AXPosition", "AXSize", "AXTitle", "AXDescription", "AXTitleUIElement", "AXPlaceholderValue",
	"AXValue", "AXEnabled", "AXFocused", "AXSelected", "AXExpanded", "AXDisclosing", "AXMenuItemMarkChar", "AXDOMIdentifier",
}

// roles has a subrole where that says more than its role. All that it lacks are containers.
var roles = map[string]string{
	"AXButton": screen.RoleButton, "AXMenuButton": screen.RoleButton, "AXDockItem": screen.RoleButton, "AXDisclosureTriangle": screen.RoleButton,
	"AXTextField": screen.RoleTextBox, "AXTextArea": screen.RoleTextBox, "AXComboBox": screen.RoleTextBox, "AXSearchField": screen.RoleSearchBox,
	"AXPopUpButton": controltree.RoleComboBox, "AXCheckBox": "checkbox", "AXRadioButton": "radio", "AXTabButton": controltree.RoleTab,
	"AXSlider": "slider", "AXIncrementor": "spinbutton", "AXLink": "link", "AXScrollBar": controltree.RoleScrollBar,
	"AXMenuBar": controltree.RoleMenuBar, "AXMenuBarItem": screen.RoleMenu, "AXMenuItem": screen.RoleMenuItem,
	"AXStaticText": screen.RoleText, "AXHeading": controltree.RoleHeading, "AXImage": controltree.RoleImage,
	// An outline lists its rows flat, as a table does.
	"AXTable": controltree.RoleTable, "AXOutline": controltree.RoleTable, "AXRow": controltree.RoleRow, "AXCell": screen.RoleCell,
	"AXList": controltree.RoleList, "AXToolbar": controltree.RoleToolBar, "AXSheet": controltree.RoleDialog,
	"AXWebArea": controltree.RoleDocument, "AXScrollArea": controltree.RoleScrollArea,
}

// windowButtons have no title.
var windowButtons = map[string]string{"AXCloseButton": "Close", "AXMinimizeButton": "Minimise", "AXZoomButton": "Zoom", "AXFullScreenButton": "Full screen"}

// An axElement is an element with its nodeAttributes. The zero value is none.
type axElement struct {
	ref    ref
	id     string
	handle int
	values map[string]axValue
}

func (e axElement) text(name string) string { return e.values[name].text }

func (e axElement) has(name string) bool { return e.values[name].number == 1 }

func (e axElement) role() string { return e.text("AXRole") }

func (e axElement) is(roles ...string) bool {
	return slices.Contains(roles, e.role()) || slices.Contains(roles, e.text("AXSubrole"))
}

func (e axElement) box() rect { return rect{e.values["AXPosition"].point, e.values["AXSize"].size} }

// node describes an element, but for its place. Its parent and its label may be none.
func (e axElement) node(parent, label axElement) controltree.Node {
	value, enabled, subrole := e.values["AXValue"], e.values["AXEnabled"], e.text("AXSubrole")
	n := controltree.Node{
		Handle: e.handle, Focused: e.has("AXFocused"), Selected: e.has("AXSelected"),
		Disabled: enabled.known && enabled.number == 0, Expanded: e.has("AXExpanded") || e.has("AXDisclosing"),
	}
	n.ID, n.Role = e.id, cmp.Or(roles[subrole], roles[e.role()])
	if n.Password = e.is("AXSecureTextField"); n.Password {
		n.Role, value = screen.RoleTextBox, axValue{}
	}
	caption := label.text("AXTitle")
	if label.is("AXStaticText") {
		caption = label.text("AXValue")
	}
	n.Name = cmp.Or(e.text("AXTitle"), e.text("AXDescription"), caption, e.text("AXPlaceholderValue"), windowButtons[subrole])

	switch native := !e.values["AXDOMIdentifier"].known; {
	case native && parent.is("AXList") && e.is("AXImage", "AXGroup", "AXStaticText") && cmp.Or(n.Name, value.text) != "":
		n.Role, n.Name = controltree.RoleOption, cmp.Or(n.Name, value.text) // Such as a file among icons.
	case e.is("AXStaticText"), native && parent.is("AXCell", "AXRow") && n.Role == screen.RoleTextBox && !n.Focused && !n.Password:
		// A file's name in a list is a field, though it takes text only while the file is being renamed.
		n.Role, n.Name = screen.RoleText, cmp.Or(value.text, n.Name)
	case e.is("AXMenuItem") && n.Name == "" && n.Disabled:
		n.Role = "" // It is a separator.
	case e.is("AXCheckBox", "AXRadioButton", "AXTabButton"):
		n.Toggles = n.Role != controltree.RoleTab
		n.Checked, n.Selected = n.Toggles && value.number == 1, !n.Toggles && value.number == 1
	default:
		n.Value, n.HasValue = value.text, value.known && !value.cut
		n.Checked = e.text("AXMenuItemMarkChar") != ""
	}
	n.Multiline, n.Focusable, n.Opens = e.is("AXTextArea"), n.TakesText(), e.is("AXMenuButton", "AXPopUpButton", "AXMenuBarItem")
	return n
}
