package screen

import (
	"cmp"
	"image"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
)

// Class is the window class by which every Chaperone window is recognised.
const Class = "Chaperone"

// An Owner says how the agent may treat a window.
type Owner int

// The owners.
const (
	// Application is any window that the agent may see and use.
	Application Owner = iota
	// Own is a window of this process. The agent works on what lies beneath.
	Own
	// Guarded is a window of another Chaperone process, or the terminal in
	// which the user answers. It is black in pictures and refuses input.
	Guarded
)

// A Window is a top-level window. The zero Window is the desktop's background.
type Window struct {
	ID    uint64
	Owner Owner
	// App is the name that the window gives for its application, made readable from its Class if it has one.
	App, Class string
	Title      string
	// Area includes the window's decorations, and Content does not.
	Area, Content image.Rectangle
	// Unshadowed is the Content of a window that draws its own shadow, without that.
	Unshadowed image.Rectangle
	// Surface is all that the application draws, its shadow too, and Scale the desktop's
	// scale there. They are set where an application does not know where its windows are.
	Surface image.Rectangle
	Scale   float64
	// Input is the part of Area that takes pointer input.
	Input []image.Rectangle
	// PID is the process that the window claims to belong to, or 0.
	PID int

	// Private marks a window of an application that is hidden from the agent,
	// its menus and dialogs included. It has no App and no Title.
	Private bool
	// Shell marks a terminal or a run-command box.
	Shell bool
	// Editor marks the main window of an application that edits text or cells,
	// and is known to list no files there.
	Editor bool
	// Dialog marks a window that says that it belongs to another, and Parent is that one's ID if it is known.
	Dialog bool
	Parent uint64
	// Modal marks a Dialog that keeps all input from its Parent.
	Modal bool
	// Bar marks a task bar or a dock.
	Bar bool
	// Popup marks a window that the window manager leaves alone, and Menu one
	// of those that is an open menu or the list of a drop-down.
	Popup, Menu bool
	// List marks a Menu that hangs from a field: a drop-down, or suggestions.
	List bool
	// Tooltip marks a Popup that goes away when the pointer moves. It has no Input.
	Tooltip bool
	// Invisible marks a window that takes input and draws nothing.
	Invisible bool
	// Unplaced marks a window that may be anywhere. Its Area is the monitor.
	// One with no PID stands for all that the system keeps to itself.
	Unplaced bool
}

// A Key tells a window from a later one, which can be given the same ID.
type Key struct {
	ID  uint64
	PID int
}

// Key returns the window's.
func (w Window) Key() Key { return Key{w.ID, w.PID} }

// Takes reports whether pointer input at p falls on the window.
func (w Window) Takes(p image.Point) bool {
	return p.In(w.Area) && slices.ContainsFunc(w.Input, p.In)
}

// Refusal returns the reason why the agent may neither see nor use the window, or nil.
func (w Window) Refusal() error {
	switch {
	case w.Owner != Application:
		return ErrGuarded
	case w.Private:
		return ErrPrivate
	}
	return nil
}

// FoldName makes the application names "Proton Pass" and "proton-pass" the same.
func FoldName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// HiddenApps holds the applications that a [Driver] hides. The zero value hides
// none, and its methods may be called from any goroutine.
type HiddenApps struct{ names atomic.Pointer[[]string] }

// Hide implements [Driver].
func (h *HiddenApps) Hide(apps []string) {
	var names []string
	for _, app := range apps {
		if name := FoldName(app); name != "" {
			names = append(names, name)
		}
	}
	h.names.Store(&names)
}

// HiddenNames returns their names as [FoldName] writes them.
func (h *HiddenApps) HiddenNames() []string { return *cmp.Or(h.names.Load(), new([]string)) }

// HidesClass reports whether one of a Linux window's classes is a hidden application's.
func (h *HiddenApps) HidesClass(classes ...string) bool {
	names := h.HiddenNames()
	return slices.ContainsFunc(classes, func(class string) bool {
		return slices.Contains(names, FoldName(class)) || slices.Contains(names, FoldName(AppName(class)))
	})
}

