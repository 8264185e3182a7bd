package xtest

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Application starts a program with a HOME and a session bus of its own, and
// waits until its window of this title has the focus.
func (d *Desktop) Application(title, program string, args ...string) Window {
	d.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env, _ = d.session()
	Spawn(d.t, cmd)
	w := d.Await(title)
	d.Activate(w)
	return w
}

// Mousepad opens a file, which it creates if need be, in that GTK editor.
func (d *Desktop) Mousepad(path string) Window {
	d.t.Helper()
	d.create(path)
	return d.Application(filepath.Base(path)+" - Mousepad", "mousepad", path)
}

// FeatherPad does the same in that Qt editor.
func (d *Desktop) FeatherPad(path string) Window {
	d.t.Helper()
	d.create(path)
	return d.Application(filepath.Base(path), "featherpad", "--standalone", path)
}

func (d *Desktop) create(path string) {
	d.t.Helper()
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600)
	Must(d.t, err)
	file.Close()
}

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
	case "":
		return
	case Openbox:
		d.manager = d.Launch("openbox", "--sm-disable")
	case OpenboxHover:
		d.manager = d.Launch("openbox", "--sm-disable", "--config-file", settings(openboxHoverSettings))
	case I3:
		d.manager = d.Launch("env", "XDG_RUNTIME_DIR="+ShortTempDir(d.t), "i3", "-c", settings(i3Settings))
	}
	if !d.Conn.AwaitManager(d.t.Context(), Timeout) {
		d.t.Fatalf("%s did not start", manager)
	}
}
