package apps

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"chaperone/computer/screen"
)

// Named returns the applications that a name means: by their whole name, else by whole words of it.
func Named(all []App, name string) []App {
	wanted := screen.FoldName(name)
	for _, fits := range []func(App) bool{
		func(a App) bool { return screen.FoldName(a.Name) == wanted },
		func(a App) bool { return screen.FoldName(a.ID) == wanted || slices.Contains(a.otherNames, wanted) },
		func(a App) bool {
			return strings.Contains(" "+strings.ToLower(a.Name)+" ", " "+strings.ToLower(strings.TrimSpace(name))+" ")
		},
	} {
		if matches := slices.DeleteFunc(slices.Clone(all), func(a App) bool { return !fits(a) }); len(matches) > 0 {
			return slices.CompactFunc(matches, func(a, b App) bool { return a.Name == b.Name })
		}
	}
	return nil
}

// NameFor returns the name of the application whose windows have a class, or "".
func NameFor(all []App, class string) string {
	if class == "" {
		return ""
	}
	for _, key := range []func(App) string{
		func(a App) string { return a.ID },
		func(a App) string { return a.Class },
		App.BareProgram,
	} {
		if i := slices.IndexFunc(all, func(a App) bool { return strings.EqualFold(key(a), class) }); i >= 0 {
			return all[i].Name
		}
	}
	return ""
}

// Command returns the command that starts it, with no credential in its environment.
func (a App) Command() *exec.Cmd {
	cmd := exec.Command(a.Args[0], a.Args[1:]...)
	cmd.Dir, cmd.Env = a.Dir, slices.DeleteFunc(os.Environ(), screen.IsCredential)
	return cmd
}

// chromiumFamily matches the browsers that would take the separate desktop's end for a crash.
var chromiumFamily = regexp.MustCompile(`^(chromium|google-chrome|microsoft-edge|brave|vivaldi|opera)\b`)

// OnSeparateDesktop returns the application as it starts there. A browser then names its pages' elements from the first.
func (a App) OnSeparateDesktop() App {
	if chromiumFamily.MatchString(filepath.Base(a.Args[0])) {
		a.Args = slices.Insert(slices.Clone(a.Args), 1, "--force-renderer-accessibility", "--hide-crash-restore-bubble", "--no-first-run")
	}
	return a
}

// BareProgram returns the name of the program, if the entry gives it no arguments.
func (a App) BareProgram() string {
	if len(a.Args) != 1 {
		return ""
	}
	return filepath.Base(a.Args[0])
}
