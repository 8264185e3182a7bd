package xconn

import (
	"encoding/binary"
	"image"
	"slices"
	"unicode/utf8"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"golang.org/x/text/encoding/charmap"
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
	if !utf8.Valid(value) {
		value, _ = charmap.ISO8859_1.NewDecoder().Bytes(value) // Every byte is a character.
	}
	return string(value)
}

// SetText replaces a property with a text of the given type.
func (c *Conn) SetText(w xproto.Window, name, kind, text string) {
	xproto.ChangeProperty(c.X, xproto.PropModeReplace, w, c.Atom(name), c.Atom(kind), 8, uint32(len(text)), []byte(text))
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

// HasAtom reports whether a property lists an atom.
func (c *Conn) HasAtom(w xproto.Window, name, atom string) bool {
	return slices.Contains(c.Numbers(w, name), uint32(c.Atom(atom)))
}

// HasType reports whether a window has one of the types, each named without "_NET_WM_WINDOW_TYPE_".
func (c *Conn) HasType(w xproto.Window, kinds ...string) bool {
	types := c.Numbers(w, "_NET_WM_WINDOW_TYPE")
	return slices.ContainsFunc(kinds, func(kind string) bool {
		return slices.Contains(types, uint32(c.Atom("_NET_WM_WINDOW_TYPE_"+kind)))
	})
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
	data, _ := binary.Append(nil, binary.LittleEndian, numbers) // It fails only for a type of no fixed size.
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

// Focus returns the server's focus window.
func (c *Conn) Focus() (xproto.Window, error) {
	reply, err := xproto.GetInputFocus(c.X).Reply()
	if err != nil {
		return 0, Lost(err)
	}
	return reply.Focus, nil
}

// Pointer returns where the pointer is.
func (c *Conn) Pointer() (image.Point, error) {
	reply, err := xproto.QueryPointer(c.X, c.Root).Reply()
	if err != nil {
		return image.Point{}, Lost(err)
	}
	return image.Pt(int(reply.RootX), int(reply.RootY)), nil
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
