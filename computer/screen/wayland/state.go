package wayland

import (
	"cmp"
	"image"
	"math"
	"os"
	"slices"

	"chaperone/computer/screen"
)

// The types of assets/desktops/protocol.d.ts, which explains them.
type (
	box [4]float64

	state struct {
		Monitors                  []monitor
		Windows                   []window
		Focus, Under              uint64
		Recent                    []uint64
		Pointer                   [2]float64
		Held, CapsLock, TakesText bool
		Keys                      *int
	}
	monitor struct {
		Area        box
		Zoom, Scale float64
	}
	window struct {
		ID, Parent     uint64
		PID            int
		Classes        []string
		Title, BusName string
		Kind           kind
		Frame, Surface box
		Shown, Modal   bool
		Still          float64
	}
	kind string
)

const (
	kindNormal   kind = "normal"
	kindDialog   kind = "dialog"
	kindMenu     kind = "menu"
	kindList     kind = "list"
	kindTooltip  kind = "tooltip"
	kindPopup    kind = "popup"
	kindBar      kind = "bar"
	kindNotice   kind = "notice"
	kindPreviews kind = "previews"
	kindStill    kind = "still"
	kindRunBox   kind = "runbox"
)

// pixels turns the desktop's units into the driver's, which count from the monitor's corner.
func (m monitor) pixels(b box) image.Rectangle {
	to := func(value, origin float64) int { return int(math.Round((value - origin) * m.Zoom)) }
	return image.Rect(to(b[0], m.Area[0]), to(b[1], m.Area[1]), to(b[0]+b[2], m.Area[0]), to(b[1]+b[3], m.Area[1]))
}

func (m monitor) units(r image.Rectangle) box {
	return box{m.Area[0] + float64(r.Min.X)/m.Zoom, m.Area[1] + float64(r.Min.Y)/m.Zoom, float64(r.Dx()) / m.Zoom, float64(r.Dy()) / m.Zoom}
}

// A view is a state as the driver sees it.
type view struct {
	state
	monitor monitor
	// all has a Window for each of the state's, and stack those that are on screen.
	all, stack screen.Stack
}

// rules say whose a window is.
type rules struct {
	hidden *screen.HiddenApps
	// isTerminal, if set, knows the windows in which the user may be answering.
	isTerminal func(window) bool
}

// viewOf returns false if no monitor has its corner at that of the shared one any more.
func viewOf(s state, corner image.Point, r rules) (_ *view, ok bool) {
	i := slices.IndexFunc(s.Monitors, func(m monitor) bool {
		return math.Abs(m.Area[0]-float64(corner.X)) < 1 && math.Abs(m.Area[1]-float64(corner.Y)) < 1
	})
	if len(s.Monitors) == 1 {
		i = 0
	}
	if i < 0 || s.Monitors[i].Zoom <= 0 {
		return nil, false
	}
	v := &view{state: s, monitor: s.Monitors[i]}
	for _, w := range s.Windows {
		if v.all = append(v.all, v.describe(w, r)); w.Shown {
			v.stack = append(v.stack, v.all[len(v.all)-1])
		}
	}
	return v, true
}

func (v *view) area() image.Rectangle { return v.monitor.pixels(v.monitor.Area) }

// family returns a window, those that it belongs to, and the others of their processes.
// A menu or a dialog may have no class, or be drawn by another program.
func (v *view) family(w window) (family []window) {
	for range v.Windows {
		family = append(family, w)
		for _, other := range v.Windows {
			if other.PID == w.PID && w.PID > 0 && other.ID != w.ID {
				family = append(family, other)
			}
		}
		parent := slices.IndexFunc(v.Windows, func(other window) bool { return other.ID == w.Parent })
		if parent < 0 {
			break
		}
		w = v.Windows[parent]
	}
	return family
}

func (v *view) describe(w window, r rules) screen.Window {
	area, surface := v.monitor.pixels(w.Frame), v.monitor.pixels(w.Surface)
	described := screen.Window{
		ID: w.ID, PID: max(0, w.PID), Area: area, Content: surface.Intersect(area), Surface: surface, Scale: v.monitor.Scale,
		Menu: w.Kind == kindMenu || w.Kind == kindList, List: w.Kind == kindList, Tooltip: w.Kind == kindTooltip,
	}
	described.Popup = described.Menu || described.Tooltip || w.Kind == kindPopup
	if !described.Tooltip {
		described.Input = []image.Rectangle{area}
	}
	family := v.family(w)
	class := ""
	if i := slices.IndexFunc(family, func(w window) bool { return len(w.Classes) > 0 }); i >= 0 {
		class = family[i].Classes[0]
	}
	isPrivate := func(w window) bool { return r.hidden.HidesClass(w.Classes...) }
	isGuarded := func(w window) bool {
		return slices.Contains(w.Classes, screen.Class) && w.PID != os.Getpid() || r.isTerminal != nil && r.isTerminal(w)
	}
	switch {
	case class == screen.Class && w.PID == os.Getpid():
		described.Owner = screen.Own
	case class == screen.Class || isGuarded(w) || w.Kind == kindStill || w.Kind == kindPreviews && slices.ContainsFunc(v.Windows, isGuarded):
		described.Owner = screen.Guarded
	case w.Kind == kindPreviews || w.Kind == kindNotice: // These speak of other windows.
		described.Private = slices.ContainsFunc(v.Windows, isPrivate)
	default:
		described.Private = slices.ContainsFunc(family, isPrivate)
	}
	if !described.Private {
		described.App, described.Class, described.Title, described.Parent = screen.AppName(class), class, w.Title, w.Parent
		described.Bar = w.Kind == kindBar
		described.Shell = w.Kind == kindRunBox || w.Kind == kindPreviews || screen.IsEmulator(class) || screen.IsRunBox(class, w.Title)
		described.Dialog = w.Kind == kindDialog || !described.Popup && w.Parent != 0
		described.Modal = described.Dialog && w.Modal
		described.Editor = screen.IsEditor(class) && !described.Popup && !described.Dialog
	}
	return described
}

// window returns the zero Window for an id that is not on screen.
func (v *view) window(id uint64) screen.Window {
	if i := slices.IndexFunc(v.stack, func(w screen.Window) bool { return w.ID == id }); i >= 0 {
		return v.stack[i]
	}
	return screen.Window{}
}

// application returns the window that keys are meant for. As a window of ours closes, the desktop can leave the focus with none.
func (v *view) application() screen.Window {
	if focus := v.window(v.Focus); focus.ID != 0 && focus.Owner == screen.Application {
		return focus
	}
	for _, id := range v.Recent {
		if w := v.window(id); w.ID != 0 && w.Owner == screen.Application {
			return w
		}
	}
	return screen.Window{}
}

// allowed lists the windows that the agent may see, on screen or not.
func (v *view) allowed() (ids []uint64) {
	for _, w := range v.all {
		if w.Refusal() == nil {
			ids = append(ids, w.ID)
		}
	}
	slices.Sort(ids)
	return ids
}

// refusalAt says why the pointer may not be at p. If on is set, only that window will do.
func (v *view) refusalAt(p image.Point, on *screen.Window) error {
	if v.stack.OnControls(p) {
		return screen.ErrGuarded
	}
	w := v.stack.At(p)
	if on != nil && (w.ID != on.ID || w.Area != on.Area) {
		return cmp.Or(w.Refusal(), screen.ErrCovered)
	}
	return w.Refusal()
}
