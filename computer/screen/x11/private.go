package x11

import (
	"slices"
	"strings"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen"
)

// maxDialogDepth bounds a chain of dialogs, which a client could make a loop of.
const maxDialogDepth = 8

// shown reports whether the agent may see the window.
func (w window) shown() bool { return w.owner == screen.Application && !w.private }

// isPrivate reports whether a window is a hidden application's, or a dialog for
// one. A menu may have no class, so the other windows of its creator count too.
func (f *windowFinder) isPrivate(client xproto.Window) bool {
	if len(f.HiddenNames()) == 0 {
		return false
	}
	named := func(w xproto.Window) bool {
		return f.HidesClass(strings.Split(f.conn.Text(w, "WM_CLASS"), "\x00")...)
	}
	// A notification is drawn by another program, and does not say for whom.
	if f.conn.HasType(client, "NOTIFICATION") && slices.ContainsFunc(allClients(f.conn), named) {
		return true
	}
	managed := f.conn.Numbers(f.conn.Root, "_NET_CLIENT_LIST")
	for depth := 0; client != 0 && client != f.conn.Root && depth < maxDialogDepth; depth++ {
		if named(client) || slices.ContainsFunc(managed, func(id uint32) bool {
			other := xproto.Window(id)
			return other != client && f.creator(other) == f.creator(client) && named(other)
		}) {
			return true
		}
		client = xproto.Window(f.conn.Number(client, "WM_TRANSIENT_FOR"))
	}
	return false
}
