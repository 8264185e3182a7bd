package quartz

import (
	"image"
	"slices"
	"strings"

	"chaperone/computer/screen"
)

// A windowInfo is one window in the window server's list, which goes from the front.
type windowInfo struct {
	id           uint32
	pid, layer   int
	owner, title string
	// program is the start of the executable's name. Unlike owner, it is the same in every language.
	program string
	area    image.Rectangle
	alpha   float64
}

const (
	modalLayer  = 8
	menuLayer   = 101
	cursorLayer = 2147483630
)

var (
	// These lay a window over a whole display, and draw and take clicks on only a part of it.
	overlays = []string{"dock", "notificationcent", "screencaptureui"}
	shells   = []string{"terminal", "iterm", "iterm2", "warp", "alacritty", "kitty", "wezterm", "ghostty", "hyper", "tabby", "scripteditor", "spotlight", "alfred", "raycast"}
)

// isChaperones holds for its windows, its status item and that item's menu, but
// not for the demo's practice window, which has a title of its own.
func (l windowInfo) isChaperones() bool {
	return strings.EqualFold(l.owner, screen.Class) && (l.title == screen.Class || l.title == "" || l.layer != 0)
}

// ownerRules say whose windows are to be treated how.
type ownerRules struct {
	self int
	// guarded are the processes whose windows hold the controls. With terminals
	// set, so do those of every terminal.
	guarded   []int
	terminals bool
	// private are names as screen.FoldName gives them.
	private  []string
	displays []image.Rectangle
	// dock is the bar of the Dock, if that is known.
	dock image.Rectangle
}

func (c ownerRules) stack(list []windowInfo) (stack screen.Stack) {
	for _, l := range list {
		if l.layer >= cursorLayer || l.area.Empty() {
			continue
		}
		name, program := screen.FoldName(l.owner), screen.FoldName(l.program)
		among := func(names []string) bool {
			return slices.Contains(names, name) || slices.Contains(names, strings.TrimRight(name, "0123456789")) || slices.Contains(names, program)
		}
		w := screen.Window{
			ID: uint64(l.id), App: l.owner, Title: l.title, PID: l.pid, Area: l.area, Content: l.area, Input: []image.Rectangle{l.area},
			Popup: l.layer != 0 && l.layer != modalLayer || name == "windowserver", Menu: l.layer == menuLayer,
			Invisible: l.alpha == 0, Shell: among(shells),
		}
		if l.layer > 0 && among(overlays) && slices.Contains(c.displays, l.area) {
			if w.Input = nil; program == "dock" && c.dock.Overlaps(l.area) {
				w.Input = []image.Rectangle{c.dock}
			}
		}
		switch {
		case l.pid == c.self:
			w.Owner = screen.Own
		case l.isChaperones(), slices.Contains(c.guarded, l.pid), c.terminals && w.Shell:
			w.Owner = screen.Guarded
		case among(c.private):
			w.Private, w.App, w.Title = true, "", ""
		}
		stack = append(stack, w)
	}
	return stack
}

// focusIn returns the window that keys are meant for, given the process that has
// the keyboard. They are never meant for a window with the controls, but for
// the one that was in front before it.
func focusIn(stack screen.Stack, pid int) (w screen.Window, direct bool) {
	i := slices.IndexFunc(stack, func(w screen.Window) bool { return w.PID == pid && !w.Menu && !w.Invisible && (!w.Popup || w.Shell) })
	if i < 0 { // It may be a panel, or the Finder's desktop.
		i = slices.IndexFunc(stack, func(w screen.Window) bool {
			return w.PID == pid && (w.Owner != screen.Application || !w.Menu && !w.Invisible)
		})
	}
	if i < 0 {
		return screen.Window{}, false
	}
	if stack[i].Owner == screen.Application {
		return stack[i], true
	}
	if i = slices.IndexFunc(stack, func(w screen.Window) bool { return w.Owner == screen.Application && !w.Popup }); i >= 0 {
		return stack[i], false
	}
	return screen.Window{}, false
}

// refuseKeys fails unless an application's window has the keyboard, and that is the wanted one, if any.
func refuseKeys(stack screen.Stack, pid int, want screen.Window) error {
	// An open menu takes the keys, whichever process has the focus.
	for _, w := range stack {
		if w.Menu && !w.Invisible && w.Refusal() != nil {
			return w.Refusal()
		}
	}
	switch w, direct := focusIn(stack, pid); {
	case !direct && slices.ContainsFunc(stack, func(w screen.Window) bool { return w.PID == pid && w.Owner == screen.Guarded }):
		return screen.ErrGuarded
	case direct && w.Private:
		return screen.ErrPrivate
	case !direct || want.ID != 0 && w.ID != want.ID:
		return screen.ErrFocusMoved
	}
	return nil
}

// refuseClick judges the window that the system would give a click at p. The list
// of windows does not say which let clicks through, so that can be another than At's.
func refuseClick(stack screen.Stack, p image.Point, receiver uint64) error {
	i := slices.IndexFunc(stack, func(w screen.Window) bool { return w.ID == receiver })
	switch {
	case i < 0:
		return nil
	case stack[i].Refusal() != nil:
		return stack[i].Refusal()
	case !stack[i].Takes(p) && p.In(stack[i].Area) && stack.At(p).PID != stack[i].PID:
		return screen.ErrCovered // A notification, Launchpad or the like lies over it.
	}
	return nil
}

var roles = map[string]string{
	"AXButton": screen.RoleButton, "AXMenuButton": screen.RoleButton, "AXPopUpButton": "combobox", "AXComboBox": screen.RoleTextBox,
	"AXTextField": screen.RoleTextBox, "AXTextArea": screen.RoleTextBox, "AXCheckBox": "checkbox", "AXRadioButton": "radio",
	"AXMenuBarItem": screen.RoleMenu, "AXMenuItem": screen.RoleMenuItem, "AXLink": "link", "AXCell": screen.RoleCell,
	"AXSlider": "slider", "AXDockItem": screen.RoleButton, "AXStaticText": "text", "AXImage": "image", "AXDisclosureTriangle": screen.RoleButton,
}

// elementOf returns the zero Element for a container.
func elementOf(role, subrole string) screen.Element {
	e := screen.Element{Role: roles[role]}
	if e.Role == "" {
		return e
	}
	e.Password, e.Multiline = subrole == "AXSecureTextField", role == "AXTextArea"
	e.Opens = slices.Contains([]string{"AXMenuButton", "AXPopUpButton", "AXMenuBarItem"}, role)
	e.Toggles, e.Focusable = role == "AXCheckBox" || role == "AXRadioButton", e.TakesText()
	if subrole == "AXSearchField" {
		e.Role = screen.RoleSearchBox
	}
	return e
}
