//go:build !darwin && !windows

package ui

import "github.com/godbus/dbus/v5"

// desktopListens reports whether there is a session bus, which carries the
// tray and the notifications.
func desktopListens() bool {
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	return err == nil && conn.Close() == nil
}
