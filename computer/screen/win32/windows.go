package win32

import (
	"errors"
	"image"
	"slices"
	"strings"

	"chaperone/computer/screen"
)

var errElevated = errors.New("a window that runs as administrator is there or has the focus, and Windows keeps Chaperone's input from it; " +
	"ask the user to do this step, or to start that program in the ordinary way")

var errWheel = errors.New("on this computer the wheel turns only in the window with the focus; click that window first")

// A program is what a process runs.
type program struct {
	// file is the name of its file without ".exe", and name what that says it is.
	file, name string
	// elevated says that it has more rights than this process.
	elevated bool
}

// A windowInfo is a top-level window as Windows describes it.
type windowInfo struct {
	id, ownedBy  uint64
	pid          int
	program      program
	class, title string
	// area is empty if the window is not on screen.
	area, content image.Rectangle

	captioned, popup, tool, topmost bool
	// layered says that it may be translucent, and clear that it is wholly so.
	layered, clear bool
	// clickThrough says that clicks go through it.
	clickThrough bool
	// missesClicks says that a click on its middle would reach a window beneath.
	missesClicks bool
	// uncaptured says that its program keeps it out of pictures, which may then show what it covers.
	uncaptured bool
}

const (
	// fyneClass is every Fyne window's, so a Chaperone's is known by its title too.
	fyneClass   = "GLFW30"
	menuClass   = "#32768"
	dialogClass = "#32770"
	coreClass   = "Windows.UI.Core.CoreWindow"
	// pseudoConsoleClass stands in for the window of a console that another program shows.
	pseudoConsoleClass = "PseudoConsoleWindow"
	// cornerRadius bounds, in pixels, the round corners through which a lower window shows.
	cornerRadius = 16
)

// The programs are named as screen.FoldName gives their files.
var (
	listClasses     = []string{"ComboLBox", "Auto-Suggest Dropdown"}
	terminalClasses = []string{"ConsoleWindowClass", "CASCADIA_HOSTING_WINDOW_CLASS", "VirtualConsoleClass", "mintty", "PuTTY"}
	terminals       = []string{
		"windowsterminal", "openconsole", "powershellise", "alacritty", "weztermgui", "hyper", "tabby", "warp", "mobaxterm",
		"gitbash", "mintty", "putty", "conemu", "conemu64",
	}
	// switcherClasses are those of Alt+Tab, Task View and the task bar's previews.
	switcherClasses = []string{"MultitaskingViewFrame", "XamlExplorerHostIslandWindow", "TaskListThumbnailWnd", coreClass}
	// launchers run what is typed in them, as the Start menu does.
	launchers = []string{"searchhost", "searchapp", "searchui", "startmenuexperiencehost", "powertoyspowerlauncher", "microsoftcmdpalui", "flowlauncher"}
)

func (l windowInfo) isTerminal() bool {
	return slices.Contains(terminalClasses, l.class) || slices.Contains(terminals, screen.FoldName(l.program.file))
}

// IsShell reports whether a program, named by its file without ".exe", is a terminal or a run-command box.
func IsShell(file string) bool { return windowInfo{program: program{file: file}}.isShell() }

// isShell holds for all of Explorer's dialogs, as the Run box has a title for each language.
func (l windowInfo) isShell() bool {
	file := screen.FoldName(l.program.file)
	return l.isTerminal() || slices.Contains(launchers, file) || file == "explorer" && l.class == dialogClass
}

func (l windowInfo) isMenu() bool {
	return l.class == menuClass || slices.Contains(listClasses, l.class)
}

// isSwitcher reports whether it may show live pictures of other windows, minimised ones too.
func (l windowInfo) isSwitcher() bool {
	return screen.FoldName(l.program.file) == "explorer" && slices.Contains(switcherClasses, l.class)
}

// isOpaque reports whether it hides what lies beneath, corners apart. A window
// with no frame may draw itself in any shape, and a terminal can be translucent without being layered.
func (l windowInfo) isOpaque() bool {
	return (l.captioned || l.isMenu()) && !l.layered && !l.isTerminal()
}

// ownerRules say whose windows are to be treated how.
type ownerRules struct {
	self int
	// guarded are the processes whose windows hold the controls. With terminals
	// set, so do those of every terminal.
	guarded   []int
	terminals bool
	// asks says that the user answers in a window of one of the guarded, or else in some terminal.
	asks bool
	// private are names as screen.FoldName gives them.
	private []string
	// privateOpen says that one of those has a window, on screen or not.
	privateOpen bool
}

func (c ownerRules) hides(p program) bool {
	return slices.ContainsFunc([]string{p.file, p.name}, func(name string) bool {
		name = screen.FoldName(name)
		return slices.Contains(c.private, name) || slices.Contains(c.private, strings.TrimRight(name, "0123456789"))
	})
}

// markOverlays finds the overlays, such as that of the touch keyboard, which span a
// monitor and take clicks only where they draw. Nothing but a hit test tells.
func markOverlays(list []windowInfo, desktop image.Rectangle, hitAt func(image.Point) uint64) {
	for i, l := range list {
		if area := l.area.Intersect(desktop); !area.Empty() && !l.captioned && !l.clickThrough && !l.isMenu() {
			hit := hitAt(area.Min.Add(area.Size().Div(2)))
			list[i].missesClicks = !slices.ContainsFunc(list[:i+1], func(above windowInfo) bool { return above.id == hit })
		}
	}
}

