package app

import (
	"os"
	"runtime"
	"strings"

	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/internal/demo"
)

// Options are the choices made with flags or in the window.
type Options struct {
	Desktop tool.Surface
	Confirm Confirm
	// HostConsent gives the consent in advance.
	HostConsent bool
	// Script is a file for the scripted model.
	Script string
	Demo   bool
	// Model and Display replace the settings' model name and monitor, if set.
	Model   string
	Display int
}

// DemoTask returns the task that the demo carries out.
func (o Options) DemoTask() string { return demo.DesktopTask }

// Confirm says where the user is asked, or that nobody is.
type Confirm string

// The values of --confirm.
const (
	InWindow   Confirm = "window"
	InTerminal Confirm = "terminal"
	Deny       Confirm = "deny"
	Off        Confirm = "off"
)

func (c Confirm) unattended() consent.Unattended {
	return map[Confirm]consent.Unattended{Deny: consent.Deny, Off: consent.Off}[c]
}

// ParseConfirm reads the value of --confirm.
func ParseConfirm(value string) (Confirm, error) {
	switch c := Confirm(strings.ToLower(strings.TrimSpace(value))); c {
	case InWindow, InTerminal, Deny, Off:
		return c, nil
	}
	return "", Usagef("--confirm must be window, terminal, deny or off, not %q", value)
}

// ParseOn reads the value of --on.
func (o *Options) ParseOn(value string) error {
	switch place := tool.Surface(strings.ToLower(strings.TrimSpace(value))); place {
	case tool.Host, tool.Virtual:
		o.Desktop = place
		return nil
	}
	return Usagef("--on must name a desktop in this version: host (your screen) or virtual (a separate desktop), not %q", value)
}

// HasDisplay reports whether a window can be shown.
func HasDisplay() bool {
	switch {
	case runtime.GOOS != "linux" || os.Getenv("WAYLAND_DISPLAY") != "":
		return true
	case os.Getenv("XDG_SESSION_TYPE") == "wayland":
		return os.Getenv("DISPLAY") != ""
	}
	_, err := Monitors() // a stale DISPLAY is common under ssh and tmux, and Fyne panics on it
	return err == nil
}
