//go:build !darwin && !windows

package config

import "github.com/godbus/dbus/v5"

// reachKeyring fails where there is no session bus. The keyring library would
// start one, and leave it running.
func reachKeyring() error {
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return err
	}
	return conn.Close()
}
