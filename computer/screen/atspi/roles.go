package atspi

import "chaperone/computer/screen"

// A role is a number of AtspiRole.
type role uint32

const (
	roleCheckMenuItem role = 8
	roleComboBox      role = 11
	roleDialog        role = 16
	roleDirectoryPane role = 17
	roleFiller        role = 20
	roleFrame         role = 23
	roleIcon          role = 26
	roleLabel         role = 29
	roleList          role = 31
	roleListItem      role = 32
	roleMenu          role = 33
	roleMenuBar       role = 34
	roleMenuItem      role = 35
	rolePageTab       role = 37
	rolePanel         role = 39
	rolePassword      role = 40
	rolePopupMenu     role = 41
	roleButton        role = 43
	roleRadioMenuItem role = 45
	roleRootPane      role = 46
	roleScrollBar     role = 48
	roleScrollPane    role = 49
	roleSeparator     role = 50
	roleStatusBar     role = 54
	roleTable         role = 55
	roleCell          role = 56
	roleTerminal      role = 60
	roleText          role = 61
	roleToggleButton  role = 62
	roleToolBar       role = 63
	roleParagraph     role = 73
	roleEntry         role = 79
	roleHeading       role = 83
	roleSection       role = 85
	roleSpreadsheet   role = 92
	roleTextDocument  role = 94
	roleWebDocument   role = 95
	roleNotification  role = 101
	roleStatic        role = 116
	roleMenuButton    role = 129
	roleSwitch        role = 130
)

// controls gives the name of each role that can be worked.
var controls = map[role]string{
	7:                 "checkbox",
	roleCheckMenuItem: screen.RoleMenuItem,
	10:                screen.RoleColumnHeader,
	roleComboBox:      "combobox",
	13:                "icon",
	roleListItem:      "option",
	roleMenu:          screen.RoleMenu,
	roleMenuItem:      screen.RoleMenuItem,
	rolePageTab:       "tab",
	rolePassword:      screen.RoleTextBox,
	roleButton:        screen.RoleButton,
	44:                "radio",
	roleRadioMenuItem: screen.RoleMenuItem,
	47:                screen.RoleRowHeader,
	roleScrollBar:     "scrollbar",
	51:                "slider",
	52:                screen.RoleTextBox, // a spin button
	roleCell:          screen.RoleCell,
	57:                screen.RoleColumnHeader,
	58:                screen.RoleRowHeader,
	roleTerminal:      screen.RoleTerminal,
	roleToggleButton:  screen.RoleButton,
	77:                screen.RoleTextBox, // an edit bar
	roleEntry:         screen.RoleTextBox,
	88:                "link",
	91:                "treeitem",
	roleMenuButton:    screen.RoleButton,
	roleSwitch:        "checkbox",
}

// captions gives the name of each role that only shows something. Any role in
// neither table is a container.
var captions = map[role]string{roleIcon: "icon", 27: "img", roleLabel: screen.RoleText, roleHeading: "heading", roleStatic: screen.RoleText}

// groups gives the name of each container that has a line of its own in an outline.
var groups = map[role]string{
	2: "alert", roleDirectoryPane: "list", roleDialog: "dialog", 30: "list", roleList: "list", roleMenuBar: "menubar", roleTable: "table",
	roleToolBar: "toolbar", 65: "tree", 66: "table", roleTextDocument: "document", roleWebDocument: "document", 98: "list",
}

// A toolkit is the name that an application gives for what draws it.
type toolkit string

const gtk3, gtk4, chromium, gecko, gnomeShell, qt toolkit = "gtk", "GTK", "Chromium", "Gecko", "clutter", "Qt"

// states is a set of AtspiStateType.
type states uint64

const (
	stateActive     states = 1 << 1
	stateBusy       states = 1 << 3
	stateChecked    states = 1 << 4
	stateEditable   states = 1 << 7
	stateEnabled    states = 1 << 8
	stateExpanded   states = 1 << 10
	stateFocusable  states = 1 << 11
	stateFocused    states = 1 << 12
	stateModal      states = 1 << 16
	stateMultiline  states = 1 << 17
	statePressed    states = 1 << 20
	stateSelectable states = 1 << 22
	stateSelected   states = 1 << 23
	stateSensitive  states = 1 << 24
	stateShowing    states = 1 << 25
	stateVisible    states = 1 << 30
	// stateManages marks an object that makes its children on demand.
	stateManages  states = 1 << 31
	stateDefault  states = 1 << 39
	stateHasPopup states = 1 << 42
)

// labelledBy is a number of AtspiRelationType.
const labelledBy = 2
