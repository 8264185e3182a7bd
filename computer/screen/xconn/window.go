package xconn

import (
	"image"
	"strings"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// Any window can vanish between two requests, so the readers in this file give
// a zero value for one that is gone.

const maxPropertyWords = 1 << 16

// Atom returns the atom with this name.
func (c *Conn) Atom(name string) xproto.Atom {
	if atom, ok := c.atoms.Load(name); ok {
		return atom.(xproto.Atom)
	}
	reply, err := xproto.InternAtom(c.X, false, uint16(len(name)), name).Reply()
	if err != nil {
		return xproto.AtomNone
	}
	c.atoms.Store(name, reply.Atom)
	return reply.Atom
}

// Text returns a property that holds UTF-8 or Latin-1.
func (c *Conn) Text(w xproto.Window, name string) string {
	value := c.property(w, name)
	if utf8.Valid(value) {
		return string(value)
	}
	var text strings.Builder
	for _, b := range value {
		text.WriteRune(rune(b))
	}
	return text.String()
}

// Numbers returns a property that holds numbers, atoms or windows.
func (c *Conn) Numbers(w xproto.Window, name string) []uint32 {
	var numbers []uint32
	for value := c.property(w, name); len(value) >= 4; value = value[4:] {
		numbers = append(numbers, xgb.Get32(value))
	}
	return numbers
}

// Number returns the first of a property's Numbers.
func (c *Conn) Number(w xproto.Window, name string) uint32 {
	return append(c.Numbers(w, name), 0)[0]
}

func (c *Conn) property(w xproto.Window, name string) []byte {
	reply, err := xproto.GetProperty(c.X, false, w, c.Atom(name), xproto.AtomAny, 0, maxPropertyWords).Reply()
	if err != nil {
		return nil
	}
	return reply.Value
}

// SetNumbers replaces a property with a list of the given type.
func (c *Conn) SetNumbers(w xproto.Window, name string, kind xproto.Atom, numbers ...uint32) {
	data := make([]byte, 4*len(numbers))
	for i, n := range numbers {
		xgb.Put32(data[4*i:], n)
	}
	xproto.ChangeProperty(c.X, xproto.PropModeReplace, w, c.Atom(name), kind, 32, uint32(len(numbers)), data)
}

// Title returns a window's title.
func (c *Conn) Title(w xproto.Window) string {
	if title := c.Text(w, "_NET_WM_NAME"); title != "" {
		return title
	}
	return c.Text(w, "WM_NAME")
}

// Viewable reports whether a window and all its ancestors are mapped.
func (c *Conn) Viewable(w xproto.Window) bool {
	attributes, err := xproto.GetWindowAttributes(c.X, w).Reply()
	return err == nil && attributes.MapState == xproto.MapStateViewable
}

// Area returns a window's inside, in the root window's coordinates.
func (c *Conn) Area(w xproto.Window) image.Rectangle {
	size, place := xproto.GetGeometry(c.X, xproto.Drawable(w)), xproto.TranslateCoordinates(c.X, w, c.Root, 0, 0)
	geometry, sizeErr := size.Reply()
	origin, placeErr := place.Reply()
	if sizeErr != nil || placeErr != nil {
		return image.Rectangle{}
	}
	return Rect(origin.DstX, origin.DstY, geometry.Width, geometry.Height)
}

// Children lists a window's children from the bottom up.
func (c *Conn) Children(w xproto.Window) []xproto.Window {
	tree, err := xproto.QueryTree(c.X, w).Reply()
	if err != nil {
		return nil
	}
	return tree.Children
}

// Top returns the child of the root window that is or holds w.
func (c *Conn) Top(w xproto.Window) xproto.Window {
	for w != 0 {
		tree, err := xproto.QueryTree(c.X, w).Reply()
		if err != nil {
			return 0
		}
		if tree.Parent == c.Root {
			break
		}
		w = tree.Parent
	}
	return w
}

// Message returns a client message about a window, ready for SendEvent.
func (c *Conn) Message(about xproto.Window, name string, data ...uint32) string {
	words := make([]uint32, 5)
	copy(words, data)
	return string(xproto.ClientMessageEvent{
		Format: 32, Window: about, Type: c.Atom(name), Data: xproto.ClientMessageDataUnionData32New(words),
	}.Bytes())
}

// TellManager sends the window manager a request about a window.
func (c *Conn) TellManager(about xproto.Window, name string, data ...uint32) {
	const mask = xproto.EventMaskSubstructureNotify | xproto.EventMaskSubstructureRedirect
	xproto.SendEvent(c.X, false, c.Root, mask, c.Message(about, name, data...))
}

// Rect converts the protocol's way to give a rectangle.
func Rect(x, y int16, width, height uint16) image.Rectangle {
	return image.Rect(int(x), int(y), int(x)+int(width), int(y)+int(height))
}
