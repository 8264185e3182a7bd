package computer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strconv"
	"strings"

	"chaperone/agent/tool"
	"chaperone/computer/internal/apps"
	"chaperone/computer/screen"
	"chaperone/internal/toolarg"
)

// appOf returns the one name of a window's application: that of its menu entry.
// A dialog or a menu belongs to the application that it was opened from.
func (s *Set) appOf(stack screen.Stack, w screen.Window) string {
	main := stack.MainOf(w)
	return s.shorten(cmp.Or(apps.NameFor(s.installed(), main.Class), main.App))
}

// isListed reports whether the agent may be told of a window.
func isListed(w screen.Window, layout *tool.Frame) bool {
	return w.ID != 0 && w.Refusal() == nil && !w.Invisible && !w.Bar && (!w.Popup || w.Menu) && w.Area.Overlaps(layout.Area)
}

// A windowList is the windows that the agent may be told of, from the top down.
type windowList struct {
	stack   screen.Stack
	windows []screen.Window
	focus   screen.Window
}

func (s *Set) listWindows(layout *tool.Frame) (l windowList, err error) {
	if l.stack, err = s.driver.Windows(); err != nil {
		return l, err
	}
	l.windows = slices.DeleteFunc(slices.Clone(l.stack), func(w screen.Window) bool {
		return !isListed(w, layout) || len(s.private.visible(w, l.stack)) == 0
	})
	l.focus, err = s.driver.Focus()
	return l, err
}

// titlePlace returns where a window shows its title.
func (s *Set) titlePlace(w screen.Window) image.Rectangle {
	bar := titleBar(w)
	if bar.Empty() || !w.Unshadowed.Empty() { // It draws its own.
		bar.Max.Y = cmp.Or(w.Unshadowed, w.Content).Min.Y + cornerSize*s.scale()
	}
	return bar
}

// titleOf withholds a title that is not in the agent's frames either.
func (s *Set) titleOf(stack screen.Stack, w screen.Window) string {
	if slices.ContainsFunc(slices.Concat(s.private.on(stack), s.private.of(w)), s.titlePlace(w).Overlaps) || s.secrets.fills(w) {
		return ""
	}
	return s.shorten(w.Title)
}

// numberOf returns the id by which the agent knows a window.
func (s *Set) numberOf(w screen.Window) int {
	if !slices.Contains(s.numbered, w.Key()) {
		s.numbered = append(s.numbered, w.Key())
	}
	return slices.Index(s.numbered, w.Key()) + 1
}

// heading returns the line that stands for a window.
func (s *Set) heading(l windowList, w screen.Window) string {
	if w.Menu {
		return "menu of " + s.appOf(l.stack, w)
	}
	line := fmt.Sprintf("window %d: %s %q", s.numberOf(w), cmp.Or(s.appOf(l.stack, w), "an application"), s.titleOf(l.stack, w))
	if w.Dialog {
		line += " dialog"
	}
	if w.ID == l.focus.ID {
		line += " focused"
	}
	return line
}

func (s *Set) tellWindows(layout *tool.Frame) (tool.Result, error) {
	l, err := s.listWindows(layout)
	var lines []string
	for _, w := range l.windows {
		if !w.Menu {
			lines = append(lines, s.heading(l, w))
		}
	}
	var out report
	out.say("Listed " + toolarg.Count(len(lines), "window", "windows") + ".")
	out.cite(lines)
	return out.result(), err
}

// choose returns the window of an id, an application or a title.
func (s *Set) choose(l windowList, wanted string) (screen.Window, error) {
	wanted = strings.TrimSpace(wanted)
	number, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(wanted, "window")))
	tests := []func(screen.Window) bool{
		func(w screen.Window) bool { return strings.EqualFold(s.titleOf(l.stack, w), wanted) },
		func(w screen.Window) bool { return strings.EqualFold(s.appOf(l.stack, w), wanted) },
		func(w screen.Window) bool {
			return strings.Contains(strings.ToLower(s.appOf(l.stack, w)+" "+s.titleOf(l.stack, w)), strings.ToLower(wanted))
		},
	}
	if err == nil {
		tests = []func(screen.Window) bool{func(w screen.Window) bool { return number == slices.Index(s.numbered, w.Key())+1 && number > 0 }}
	}
	for _, fits := range tests {
		if i := slices.IndexFunc(l.windows, func(w screen.Window) bool { return !w.Menu && fits(w) }); i >= 0 {
			return l.windows[i], nil
		}
	}
	return screen.Window{}, fmt.Errorf("no window %.60q is on the screen; %slist_windows gives those that are", wanted, prefix)
}

// inFront returns what a call with no window means: the open menus, the last first, and then the focused window.
func (l windowList) inFront() (front []screen.Window, err error) {
	front = slices.DeleteFunc(slices.Clone(l.windows), func(w screen.Window) bool { return !w.Menu })
	if i := slices.IndexFunc(l.windows, func(w screen.Window) bool { return w.ID == l.focus.ID }); i >= 0 {
		front = append(front, l.windows[i])
	}
	if len(front) == 0 {
		return nil, errors.New("no window that you may read has the focus; name one from " + prefix + "list_windows")
	}
	return front, nil
}

// A windowEvidence is the window that focus_window would raise.
type windowEvidence struct {
	set    *Set
	window screen.Window
}

// Check implements tool.Evidence.
func (e *windowEvidence) Check(context.Context) error {
	stack, err := e.set.driver.Windows()
	if err == nil && !slices.ContainsFunc(stack, func(w screen.Window) bool { return w.ID == e.window.ID && w.Refusal() == nil }) {
		return changed("the window has closed")
	}
	return err
}

func (s *Set) inspectFocus(ctx context.Context, r request, layout *tool.Frame) (tool.Target, error) {
	if _, ok := s.driver.(screen.Activator); !ok {
		return tool.Target{}, errors.New("this desktop cannot be asked for a window; click on it")
	}
	l, err := s.listWindows(layout)
	if err != nil {
		return tool.Target{}, err
	}
	w, err := s.choose(l, r.Window)
	if err != nil {
		return tool.Target{}, err
	}
	app := s.appOf(l.stack, w)
	t := tool.Target{
		Action: "Switch to " + cmp.Or(app, "a window"), Effect: tool.Raise, Role: "window", Name: app, App: app, Program: s.shorten(w.App),
		Window: s.titleOf(l.stack, w), Box: inFrame(layout, w.Area), Evidence: &windowEvidence{s, w},
	}
	t.Frame, err = s.frame(ctx, layout.Area)
	return t, err
}

func (s *Set) focusWindow(ctx context.Context, t tool.Target, e *windowEvidence, layout *tool.Frame) (tool.Result, error) {
	if err := cmp.Or(s.prepare(ctx), e.Check(ctx)); err != nil {
		return tool.Result{}, err
	}
	if err := s.driver.(screen.Activator).Activate(ctx, e.window); err != nil {
		return tool.Result{}, err
	}
	var out report
	out.say("Switched to " + s.quoteBare(t.App) + ".")
	s.settleNow(ctx, layout)
	if l, err := s.listWindows(layout); err == nil {
		s.tellWindow(ctx, &out, l, l.focus, layout, changeBudget)
	}
	return s.finish(ctx, out, layout), nil
}
