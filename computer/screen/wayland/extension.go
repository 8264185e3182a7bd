package wayland

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"

	"chaperone/assets"
	"chaperone/computer/screen"
)

const (
	gnomeName = "org.gnome.Shell"
	// oldestGNOME is the first that the extension works on, and firstModules the first whose extensions are modules.
	oldestGNOME, firstModules = 42, 45

	// The states of an extension.
	extensionActive, extensionInactive, extensionNeverActive = 1.0, 2.0, 6.0
)

// A HelperStatus says whether the desktop can tell Chaperone where its windows are.
type HelperStatus int

// The statuses. Only GNOME's helper has to be switched on.
const (
	// NoHelper is a desktop for which there is none.
	NoHelper HelperStatus = iota
	HelperOff
	// HelperAfterLogin is one that is switched on, and that the desktop will load at the next login.
	HelperAfterLogin
	HelperReady
)

// Helper returns the status of this desktop's helper. It changes nothing.
func Helper() HelperStatus {
	bus, err := connect()
	if err != nil {
		return NoHelper
	}
	defer bus.Close()
	_, status := findHelper(bus)
	return status
}

// GNOMEVersion returns 0 on any other desktop.
func GNOMEVersion() int {
	bus, err := connect()
	if err != nil {
		return 0
	}
	defer bus.Close()
	return shell{bus}.version()
}

// findHelper also returns the desktop's name on the bus.
func findHelper(bus *dbus.Conn) (desktop string, status HelperStatus) {
	if hasKWin6(bus) {
		return kwinName, HelperReady
	}
	shell := shell{bus}
	if shell.version() < oldestGNOME {
		return "", NoHelper
	}
	info := shell.extension()
	state, _ := info["state"].Value().(float64)
	version, _ := info["version"].Value().(float64)
	switch current := version == builtIn().Version; {
	case current && state == extensionActive:
		return gnomeName, HelperReady
	case current && (state == extensionInactive || state == extensionNeverActive):
	case isInstalled() && (!current || info["path"].Value() != extensionFolder()):
		return gnomeName, HelperAfterLogin
	case isInstalled():
		return gnomeName, NoHelper // It has failed, or this GNOME is too new for it.
	}
	return gnomeName, HelperOff
}

// metadata is GNOME's description of an extension.
type metadata struct {
	UUID        string   `json:"uuid"`
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Shells      []string `json:"shell-version"`
	Version     float64  `json:"version"`
}

const extensionSource = "desktops/gnome"

func readMetadata(folder fs.FS, name string) (m metadata) {
	text, _ := fs.ReadFile(folder, name)
	_ = json.Unmarshal(text, &m) // A damaged one has no version.
	return m
}

func builtIn() metadata { return readMetadata(assets.Desktops, extensionSource+"/metadata.json") }

// extensionFolder is the user's own, which GNOME prefers to the one that a package has installed.
func extensionFolder() string {
	data := os.Getenv("XDG_DATA_HOME")
	if !filepath.IsAbs(data) {
		home, _ := os.UserHomeDir()
		data = filepath.Join(home, ".local", "share")
	}
	return filepath.Join(data, "gnome-shell", "extensions", builtIn().UUID)
}

func isInstalled() bool {
	return readMetadata(os.DirFS(extensionFolder()), "metadata.json").Version == builtIn().Version
}

// InstallExtension writes the extension for a version of GNOME into a folder.
func InstallExtension(folder string, gnome int) error {
	source, _ := fs.Sub(assets.Desktops, extensionSource) // The name is a valid one.
	if err := errors.Join(os.RemoveAll(folder), os.CopyFS(folder, source)); err != nil || gnome >= firstModules {
		return err
	}
	m := builtIn()
	m.Shells = []string{strconv.Itoa(gnome)}
	text, _ := json.Marshal(m) // It is plain data.
	return errors.Join(os.Rename(filepath.Join(folder, "extension43.js"), filepath.Join(folder, "extension.js")),
		os.WriteFile(filepath.Join(folder, "metadata.json"), text, 0o600))
}

// SwitchOnHelper switches GNOME's helper on for good, and installs it for this user
// unless the desktop has it from a package. It returns the status afterwards.
func SwitchOnHelper(ctx context.Context) (HelperStatus, error) {
	bus, err := connect()
	if err != nil {
		return NoHelper, err
	}
	defer bus.Close()
	shell := shell{bus}
	var allowed bool
	if shell.get("org.gnome.Shell.Extensions", "UserExtensionsEnabled").Store(&allowed) == nil && !allowed {
		return HelperOff, errors.New("extensions are switched off on this desktop; switch them on in GNOME's Extensions application")
	}
	info := shell.extension()
	state, _ := info["state"].Value().(float64)
	if version, _ := info["version"].Value().(float64); version == builtIn().Version && (state == extensionInactive || state == extensionNeverActive) {
		if err := shell.call("org.gnome.Shell.Extensions.EnableExtension", builtIn().UUID).Err; err != nil {
			return HelperOff, err
		}
		if !screen.Poll(ctx, portalTimeout, func() bool { return shell.extension()["state"].Value() == extensionActive }) {
			return HelperOff, errors.New("GNOME did not start the extension; its Extensions application says why")
		}
		return HelperReady, nil
	}
	if err := InstallExtension(extensionFolder(), shell.version()); err != nil {
		return HelperOff, fmt.Errorf("the extension could not be installed: %w", err)
	}
	return HelperAfterLogin, enableAtLogin(ctx)
}

// A shell is GNOME Shell on the bus.
type shell struct{ bus *dbus.Conn }

func (s shell) call(method string, args ...any) *dbus.Call {
	return call(s.bus.Object(gnomeName, "/org/gnome/Shell"), method, dbus.FlagNoAutoStart, args...)
}

func (s shell) get(iface, property string) *dbus.Call {
	return s.call("org.freedesktop.DBus.Properties.Get", iface, property)
}

// version returns 0 if there is no such shell.
func (s shell) version() int {
	var text string
	_ = s.get(gnomeName, "ShellVersion").Store(&text)
	major, _, _ := strings.Cut(text, ".")
	version, _ := strconv.Atoi(major)
	return version
}

// extension returns what the shell says of ours, which is nothing if it was installed after the login.
func (s shell) extension() (info options) {
	_ = s.call("org.gnome.Shell.Extensions.GetExtensionInfo", builtIn().UUID).Store(&info)
	return info
}

// enableAtLogin adds the extension to the user's list, as the shell refuses to for one that it has not loaded.
func enableAtLogin(ctx context.Context) error {
	list, err := exec.CommandContext(ctx, "gsettings", "get", "org.gnome.shell", "enabled-extensions").Output()
	quoted := "'" + builtIn().UUID + "'"
	if err != nil || strings.Contains(string(list), quoted) {
		return err
	}
	_, items, _ := strings.Cut(string(list), "[")
	if items = strings.TrimSpace(items); items != "]" {
		quoted += ", "
	}
	return exec.CommandContext(ctx, "gsettings", "set", "org.gnome.shell", "enabled-extensions", "["+quoted+items).Run()
}