// A desktopState is the desktop at one moment.
type desktopState struct {
	stack screen.Stack
	// front has the keyboard. It need not be on screen.
	front      screen.Window
	windowInfo map[uint64]windowInfo
	// wheelToFront says that the user has turned off the scrolling of inactive windows.
	wheelToFront bool
}

// desktopState takes all windows from the top down, hidden ones too.
func (c ownerRules) desktopState(list []windowInfo, front uint64) desktopState {
	s := desktopState{windowInfo: map[uint64]windowInfo{}}
	c.terminals = c.terminals || c.asks && !slices.ContainsFunc(list, func(l windowInfo) bool {
		return slices.Contains(c.guarded, l.pid) && l.captioned && l.class != pseudoConsoleClass
	})
	c.guarded = slices.Clone(c.guarded)
	for _, l := range list {
		s.windowInfo[l.id] = l
		c.privateOpen = c.privateOpen || c.hides(l.program)
		// The demo's practice window has a process and a title of its own.
		if l.class == fyneClass && l.title == screen.Class {
			c.guarded = append(c.guarded, l.pid)
		}
	}
	for _, l := range list {
		w := c.window(l, s.windowInfo)
		if l.id == front {
			s.front = w
		}
		if !l.area.Empty() {
			s.stack = append(s.stack, w)
		}
	}
	return s
}

func (c ownerRules) window(l windowInfo, all map[uint64]windowInfo) screen.Window {
	w := screen.Window{
		ID: l.id, App: l.program.name, Title: l.title, PID: l.pid, Area: l.area, Content: l.content,
		Shell: l.isShell(), Invisible: l.clear, Menu: l.isMenu(), List: slices.Contains(listClasses, l.class),
		Tooltip: l.class == "tooltips_class32",
	}
	w.Popup = w.Menu || w.Tooltip || l.clickThrough || l.popup && !l.captioned && (l.tool || l.topmost || l.layered)
	if l.ownedBy != l.id { // A window with no owner counts as its own.
		w.Parent = l.ownedBy
	}
	w.Dialog = l.class == dialogClass || l.captioned && w.Parent != 0
	if !w.Tooltip && !l.clickThrough {
		w.Input = []image.Rectangle{l.area}
	}
	switch {
	case l.pid == c.self:
		w.Owner = screen.Own
	case slices.Contains(c.guarded, l.pid), c.terminals && l.isTerminal():
		w.Owner = screen.Guarded
	case c.hides(l.program), l.ownedBy != 0 && c.hides(all[l.ownedBy].program), c.privateOpen && l.isSwitcher():
		w.Private, w.App, w.Title = true, "", ""
	case l.missesClicks:
		w.Popup, w.Input = true, nil
	}
	return w
}

// focus returns the window that keys are meant for. Windows raises the one that
// it activates, so the highest ordinary window had the focus before the controls.
func (s desktopState) focus() screen.Window {
	if s.front.Owner == screen.Application {
		return s.front
	}
	for _, w := range s.stack {
		if l := s.windowInfo[w.ID]; w.Owner == screen.Application && !w.Popup && !l.topmost && !l.tool {
			return w
		}
	}
	return screen.Window{}
}

// refusal says why a window takes no input, if it does not.
func (s desktopState) refusal(w screen.Window) error {
	if w.Refusal() == nil && s.windowInfo[w.ID].program.elevated {
		return errElevated
	}
	return w.Refusal()
}

// wheelRefusal fails if a notch of the wheel over a window would go to another.
func (s desktopState) wheelRefusal(under screen.Window, b screen.Button) error {
	ofFront := under.ID == s.front.ID || under.Popup && under.PID == s.front.PID
	if s.wheelToFront && b >= screen.WheelUp && !ofFront {
		return errWheel
	}
	return nil
}

// refusalOf is the first refusal among the windows beneath a stroke. While an
// elevated window has the focus, Windows drops input for the others too, and does not say so.
func (s desktopState) refusalOf(stroke screen.Stroke) error {
	for _, p := range screen.Trace(stroke.Path) {
		if err := s.refusal(s.stack.At(p)); err != nil && (stroke.Button != 0 || !errors.Is(err, errElevated)) {
			return err
		}
	}
	if s.windowInfo[s.front.ID].program.elevated {
		return errElevated
	}
	return nil
}

// blackAreas returns what must be black in a picture from which these Own windows were left out.
func (s desktopState) blackAreas(leftOut []uint64) (boxes []image.Rectangle) {
	for i, w := range s.stack {
		// An overlay can span the monitor, and nothing counts as hidden by one.
		missing := s.windowInfo[w.ID].uncaptured && (!w.Popup || w.Menu)
		if w.Refusal() == nil && !missing || slices.Contains(leftOut, w.ID) {
			continue
		}
		parts := []image.Rectangle{w.Area}
		for _, above := range s.stack[:i] {
			if above.Owner != screen.Own && s.windowInfo[above.ID].isOpaque() {
				wide, tall := above.Area, above.Area
				wide.Min.Y, wide.Max.Y = wide.Min.Y+cornerRadius, wide.Max.Y-cornerRadius
				tall.Min.X, tall.Max.X = tall.Min.X+cornerRadius, tall.Max.X-cornerRadius
				parts = screen.Without(screen.Without(parts, wide), tall)
			}
		}
		boxes = append(boxes, parts...)
	}
	return boxes
}
