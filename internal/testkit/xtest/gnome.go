package xtest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/godbus/dbus/v5"
)

// A Shell is GNOME Shell, as the window manager of an X desktop.
type Shell struct {
	*Desktop
	bus *dbus.Conn
}

const shellSettings = `[org/gnome/shell]
welcome-dialog-last-shown-version='999'
[org/gnome/desktop/interface]
enable-hot-corners=false
`

// StartGNOME starts Xvfb and GNOME Shell, with one session bus for all that follows.
func StartGNOME(t testing.TB, width, height int) *Shell {
	t.Helper()
	d, home := startServer(t, width, height), ShortTempDir(t)
	keyfile := filepath.Join(home, ".config/glib-2.0/settings/keyfile")
	Must(t, os.MkdirAll(filepath.Dir(keyfile), 0o700))
	Must(t, os.WriteFile(keyfile, []byte(shellSettings), 0o600))
	s := &Shell{Desktop: d}
	d.env = slices.DeleteFunc(d.env, func(entry string) bool { return entry == "NO_AT_BRIDGE=1" })
	d.env, s.bus = SessionBus(t, home, append(d.env, "DBUS_SYSTEM_BUS_ADDRESS=unix:path="+filepath.Join(home, "bus"),
		"XDG_CURRENT_DESKTOP=GNOME", "GSETTINGS_BACKEND=keyfile", "GTK_USE_PORTAL=0", "GSK_RENDERER=cairo")...)
	// Only the unsafe mode lets the test run scripts in the shell.
	d.Launch("gnome-shell", "--x11", "--sm-disable", "--unsafe-mode")
	s.Until("GNOME Shell", "!Main.layoutManager._startingUp")
	// The shell drops its animations where there is no graphics card.
	s.Eval("imports.gi.St.Settings.get().uninhibit_animations()")
	s.Clear()
	return s
}

// For returns the same shell for a subtest, with which its windows end.
func (s *Shell) For(t testing.TB) *Shell { return &Shell{Desktop: Attach(t, s.Env()), bus: s.bus} }

func (s *Shell) try(script string) (result string, err error) {
	var ok bool
	err = s.bus.Object("org.gnome.Shell", "/org/gnome/Shell").Call("org.gnome.Shell.Eval", dbus.FlagNoAutoStart, script).Store(&ok, &result)
	if err == nil && !ok {
		err = fmt.Errorf("%s: %s", script, result)
	}
	return result, err
}

// Eval runs a script in the shell, and returns its value as JSON.
func (s *Shell) Eval(script string) string {
	s.t.Helper()
	result, err := s.try(script)
	Must(s.t, err)
	return result
}

// Until waits until a script in the shell gives true.
func (s *Shell) Until(what, script string) {
	s.t.Helper()
	Eventually(s.t, what, func() bool {
		result, _ := s.try(script)
		return result == "true"
	})
}

// Clear closes the shell's overview, menus and notifications.
func (s *Shell) Clear() {
	s.t.Helper()
	s.Until("the bare desktop", `Main.messageTray.getSources().forEach(s => s.destroy());
		Main.panel.menuManager.activeMenu?.close();
		if (!Main.overview.animationInProgress) Main.overview.hide();
		Main.modalCount == 0 && !Main.overview.visible && !Main.messageTray.visible`)
}

// AwaitStill waits until no window is still opening or closing.
func (s *Shell) AwaitStill() {
	s.t.Helper()
	s.Until("the windows to rest", "Main.wm._mapping.size + Main.wm._destroying.size == 0")
}
