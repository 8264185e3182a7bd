package native

import (
	"os"
	"runtime"

	"chaperone/computer/screen/wayland"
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
