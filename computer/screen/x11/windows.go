package x11

import (
	"image"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/jezek/xgb/shape"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// No window manager nests an application's window deeper in its frame.
const maxFrameDepth = 3

// A window is a child of the root window. The zero window is none.
type window struct {
	// frame is the child itself, and client the application's window in it.
	// They are the same for a menu, and where there is no window manager.
	frame, client xproto.Window
	class         string
	pid           int
	owner         screen.Owner
	private       bool
	// mark says that it is one of a [screen.Marker]'s, of any process.
	mark bool
	// popup and invisible are known only to stack and layers.
	popup, invisible bool
	// area includes the border; origin is the corner inside it.
	area   image.Rectangle
	origin image.Point
	// shell is set for a part of GNOME Shell, and parts is then its shape.
	shell shellPart
	parts []image.Rectangle
}

// A windowFinder finds windows and tells whose they are.
type windowFinder struct {
	*screen.HiddenApps
	conn     *xconn.Conn
	hasShape bool
	terminal terminal
	shell    *shellWatch
	// draggingWindow is set during a drag of ours that did not begin on the shell.
	draggingWindow atomic.Bool
}

func dialWindowFinder(address xconn.Address) (*windowFinder, error) {
	conn, err := xconn.Dial(address)
	if err != nil {
		return nil, err
	}
	_, hasShape := conn.Extension("SHAPE")
	return &windowFinder{HiddenApps: &screen.HiddenApps{}, conn: conn, hasShape: hasShape}, nil
}

// stack lists the windows that can be seen, from the bottom up.
func (f *windowFinder) stack() ([]window, error) {
	windows, err := f.layers()
	return slices.DeleteFunc(windows, func(w window) bool { return w.invisible }), err
}

// layers lists the windows as stack does, and also those that only take input.
func (f *windowFinder) layers() ([]window, error) {
	frames := f.conn.Children(f.conn.Root)
	asked := make([]xproto.GetWindowAttributesCookie, len(frames))
	for i, frame := range frames {
		asked[i] = xproto.GetWindowAttributes(f.conn.X, frame)
	}
	var windows []window
	for i, frame := range frames {
		a, err := asked[i].Reply()
		if err != nil || a.MapState != xproto.MapStateViewable {
			continue
		}
		if w := f.identify(frame); f.isGuard(w) {
			windows = nil
		} else if w.frame != 0 {
			w.popup, w.invisible = a.OverrideRedirect && w.client == frame, a.Class == xproto.WindowClassInputOnly
			windows = append(windows, w)
		}
	}
	return windows, f.conn.Sync()
}

func (f *windowFinder) identify(frame xproto.Window) window {
	g, err := xproto.GetGeometry(f.conn.X, xproto.Drawable(frame)).Reply()
	if err != nil {
		return window{}
	}
	w := window{frame: frame, client: f.clientIn(frame)}
	w.area = xconn.Rect(g.X, g.Y, g.Width+2*g.BorderWidth, g.Height+2*g.BorderWidth)
	w.origin = w.area.Inset(int(g.BorderWidth)).Min
	instance, class, _ := strings.Cut(strings.TrimRight(f.conn.Text(w.client, "WM_CLASS"), "\x00"), "\x00")
	w.class, w.mark = class, class == screen.Class && instance == markInstance

	w.pid = int(f.conn.Number(w.client, "_NET_WM_PID"))
	switch {
	case w.class == screen.Class && w.pid == os.Getpid():
		w.owner = screen.Own
	case w.class == screen.Class || f.terminal.owns(w):
		w.owner = screen.Guarded
	default:
		w.private = f.isPrivate(w.client)
	}
	return w
}

// clientIn finds the window in a frame that another program made. WM_STATE,
// the usual sign, is set only after the window is on screen.
func (f *windowFinder) clientIn(frame xproto.Window) xproto.Window {
	level := []xproto.Window{frame}
	for range maxFrameDepth {
		var next, clients []xproto.Window
		for _, parent := range level {
			for _, child := range f.conn.Children(parent) {
				if f.creator(child) == f.creator(frame) {
					next = append(next, child)
				} else if f.conn.Text(child, "WM_CLASS") != "" || f.conn.Title(child) != "" {
					clients = append(clients, child)
				}
			}
		}
		if len(clients) > 0 {
			// A frame with tabs holds several, and a rolled-up one shows none.
			return clients[max(0, slices.IndexFunc(clients, f.conn.Viewable))]
		}
		level = next
	}
	return frame
}

// creator identifies the connection that made a window.
func (f *windowFinder) creator(w xproto.Window) uint32 {
	return uint32(w) &^ f.conn.Setup.ResourceIdMask
}

// at returns the window that the server would give pointer input at p.
func (f *windowFinder) at(p image.Point) (window, error) {
	if w, ok := f.shellAt(p); ok {
		return w, nil
	}
	reply, err := xproto.TranslateCoordinates(f.conn.X, f.conn.Root, f.conn.Root, int16(p.X), int16(p.Y)).Reply()
	if err != nil {
		return window{}, xconn.Lost(err)
	}
	if w := f.identify(reply.Child); !f.isGuard(w) {
		return w, nil
	}
	return window{}, nil
}

// frameAt returns only the frame at p, which takes fewer requests than [windowFinder.at].
func (f *windowFinder) frameAt(p image.Point) xproto.Window {
	reply, err := xproto.TranslateCoordinates(f.conn.X, f.conn.Root, f.conn.Root, int16(p.X), int16(p.Y)).Reply()
	if err != nil {
		return 0
	}
	return reply.Child
}

// outline returns one of a window's shapes, in the root window's coordinates.
func (f *windowFinder) outline(w window, kind shape.Kind) []image.Rectangle {
	if !f.hasShape {
		return []image.Rectangle{w.area}
	}
	reply, err := shape.GetRectangles(f.conn.X, w.frame, kind).Reply()
	if err != nil {
		return nil
	}
	parts := make([]image.Rectangle, len(reply.Rectangles))
	for i, r := range reply.Rectangles {
		parts[i] = xconn.Rect(r.X, r.Y, r.Width, r.Height).Add(w.origin).Intersect(w.area)
	}
	// For a window with no shape, the server's answer is short by one border.
	if border := w.origin.Sub(w.area.Min); len(parts) == 1 && parts[0] == (image.Rectangle{w.area.Min, w.area.Max.Sub(border)}) {
		return []image.Rectangle{w.area}
	}
	return parts
}

// Windows implements [screen.Driver].
func (f *windowFinder) Windows() (screen.Stack, error) {
	f.shell.catchUp()
	windows, err := f.layers()
	var stack screen.Stack
	for _, w := range slices.Backward(append(windows, f.shellWindows()...)) {
		if !w.mark {
			stack = append(stack, f.describe(w))
		}
	}
	return stack, err
}

func (f *windowFinder) describe(w window) screen.Window {
	if w.frame == 0 {
		return screen.Window{}
	}
	if w.shell != notShell {
		return describeShell(w)
	}
	described := screen.Window{
		ID: uint64(w.client), Owner: w.owner, Area: f.visibleArea(w), Content: f.conn.Area(w.client), PID: w.pid,
		Private: w.private, Popup: w.popup, Invisible: w.invisible,
	}
	if w.popup && !w.invisible {
		described.Menu = f.conn.HasType(w.client, "POPUP_MENU", "DROPDOWN_MENU", "COMBO", "MENU")
		described.List, described.Tooltip = f.conn.HasType(w.client, "COMBO"), f.conn.HasType(w.client, "TOOLTIP")
	}
	if !w.private {
		described.App, described.Class, described.Title = screen.AppName(w.class), w.class, f.conn.Title(w.client)
		described.Bar = f.conn.HasType(w.client, "DOCK")
		if shadow := f.conn.Numbers(w.client, "_GTK_FRAME_EXTENTS"); len(shadow) == 4 {
			c := described.Content
			described.Unshadowed = image.Rect(c.Min.X+int(shadow[0]), c.Min.Y+int(shadow[2]), c.Max.X-int(shadow[1]), c.Max.Y-int(shadow[3]))
		}
		described.Shell = screen.IsEmulator(w.class) || screen.IsRunBox(w.class, described.Title)
		if parent := f.conn.Numbers(w.client, "WM_TRANSIENT_FOR"); len(parent) > 0 {
			described.Parent = uint64(parent[0])
		}
		described.Dialog = !w.popup && f.isDialog(w.client)
		described.Modal = described.Dialog && f.conn.HasAtom(w.client, "_NET_WM_STATE", "_NET_WM_STATE_MODAL")
		described.Editor = screen.IsEditor(w.class) && !w.popup && !described.Dialog
	}
	if described.Tooltip {
		return described
	}
	visible := f.outline(w, shape.SkBounding)
	for _, input := range f.outline(w, shape.SkInput) {
		for _, part := range visible {
			if both := input.Intersect(part); !both.Empty() {
				described.Input = append(described.Input, both)
			}
		}
	}
	return described
}

func (f *windowFinder) isDialog(client xproto.Window) bool {
	return f.conn.HasType(client, "DIALOG", "UTILITY") || len(f.conn.Numbers(client, "WM_TRANSIENT_FOR")) > 0
}
