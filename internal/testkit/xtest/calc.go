package xtest

import (
	"os"
	"path/filepath"
	"testing"
)

const calcSettings = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="ShowTipOfTheDay"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Office.Common/Misc"><prop oor:name="FirstRun"><value>false</value></prop></item>
<item oor:path="/org.openoffice.Setup/Product"><prop oor:name="ooSetupLastVersion"><value>99.9</value></prop></item>
</oor:items>`

// PrepareCalc writes a profile with which LibreOffice shows no tips.
func PrepareCalc(t testing.TB, profile string) {
	Must(t, os.MkdirAll(filepath.Join(profile, "user"), 0o700))
	Must(t, os.WriteFile(filepath.Join(profile, "user", "registrymodifications.xcu"), []byte(calcSettings), 0o600))
}

// Calc opens a spreadsheet in LibreOffice, with a new profile. With no arguments it is an empty one.
func (d *Desktop) Calc(args ...string) Window {
	d.t.Helper()
	return d.Office("calc", "LibreOffice Calc", args...)
}

// Office does the same for any part of LibreOffice.
func (d *Desktop) Office(part, title string, args ...string) Window {
	d.t.Helper()
	profile := d.t.TempDir()
	PrepareCalc(d.t, profile)
	d.Launch("env", append([]string{
		"SAL_USE_VCLPLUGIN=gtk3", "LC_ALL=C.UTF-8", "GSETTINGS_BACKEND=memory", "GIO_USE_VFS=local",
		"soffice", "--" + part, "--norestore", "--nologo", "-env:UserInstallation=file://" + profile,
	}, args...)...)
	return d.Await(title)
}

// Maximise has the window manager maximise a window, or undo that.
func (d *Desktop) Maximise(w Window, on bool) {
	d.Conn.TellManager(w.ID, "_NET_WM_STATE", map[bool]uint32{true: 1}[on],
		uint32(d.Conn.Atom("_NET_WM_STATE_MAXIMIZED_VERT")), uint32(d.Conn.Atom("_NET_WM_STATE_MAXIMIZED_HORZ")))
	d.Sync()
}
