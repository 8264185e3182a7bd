package quartz

import (
	"image"
	"slices"
	"strings"

	"chaperone/internal/screen"
)

// A listed window is one of the window server's list, which goes from the front.
type listed struct {
	id           uint32
	pid, layer   int
	owner, title string
	area         image.Rectangle
	alpha        float64
}

const (
	menuLayer   = 101
	cursorLayer = 2147483630
)

var (
	// These lay a window over a whole display that neither shows nor takes anything.
	overlays = []string{"dock", "notificationcenter", "notificationcentre", "screenshot"}
	shells   = []string{"terminal", "iterm", "iterm2", "warp", "alacritty", "kitty", "wezterm", "ghostty", "hyper", "tabby", "scripteditor", "spotlight", "alfred", "raycast"}
)

// isChaperones holds for its windows, its status item and that item's menu, but
// not for the demo's practice window, which has a title of its own.
func (l listed) isChaperones() bool {
	return strings.EqualFold(l.owner, screen.Class) && (l.title == screen.Class || l.title == "" || l.layer != 0)
}

// A census says whose windows are to be treated how.
type census struct {
	self int
	// guarded are the processes whose windows hold the controls. With terminals
	// set, so do those of every terminal.
	guarded   []int
	terminals bool
	// private are names as screen.FoldName gives them.
	private  []string
	displays []image.Rectangle
}

func (c census) stack(list []listed) (stack screen.Stack) {
	for _, l := range list {
		name := screen.FoldName(l.owner)
		if l.layer >= cursorLayer || l.area.Empty() || l.layer > 0 && slices.Contains(overlays, name) && slices.Contains(c.displays, l.area) {
			continue
		}
		w := screen.Window{
			ID: uint64(l.id), App: l.owner, Title: l.title, PID: l.pid, Area: l.area, Content: l.area, Input: []image.Rectangle{l.area},
			Popup: l.layer != 0, Menu: l.layer == menuLayer, Invisible: l.alpha == 0, Shell: slices.Contains(shells, name),
		}
		switch {
		case l.pid == c.self:
			w.Owner = screen.Own
		case l.isChaperones(), slices.Contains(c.guarded, l.pid), c.terminals && w.Shell:
			w.Owner = screen.Guarded
		case slices.Contains(c.private, strings.TrimRight(name, "0123456789")), slices.Contains(c.private, name):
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
	if i < 0 {
		i = slices.IndexFunc(stack, func(w screen.Window) bool { return w.PID == pid && w.Owner != screen.Application })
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
