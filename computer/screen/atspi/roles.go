package atspi

import "chaperone/computer/screen"

// A role is a number of AtspiRole.
type role uint32

const (
	roleCheckMenuItem role = 8
	roleComboBox      role = 11
	roleLabel         role = 29
	roleListItem      role = 32
	roleMenu          role = 33
	roleMenuBar       role = 34
	roleMenuItem      role = 35
	rolePageTab       role = 37
	rolePassword      role = 40
	rolePopupMenu     role = 41
	roleButton        role = 43
	roleRadioMenuItem role = 45
	roleRootPane      role = 46
	roleScrollBar     role = 48
	roleStatusBar     role = 54
	roleTable         role = 55
	roleCell          role = 56
	roleTerminal      role = 60
	roleToggleButton  role = 62
	roleToolBar       role = 63
	roleEntry         role = 79
	roleSpreadsheet   role = 92
	roleWebDocument   role = 95
	roleMenuButton    role = 129
)

// controls gives the name of each role that can be worked.
var controls = map[role]string{
	7:                 "checkbox",
	roleCheckMenuItem: screen.RoleMenuItem,
	10:                "columnheader",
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
	47:                "rowheader",
	roleScrollBar:     "scrollbar",
	51:                "slider",
	52:                screen.RoleTextBox, // a spin button
	roleCell:          screen.RoleCell,
	57:                "columnheader",
	58:                "rowheader",
	roleTerminal:      screen.RoleTerminal,
	roleToggleButton:  screen.RoleButton,
	77:                screen.RoleTextBox, // an edit bar
	roleEntry:         screen.RoleTextBox,
	88:                "link",
	91:                "treeitem",
	roleMenuButton:    screen.RoleButton,
}

// captions gives the name of each role that only shows something. Any role in
// neither table is a container.
var captions = map[role]string{26: "icon", 27: "img", roleLabel: screen.RoleText, 83: "heading", 116: screen.RoleText}

// states is a set of AtspiStateType.
type states uint64

const (
	stateActive    states = 1 << 1
	stateChecked   states = 1 << 4
	stateEditable  states = 1 << 7
	stateFocusable states = 1 << 11
	stateFocused   states = 1 << 12
	stateModal     states = 1 << 16
	stateMultiline states = 1 << 17
	stateSelected  states = 1 << 23
	stateSensitive states = 1 << 24
	stateShowing   states = 1 << 25
	// stateManages marks an object that makes its children on demand.
	stateManages  states = 1 << 31
	stateDefault  states = 1 << 39
	stateHasPopup states = 1 << 42
)

// labelledBy is a number of AtspiRelationType.
const labelledBy = 2