// InputCounts has the number of the user's clicks and keys by their Window's ID, for
// an [InputCounter]. Its methods may be called from any goroutine.
type InputCounts struct{ counts sync.Map }

// Of returns one window's.
func (c *InputCounts) Of(window uint64) *atomic.Uint64 {
	count, _ := c.counts.LoadOrStore(window, new(atomic.Uint64))
	return count.(*atomic.Uint64)
}

// A Stack lists windows from the top down.
type Stack []Window

// At returns the window that gets pointer input at p once Own windows have
// stepped aside.
func (s Stack) At(p image.Point) Window {
	for _, w := range s {
		if w.Owner != Own && w.Takes(p) {
			return w
		}
	}
	return Window{}
}

// OnControls reports whether the user's click at p would fall on an Own or a Guarded window.
func (s Stack) OnControls(p image.Point) bool {
	i := slices.IndexFunc(s, func(w Window) bool { return w.Takes(p) })
	return i >= 0 && s[i].Owner != Application
}

// Blocks returns the first point of a path that lies on a Guarded window.
func (s Stack) Blocks(path []image.Point) (image.Point, bool) {
	for _, p := range Trace(path) {
		if s.At(p).Owner == Guarded {
			return p, true
		}
	}
	return image.Point{}, false
}

// MainOf returns the window that a dialog or a menu belongs to in the end, or else the window itself.
func (s Stack) MainOf(w Window) Window {
	for range s {
		i := slices.IndexFunc(s, func(other Window) bool {
			return other.ID == w.Parent && w.Parent != 0 || w.Popup && w.Parent == 0 && !other.Popup && other.PID == w.PID && w.PID != 0
		})
		if i < 0 || s[i].Refusal() != nil {
			break
		}
		w = s[i]
	}
	return w
}

// Menus returns the open menus, from the first opened to the last.
func (s Stack) Menus() []Window {
	var menus []Window
	for _, w := range slices.Backward(s) {
		if w.Menu && w.Owner == Application {
			menus = append(menus, w)
		}
	}
	return menus
}

// Trace returns every pixel on the straight lines that join a path's points.
func Trace(path []image.Point) []image.Point {
	return divide(path, func(span image.Point) int { return max(span.X, -span.X, span.Y, -span.Y) })
}

// Steps returns a path's first point, and n evenly spaced points on each of its straight lines.
func Steps(path []image.Point, n int) []image.Point {
	return divide(path, func(image.Point) int { return n })
}

func divide(path []image.Point, stepsOver func(span image.Point) int) []image.Point {
	points := slices.Clone(path[:min(1, len(path))])
	for i := 1; i < len(path); i++ {
		from, span := path[i-1], path[i].Sub(path[i-1])
		for step, steps := 1, stepsOver(span); step <= steps; step++ {
			points = append(points, from.Add(span.Mul(step).Div(steps)))
		}
	}
	return points
}

// SortMonitors puts the primary monitor first and the rest from left to right,
// and lists mirrored monitors once.
func SortMonitors(monitors []image.Rectangle, primary image.Rectangle) []image.Rectangle {
	rank := func(r image.Rectangle) int {
		if r == primary {
			return 0
		}
		return 1
	}
	return slices.Compact(slices.SortedFunc(slices.Values(monitors), func(a, b image.Rectangle) int {
		return cmp.Or(rank(a)-rank(b), a.Min.X-b.Min.X, a.Min.Y-b.Min.Y, a.Dx()-b.Dx(), a.Dy()-b.Dy())
	}))
}

// Without returns what is left of some boxes around a hole.
func Without(boxes []image.Rectangle, hole image.Rectangle) (rest []image.Rectangle) {
	for _, box := range boxes {
		cut := hole.Intersect(box)
		if cut.Empty() {
			rest = append(rest, box)
			continue
		}
		above, below, left, right := box, box, cut, cut
		above.Max.Y, below.Min.Y = cut.Min.Y, cut.Max.Y
		left.Min.X, left.Max.X = box.Min.X, cut.Min.X
		right.Min.X, right.Max.X = cut.Max.X, box.Max.X
		rest = append(rest, above, below, left, right)
	}
	return slices.DeleteFunc(rest, image.Rectangle.Empty)
}
