package x11

import (
	"slices"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen/xconn"
)

// Visible reports whether a window is mapped and not minimised.
func Visible(display string, id uintptr) bool {
	conn, err := xconn.Dial(xconn.Address{Display: display})
	if err != nil {
		return false
	}
	defer conn.Close()
	return visible(conn, xproto.Window(id))
}

func visible(conn *xconn.Conn, w xproto.Window) bool {
	hidden := uint32(conn.Atom("_NET_WM_STATE_HIDDEN"))
	return conn.Viewable(w) && !slices.Contains(conn.Numbers(w, "_NET_WM_STATE"), hidden)
}
