package x11

import (
	"github.com/jezek/xgb/xproto"

	"chaperone/internal/screen/xconn"
)

// Visible reports whether a window is mapped and not minimised.
func Visible(display string, id uintptr) bool {
	conn, err := xconn.Dial(xconn.Address{Display: display})
	if err != nil {
		return false
	}
	defer conn.Close()
	return (&Panel{conn: conn, id: xproto.Window(id)}).Visible()
}
