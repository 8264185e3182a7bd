// Package apps lists the applications that are installed on a Linux desktop.
package apps

import (
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/adrg/xdg"
)

// An App is an entry of the desktop's menu.
type App struct {
	Name string
	Args []string
	// Program is the file that it runs.
	Program string
	// OwnSandbox marks a Flatpak or a snap, which cannot start inside ours.
	OwnSandbox bool
}

// Installed reads the .desktop files. Of two with one name the first counts,
// which is how users hide or change an entry.
func Installed() []App {
	seen := map[string]bool{}
	var apps []App
	for _, dir := range append([]string{xdg.DataHome}, xdg.DataDirs...) {
		folder := os.DirFS(filepath.Join(dir, "applications"))
		top, _ := fs.Glob(folder, "*.desktop")
		nested, _ := fs.Glob(folder, "*/*.desktop")
		for _, name := range append(top, nested...) {
			data, err := fs.ReadFile(folder, name)
			if err != nil || seen[name] {
				continue
			}
			seen[name] = true
			if a, ok := offered(parseEntry(string(data))); ok {
				apps = append(apps, a)
			}
		}
	}
	slices.SortStableFunc(apps, func(a, b App) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return apps
}

var unescapeValue = strings.NewReplacer(`\s`, " ", `\n`, " ", `\t`, " ", `\r`, " ", `\\`, `\`)

func parseEntry(text string) map[string]string {
	entry := map[string]string{}
	inEntry := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			inEntry = line == "[Desktop Entry]"
		} else if key, value, ok := strings.Cut(line, "="); ok && inEntry {
			entry[strings.TrimSpace(key)] = unescapeValue.Replace(strings.TrimSpace(value))
		}
	}
	return entry
}

// offered leaves out terminals, since input on this desktop runs unasked and a
// terminal would make that any command, and Chaperone itself.
func offered(entry map[string]string) (App, bool) {
	a := App{Name: entry["Name"], Args: splitExec(entry["Exec"])}
	if entry["Type"] != "Application" || a.Name == "" || len(a.Args) == 0 ||
		entry["NoDisplay"] == "true" || entry["Hidden"] == "true" || entry["OnlyShowIn"] != "" ||
		entry["Terminal"] == "true" || strings.Contains(entry["Categories"], "TerminalEmulator") ||
		strings.EqualFold(a.Name, "Chaperone") || filepath.Base(a.Args[0]) == "chaperone" {
		return App{}, false
	}
	var err error
	a.Program, err = exec.LookPath(cmp.Or(entry["TryExec"], a.Args[0]))
	a.OwnSandbox = entry["X-Flatpak"] != "" || entry["X-SnapInstanceName"] != ""
	return a, err == nil
}

// splitExec splits an Exec line into arguments, without the field codes such as
// %U. It returns none for a line with an open quote.
func splitExec(line string) []string {
	var args []string
	var arg []byte
	var quote byte
	literal := false // An empty argument counts only if it was quoted.
	flush := func() {
		if len(arg) > 0 || literal {
			args = append(args, string(arg))
		}
		arg, literal = nil, false
	}
	for i := 0; i < len(line); i++ {
		c, more := line[i], i+1 < len(line)
		switch {
		case c == '\\' && more && quote != '\'':
			i++
			arg = append(arg, line[i])
		case c == '%' && more:
			if i++; line[i] == '%' {
				arg = append(arg, '%')
			}
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, literal = c, true
		case quote == 0 && (c == ' ' || c == '\t'):
			flush()
		default:
			arg = append(arg, c)
		}
	}
	if quote != 0 {
		return nil
	}
	flush()
	return args
}
