package apps

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"chaperone/computer/screen"
	"chaperone/computer/screen/quartz"
)

// bundlesAt returns the macOS applications that some paths are, or hold, down to a
// folder such as Utilities. Of two with one name the first counts.
func bundlesAt(paths ...string) (apps []App) {
	for _, top := range paths {
		// What an application holds is its helpers.
		inside, _ := fs.Glob(os.DirFS(top), "*.app") // The patterns are sound.
		deeper, _ := fs.Glob(os.DirFS(top), "*/*.app")
		deeper = slices.DeleteFunc(deeper, func(path string) bool { return strings.Contains(path, ".app/") })
		for _, path := range slices.Concat([]string{"."}, inside, deeper) {
			path = filepath.Join(top, path)
			name, isBundle := strings.CutSuffix(filepath.Base(path), ".app")
			if _, err := os.Stat(filepath.Join(path, "Contents", "Info.plist")); err != nil || !isBundle || strings.EqualFold(name, screen.Class) ||
				slices.ContainsFunc(apps, func(a App) bool { return a.Name == name }) {
				continue
			}
			// Through open it has its own permissions, and not ours.
			apps = append(apps, App{Name: name, ID: name, Program: path, Args: []string{"/usr/bin/open", "-a", path}, Shell: quartz.IsShell(name)})
		}
	}
	return byName(apps)
}
