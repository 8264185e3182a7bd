package x11

import (
	"fmt"
	"image"
	"slices"

	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// A shellPart is something that GNOME Shell draws itself. The server knows of no
// window for it, so the driver makes one up.
type shellPart int

const (
	notShell shellPart = iota
	// shellBars are the top bar and any dock that keeps windows off its place.
	shellBars
	// shellBanner is what lies over the windows, such as a notification.
	shellBanner
	// shellModal is the whole screen, while the shell takes all input.
	shellModal
)

// isGuard recognises the window beneath which GNOME keeps, still mapped, those
// that are minimised or on another workspace. Clicks on it are the desktop's.
func (f *windowFinder) isGuard(w window) bool {
	return w.frame != 0 && w.class == "" && w.client == w.frame && f.conn.Title(w.frame) == "mutter guard window"
}

// shellWindows lists the shell's parts, which lie over all other windows.
func (f *windowFinder) shellWindows() []window {
	state := f.shell.now()
	if state.stage == 0 {
		return nil
	}
	whole := window{frame: state.overlay, client: state.stage, area: f.conn.Area(f.conn.Root), pid: int(f.conn.Number(state.stage, "_NET_WM_PID"))}
	if f.shellIsModal() {
		whole.shell, whole.parts, whole.private = shellModal, []image.Rectangle{whole.area}, f.overviewShowsHidden()
		return []window{whole}
	}
	bars, banner := whole, whole
	bars.shell, bars.parts = shellBars, f.outline(whole, shape.SkInput)
	banner.shell, banner.client = shellBanner, state.overlay
	for _, work := range f.workAreas() {
		for _, part := range bars.parts {
			if over := part.Intersect(work); !over.Empty() {
				banner.parts = append(banner.parts, over)
			}
		}
		bars.parts = screen.Without(bars.parts, work)
	}
	// A notification does not say for whom it is.
	banner.private = len(banner.parts) > 0 && slices.ContainsFunc(allClients(f.conn), f.isPrivate)
	var windows []window
	for _, w := range []window{bars, banner} {
		w.area = image.Rectangle{}
		for _, part := range w.parts {
			w.area = w.area.Union(part)
		}
		if !w.area.Empty() {
			windows = append(windows, w)
		}
	}
	return windows
}

// shellIsModal overlooks the grab with which the shell moves a window for our own drag.
func (f *windowFinder) shellIsModal() bool { return f.shell.now().modal() && !f.draggingWindow.Load() }

// workAreas returns, for each monitor, what the bars leave free.
func (f *windowFinder) workAreas() (areas []image.Rectangle) {
	numbers := f.conn.Numbers(f.conn.Root, fmt.Sprint("_GTK_WORKAREAS_D", f.conn.Number(f.conn.Root, "_NET_CURRENT_DESKTOP")))
	for ; len(numbers) >= 4; numbers = numbers[4:] {
		areas = append(areas, xconn.Rect(int16(numbers[0]), int16(numbers[1]), uint16(numbers[2]), uint16(numbers[3])))
	}
	if len(areas) == 0 { // Then anything may be a notification.
		return []image.Rectangle{f.conn.Area(f.conn.Root)}
	}
	return areas
}

// overviewShowsHidden reports whether the shell may show, in small or in its list of
// notifications, something that the agent must not see.
func (f *windowFinder) overviewShowsHidden() bool {
	return slices.ContainsFunc(f.conn.Numbers(f.conn.Root, "_NET_CLIENT_LIST"), func(id uint32) bool {
		w := f.identify(f.conn.Top(xproto.Window(id)))
		return !w.shown() && (w.owner != screen.Own || !f.conn.HasAtom(w.client, "_NET_WM_STATE", "_NET_WM_STATE_SKIP_TASKBAR"))
	})
}

// shellAt returns the part of the shell that takes pointer input at p, if any.
func (f *windowFinder) shellAt(p image.Point) (window, bool) {
	for _, w := range f.shellWindows() {
		if slices.ContainsFunc(w.parts, p.In) {
			return w, true
		}
	}
	return window{}, false
}

// shellWithKeys returns the part of the shell that gets the keys, given the server's focus window.
func (f *windowFinder) shellWithKeys(focus xproto.Window) (window, bool) {
	if f.shellIsModal() || focus == f.shell.now().stage {
		if windows := f.shellWindows(); len(windows) > 0 {
			return windows[0], true
		}
	}
	return window{}, false
}

func describeShell(w window) screen.Window {
	described := screen.Window{
		ID: uint64(w.client), Area: w.area, Content: w.area, Input: w.parts, PID: w.pid,
		Private: w.private, Popup: w.shell == shellBanner, Bar: w.shell == shellBars,
	}
	if !w.private {
		// The overview's search starts programs, and Alt+F2 runs commands.
		described.App, described.Shell = shellName, w.shell == shellModal
	}
	return described
}

// offBars returns a mark without what would lie over the shell's bars. Nothing has
// a copy of the pixels beneath, so there a capture could not leave it out.
func (f *windowFinder) offBars(mark *image.RGBA) *image.RGBA {
	if f.shell == nil {
		return mark
	}
	clipped := image.NewRGBA(mark.Rect)
	for _, work := range f.workAreas() {
		copyPixels(clipped, work, mark)
	}
	return clipped
}

// visibleArea is a window's area without the margin that GNOME's frames have for their
// shadow. Applications leave that out too when they tell where their elements are.
func (f *windowFinder) visibleArea(w window) image.Rectangle {
	if f.shell == nil || w.shell != notShell || w.client == w.frame {
		return w.area
	}
	edges, c := f.conn.Numbers(w.client, "_NET_FRAME_EXTENTS"), f.conn.Area(w.client)
	if len(edges) != 4 {
		return w.area
	}
	return image.Rect(c.Min.X-int(edges[0]), c.Min.Y-int(edges[2]), c.Max.X+int(edges[1]), c.Max.Y+int(edges[3]))
}

// undoFrameFocus gives the focus back after a click on the panel. GNOME takes it from
// the application even for a window that declines it, and leaves it on the frame.
func (m *focusTracker) undoFrameFocus(w window) {
	c := m.windowFinder.conn
	if w.owner != screen.Own || w.frame == w.client || !managedByShell(c) {
		return
	}
	application, err := m.application()
	// The click may have been on a field, for which the panel takes the focus itself.
	if focus, _ := c.Focus(); err == nil && application.frame != 0 && focus == w.frame {
		_ = m.focusOn(application)
	}
}
