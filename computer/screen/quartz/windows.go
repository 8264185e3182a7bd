package quartz

import (
	"cmp"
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
	// bundle is the name of the application's file.
	bundle string
	// menuBar says that it is the menu bar, in the name of the application whose menus it has.
	menuBar bool
	area    image.Rectangle
	alpha   float64
}

const (
	modalLayer   = 8
	menuBarLayer = 24
	menuLayer    = 101
	// markLayer is above the menus, and no other program's.
	markLayer   = 1007
	cursorLayer = 2147483630

	// titleBarHeight is the usual one, in points. The window server does not tell a window's own.
	titleBarHeight = 28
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
	density  density
	// dock is the bar of the Dock, if that is known.
	dock image.Rectangle
}

func (c ownerRules) stack(list []windowInfo) (stack screen.Stack) {
	for _, l := range list {
		if l.layer >= cursorLayer || l.layer == markLayer && (l.pid == c.self || l.isChaperones()) || l.area.Empty() {
			continue
		}
		name, program := screen.FoldName(l.owner), screen.FoldName(l.program)
		among := func(names []string) bool {
			return slices.Contains(names, name) || slices.Contains(names, strings.TrimRight(name, "0123456789")) || slices.Contains(names, program)
		}
		w := screen.Window{
			ID: uint64(l.id), App: l.owner, Class: l.bundle, Title: l.title, PID: l.pid, Area: l.area, Content: l.area, Input: []image.Rectangle{l.area},
			Popup: l.layer != 0 && l.layer != modalLayer || name == "windowserver", Menu: l.layer == menuLayer,
			Invisible: l.alpha == 0, Shell: among(shells), Dialog: l.layer == modalLayer, Bar: l.menuBar,
		}
		if l.layer == 0 && l.title != "" && !slices.Contains(c.displays, l.area) {
			w.Content.Min.Y = min(l.area.Min.Y+int(titleBarHeight*c.density), l.area.Max.Y)
		}
		if l.layer > 0 && among(overlays) && slices.Contains(c.displays, l.area) {
			if w.Input = nil; program == "dock" && c.dock.Overlaps(l.area) {
				w.Input = []image.Rectangle{c.dock}
			}
		}
		switch {
		case l.pid == c.self && l.menuBar: // A click cannot pass through it.
			w.Owner = screen.Guarded
		case l.pid == c.self:
			w.Owner = screen.Own
		case l.isChaperones(), slices.Contains(c.guarded, l.pid), c.terminals && w.Shell:
			w.Owner = screen.Guarded
		case among(c.private):
			w.Private, w.App, w.Class, w.Title = true, "", "", ""
		}
		stack = append(stack, w)
	}
	return stack
}

func isMenuBar(w screen.Window) bool { return w.Bar }

// withMenusOf gives the menu bars, which the window server owns, to the application
// in front. Only that one can name their menus, and they are as private as it is.
func withMenusOf(front windowInfo, list []windowInfo) []windowInfo {
	if i := slices.IndexFunc(list, func(l windowInfo) bool { return l.pid == front.pid }); i >= 0 {
		front.owner = list[i].owner
	}
	list = slices.Clone(list)
	for i, l := range list {
		if l.layer == menuBarLayer && screen.FoldName(l.owner) == "windowserver" && front.pid != 0 {
			l.pid, l.owner, l.program, l.bundle = front.pid, cmp.Or(front.owner, front.bundle, front.program), front.program, front.bundle
			l.title, l.menuBar = "", true
			list[i] = l
		}
	}
	return list
}

// focusIn returns the window that keys are meant for, given the process that has
// the keyboard. They are never meant for a window with the controls, but for
// the one that was in front before it.
func focusIn(stack screen.Stack, pid int) (w screen.Window, direct bool) {
	stack = slices.DeleteFunc(slices.Clone(stack), isMenuBar)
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
	case !direct && slices.ContainsFunc(stack, func(w screen.Window) bool { return w.PID == pid && w.Owner == screen.Guarded && !isMenuBar(w) }):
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

// hasFocus also holds for a window whose sheet has the keyboard.
func hasFocus(stack screen.Stack, pid int, w screen.Window) bool {
	now, direct := focusIn(stack, pid)
	under := slices.DeleteFunc(slices.Clone(stack), func(other screen.Window) bool { return other.Popup || other.ID == now.ID })
	isSheet := now.PID == w.PID && now.Title == "" && now.Area.Overlaps(w.Area) && len(under) > 0 && under[0].ID == w.ID
	return direct && (now.ID == w.ID || isSheet)
}

// onEverySpace returns the collection behaviour of a window that stays in view,
// also over another application's full screen, on a version of macOS.
func onEverySpace(version int) uint64 {
	const allSpaces, besideFullScreen, allApplications = 1 << 0, 1 << 8, 1 << 18
	if version < 13 {
		return allSpaces | besideFullScreen
	}
	return allSpaces | besideFullScreen | allApplications
}
