package app

import (
	"os"
	"regexp"
	"runtime"
	"strings"

	"chaperone/agent/tool"
	"chaperone/computer/screen/native"
	"chaperone/consent"
	"chaperone/internal/demo"
	"chaperone/internal/history"
)

// Options are the choices made with flags or in the window.
type Options struct {
	// Browser and Desktop say where the agent works. At least one is set.
	Browser bool
	Desktop tool.Surface
	// Profile names the browser's profile.
	Profile string
	Confirm Confirm
	// HostConsent gives the consent in advance.
	HostConsent bool
	// Script is a file for the scripted model.
	Script string
	Demo   bool
	// Replay is a run to play again, as ReplayOf sets it.
	Replay *history.Run
	// Saved is a task to play, as [SavedTask.Options] sets it.
	Saved *SavedTask
	// Serve says that the calls come from an MCP client.
	Serve bool
	// Model and Display replace the settings' model name and monitor, if set.
	Model   string
	Display int
}

// DemoTask returns the task that the demo carries out.
func (o Options) DemoTask() string {
	if o.Browser {
		return demo.BrowserTask
	}
	return demo.DesktopTask
}

// Confirm says where the user is asked, or that nobody is.
type Confirm string

// The values of --confirm.
const (
	InWindow   Confirm = "window"
	InTerminal Confirm = "terminal"
	Elicit     Confirm = "elicit" // in the MCP client
	Deny       Confirm = "deny"
	Off        Confirm = "off"
)

func (c Confirm) unattended() consent.Unattended {
	return map[Confirm]consent.Unattended{Deny: consent.Deny, Off: consent.Off}[c]
}

// ParseConfirm reads the value of --confirm.
func ParseConfirm(value string) (Confirm, error) {
	switch c := Confirm(strings.ToLower(strings.TrimSpace(value))); c {
	case InWindow, InTerminal, Elicit, Deny, Off:
		return c, nil
	}
	return "", Usagef("--confirm must be window, terminal, elicit, deny or off, not %q", value)
}

// HasVirtual says whether this system has a separate desktop.
const HasVirtual = runtime.GOOS == "linux"

// ParseOn reads the value of --on.
func (o *Options) ParseOn(value string) error {
	for place := range strings.SplitSeq(strings.ToLower(value), ",") {
		switch place := tool.Surface(strings.TrimSpace(place)); {
		case place == tool.Browser:
			o.Browser = true
		case place == tool.Virtual && !HasVirtual:
			return Usagef("--on virtual needs a second X server, which only Linux has; use --on browser or --on host")
		case (place == tool.Host || place == tool.Virtual) && o.Desktop == "":
			o.Desktop = place
		default:
			return Usagef("--on must be browser, host (your screen) or virtual (a separate desktop), or browser and one desktop with a comma, not %q", value)
		}
	}
	return nil
}

var profileName = regexp.MustCompile(`^[\pL\pN][\pL\pN _.-]{0,63}$`)

// CheckProfile refuses a value of --profile that is more than a folder's name.
func CheckProfile(name string) error {
	if name != "" && !profileName.MatchString(name) {
		return Usagef("--profile must be a name of up to 64 letters, digits, dots and dashes, not %q", name)
	}
	return nil
}

// HasDisplay reports whether a window can be shown.
func HasDisplay() bool {
	switch {
	case runtime.GOOS != "linux" || os.Getenv("WAYLAND_DISPLAY") != "":
		return true
	case os.Getenv("XDG_SESSION_TYPE") == "wayland":
		return os.Getenv("DISPLAY") != ""
	}
	_, err := native.Monitors("") // a stale DISPLAY is common under ssh and tmux, and Fyne panics on it
	return err == nil
}
