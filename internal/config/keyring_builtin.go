//go:build darwin || windows

package config

// reachKeyring has nothing to check: the keyring is part of the system.
func reachKeyring() error { return nil }
