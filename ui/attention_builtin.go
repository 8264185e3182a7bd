//go:build darwin || windows

package ui

func desktopListens() bool { return true }
