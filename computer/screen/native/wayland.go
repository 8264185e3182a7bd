package native

import (
	"context"
	"os"
	"runtime"

	"chaperone/computer/screen/wayland"
	"chaperone/computer/screen/x11"
)

// IsWayland reports whether the user's screen is a Wayland desktop. That holds
// even where DISPLAY works: it has only some of the windows, so the agent and the
// user would see different screens.
func IsWayland() bool {
	return runtime.GOOS == "linux" && (os.Getenv("XDG_SESSION_TYPE") == "wayland" || os.Getenv("WAYLAND_DISPLAY") != "")
}

// Announce tells other Chaperones, where they cannot see it for themselves, that
// this process shows a window until withdraw is called.
func Announce() (withdraw func()) {
	if runtime.GOOS != "linux" { // A bare environment may not say that it is Wayland.
		return func() {}
	}
	return wayland.Announce()
}

// A Helper is the status of Chaperone's helper in a Wayland desktop, which tells where the windows are.
type Helper = wayland.HelperStatus

// The statuses. A system that needs no helper has HelperReady.
const (
	NoHelper         = wayland.NoHelper
	HelperOff        = wayland.HelperOff
	HelperAfterLogin = wayland.HelperAfterLogin
	HelperReady      = wayland.HelperReady
)

// FindHelper changes nothing.
func FindHelper() Helper {
	if !IsWayland() {
		return HelperReady
	}
	return wayland.Helper()
}

// SwitchOnHelper switches on for good a Helper that is off, and returns its new status.
func SwitchOnHelper(ctx context.Context) (Helper, error) { return wayland.SwitchOnHelper(ctx) }

// PrefersXwayland reports whether this process should show its windows through Xwayland.
// Only such a window can stay on top and take clicks without the focus, as a Panel does.
func PrefersXwayland() bool {
	if !IsWayland() || FindHelper() == NoHelper {
		return false
	}
	_, err := x11.Monitors("")
	return err == nil
}

// GNOMEVersion returns that of a Wayland desktop, or 0 for any other than GNOME.
func GNOMEVersion() int { return wayland.GNOMEVersion() }
