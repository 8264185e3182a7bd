package xtest

import (
	"os"
	"path/filepath"
)

// A Manager is a window manager with its settings.
type Manager string

// The managers. Under the last two the focus follows the mouse.
const (
	Openbox      Manager = "openbox"
	OpenboxHover Manager = "openbox with focus-follows-mouse"
	I3           Manager = "i3"
)

const openboxHoverSettings = `<openbox_config xmlns="http://openbox.org/3.4/rc">
<focus><followMouse>yes</followMouse><focusDelay>0</focusDelay></focus>
<mouse><context name="Client"><mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind></context></mouse>
</openbox_config>`

// i3Settings leave all at i3's defaults. With no file it would offer to write one.
const i3Settings = "# i3 config file (v4)\nfont pango:monospace 8\n"

func (d *Desktop) startManager(manager Manager, home string) {
	d.t.Helper()
	settings := func(text string) string {
		path := filepath.Join(home, "manager-settings")
		Must(d.t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	switch manager {
	case Openbox:
		d.Launch("openbox", "--sm-disable")
	case OpenboxHover:
		d.Launch("openbox", "--sm-disable", "--config-file", settings(openboxHoverSettings))
	case I3:
		d.Launch("env", "XDG_RUNTIME_DIR="+ShortTempDir(d.t), "i3", "-c", settings(i3Settings))
	}
	if !d.Conn.AwaitManager(d.t.Context(), Timeout) {
		d.t.Fatalf("%s did not start", manager)
	}
}
