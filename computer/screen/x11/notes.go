package x11

import (
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen/xconn"
)

const noteProperty = "_CHAPERONE_NOTE"

// SetNote implements [screen.Annotator].
func (d *Driver) SetNote(window uint64, note string) {
	d.conn.SetText(xproto.Window(window), noteProperty, "UTF8_STRING", note)
	_ = d.conn.Sync() // The windows of a lost display show nothing.
}

// Notes implements [screen.Annotator].
func (d *Driver) Notes() map[uint64]string {
	notes := map[uint64]string{}
	for _, client := range allClients(d.conn) {
		if note := d.conn.Text(client, noteProperty); note != "" {
			notes[uint64(client)] = note
		}
	}
	return notes
}

// allClients also lists the windows that are minimised, on another workspace or
// put away in a tray, among others that are nobody's client.
func allClients(c *xconn.Conn) []xproto.Window {
	clients := c.Children(c.Root)
	for _, id := range c.Numbers(c.Root, "_NET_CLIENT_LIST") {
		clients = append(clients, xproto.Window(id))
	}
	return clients
}
