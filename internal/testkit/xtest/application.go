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
	cmd.Env = d.session()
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
