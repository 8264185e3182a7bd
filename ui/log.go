package ui

import (
	"bytes"
	"io"
)

// A quietLog drops what Fyne logs though nothing is wrong: that the desktop has
// no tray or no session bus, and that it read its own preferences while it was writing them.
// The log package writes one line at a time, under its lock.
type quietLog struct {
	out  io.Writer
	skip int
}

func (l *quietLog) Write(line []byte) (int, error) {
	switch {
	case bytes.Contains(line, []byte("systray error: failed to register")):
	case bytes.Contains(line, []byte("Preferences load error")), bytes.Contains(line, []byte("failed to watch theme settings")):
		l.skip = 2 // its cause and its place
	case l.skip > 0:
		l.skip--
	default:
		return l.out.Write(line)
	}
	return len(line), nil
}
