package xvfb

import (
	"slices"
	"strings"

	"chaperone/computer/screen"
)

// sessionPrefixes begin the variables that lead a program to the user's session or files.
var sessionPrefixes = []string{
	"DISPLAY", "XAUTHORITY", "WAYLAND_", "DBUS_SESSION_", "DBUS_STARTER_", "AT_SPI_", "SESSION_MANAGER", "WINDOWID",
	"XDG_RUNTIME_DIR", "XDG_SESSION_", "XDG_CURRENT_DESKTOP", "XDG_ACTIVATION_", "DESKTOP_", "SWAYSOCK", "I3SOCK",
	"GDK_BACKEND", "GDK_SCALE", "GTK_IM_MODULE", "GTK_USE_PORTAL", "QT_QPA_PLATFORM", "QT_IM_MODULE", "XMODIFIERS",
	"MOZ_ENABLE_WAYLAND", "SDL_VIDEODRIVER", "SSH_AUTH_SOCK", "NO_AT_BRIDGE", "GTK_A11Y",
	"HOME", "PWD", "OLDPWD", "TMPDIR", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME", "CHAPERONE_HOME",
}

func withheld(entry string) bool {
	return slices.ContainsFunc(sessionPrefixes, func(prefix string) bool { return strings.HasPrefix(strings.ToUpper(entry), prefix) }) ||
		screen.IsCredential(entry)
}

// environment returns base as a program on this desktop should have it.
func (d *Desktop) environment(base []string) []string {
	return append(slices.DeleteFunc(slices.Clone(base), withheld),
		"HOME="+d.home,
		"DISPLAY="+d.Display,
		"XAUTHORITY="+d.Authority,
		"DBUS_SESSION_BUS_ADDRESS="+d.Bus,
		// Toolkits look for Wayland's socket there even with no WAYLAND_DISPLAY.
		"XDG_RUNTIME_DIR="+d.runDir,
		"XDG_SESSION_TYPE=x11",
		"GDK_BACKEND=x11",
		"QT_QPA_PLATFORM=xcb",
		// The session bus starts an accessibility bus on demand, and these have
		// Qt, Firefox and Chromium's own controls use it.
		"QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1",
		"GNOME_ACCESSIBILITY=1",
		"ACCESSIBILITY_ENABLED=1",
		// These services would mount file systems in the folder that is to be removed.
		"GVFS_DISABLE_FUSE=1",
		"GTK_USE_PORTAL=0",
	)
}
