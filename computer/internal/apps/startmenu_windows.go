package apps

import (
	"debug/pe"
	"io/fs"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"chaperone/computer/screen"
	"chaperone/computer/screen/win32"
)

// Installed reads the Start menu: the user's shortcuts, everyone's, and the Store's applications.
func Installed() []App {
	var folders []string
	for _, id := range []*windows.KNOWNFOLDERID{windows.FOLDERID_Programs, windows.FOLDERID_CommonPrograms} {
		if folder, err := windows.KnownFolderPath(id, 0); err == nil {
			folders = append(folders, folder)
		}
	}
	return withShell(func() []App { return append(shortcutsIn(folders), storeApps()...) })
}

// withShell lists applications on a thread that is set up for the shell's objects, and ends with it.
func withShell(list func() []App) []App {
	listed := make(chan []App)
	go func() {
		runtime.LockOSThread()
		if windows.CoInitializeEx(0, windows.COINIT_APARTMENTTHREADED) == nil {
			defer windows.CoUninitialize()
		}
		listed <- byName(list())
	}()
	return <-listed
}

// shortcutsIn takes the first of two with one name.
func shortcutsIn(folders []string) (apps []App) {
	for _, folder := range folders {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error { // What cannot be read is not offered.
			if !strings.EqualFold(filepath.Ext(path), ".lnk") {
				return nil
			}
			link, err := readShortcut(path)
			if a, ok := link.app(stem(path)); ok && err == nil && !slices.ContainsFunc(apps, func(other App) bool { return other.Name == a.Name }) {
				apps = append(apps, a)
			}
			return nil
		})
	}
	return apps
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// notApplications matches Chaperone, uninstallers, and the icon that an installer's own kind of shortcut gives as its target.
var notApplications = regexp.MustCompile(`(?i)\\(chaperone|msiexec|[^\\]*unins[^\\]*)\.exe$|\\Installer\\\{`)

// app leaves out what has no window of its own, such as a document or a console program.
func (s shortcut) app(name string) (App, bool) {
	expand := func(text string) string {
		expanded, _ := registry.ExpandString(text) // It fails only for a NUL.
		return expanded
	}
	program := expand(s.target)
	args, err := windows.DecomposeCommandLine("program " + expand(s.arguments))
	if err != nil || notApplications.MatchString(program) || strings.HasPrefix(strings.ToLower(name), "uninstall") || !hasWindows(program) {
		return App{}, false
	}
	args[0] = program
	return App{Name: name, ID: name, Class: stem(program), Args: args, Dir: expand(s.dir), Program: program, Shell: win32.IsShell(stem(program))}, true
}

func hasWindows(program string) bool {
	// To open a file on another computer could take long, and would sign in there.
	if !strings.EqualFold(filepath.Ext(program), ".exe") || len(filepath.VolumeName(program)) != len("C:") {
		return false
	}
	file, err := pe.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	switch header := file.OptionalHeader.(type) {
	case *pe.OptionalHeader32:
		return header.Subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_GUI
	case *pe.OptionalHeader64:
		return header.Subsystem == pe.IMAGE_SUBSYSTEM_WINDOWS_GUI
	}
	return false
}

// storeID matches the id of a Store's application, which has nothing that cmd.exe would take for its own.
var storeID = regexp.MustCompile(`^([\w.-]+)_\w+![\w.-]+$`)

// storeShells are the beginnings of their packages' names, as [screen.FoldName] writes them.
var storeShells = []string{"microsoftwindowsterminal", "microsoftpowershell", "microsoftcommandpalette", "microsoftcorporationiiwindowssubsystemforlinux", "canonicalgrouplimited", "thedebianproject", "kalilinux"}

// storeApp has cmd.exe start it, as Explorer would report a failure whatever happened.
func storeApp(name, id string) (App, bool) {
	parts := storeID.FindStringSubmatch(id)
	system, err := windows.GetSystemDirectory()
	if parts == nil || name == "" || err != nil {
		return App{}, false
	}
	isShell := slices.ContainsFunc(storeShells, func(start string) bool { return strings.HasPrefix(screen.FoldName(parts[1]), start) })
	return App{
		Name: name, ID: parts[1][strings.LastIndex(parts[1], ".")+1:], Shell: isShell,
		Args: []string{filepath.Join(system, "cmd.exe"), "/d", "/c", "start", `shell:AppsFolder\` + id},
	}, true
}

func storeApps() (apps []App) {
	eachInFolder("shell:AppsFolder", func(item *ole.IDispatch) {
		if a, ok := storeApp(textOf(item, "Name"), textOf(item, "Path")); ok {
			apps = append(apps, a)
		}
	})
	return apps
}
