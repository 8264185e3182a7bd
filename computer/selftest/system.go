package selftest

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"chaperone/computer/screen/native"
)

// A System is an operating system with a window system. One computer can have several.
type System struct {
	Name string
	// Tried says that Chaperone's own tests have run on it.
	Tried bool
}

// ThisSystem returns the System of the user's screen.
func ThisSystem() System {
	desktops := strings.Split(strings.ToUpper(os.Getenv("XDG_CURRENT_DESKTOP")), ":")
	switch {
	case runtime.GOOS == "darwin":
		return System{"macOS", false}
	case underWine():
		return System{"Wine", true}
	case runtime.GOOS == "windows":
		return System{"Windows", false}
	case !native.IsWayland():
		return System{"X11", true}
	case slices.Contains(desktops, "GNOME"):
		return System{"GNOME on Wayland", isTriedGNOME(native.GNOMEVersion())}
	case slices.Contains(desktops, "KDE"): // Its own stream has never been seen.
		return System{"KDE on Wayland", false}
	}
	return System{"this Wayland desktop", false}
}

// isTriedGNOME is for the versions from the oldest to the newest that the tests run on.
func isTriedGNOME(version int) bool { return version >= 43 && version <= 48 }
