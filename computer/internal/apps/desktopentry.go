//go:build !windows && !darwin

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

	"chaperone/computer/screen"
)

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
				a.ID = strings.TrimSuffix(filepath.Base(name), ".desktop")
				apps = append(apps, a)
			}
		}
	}
	return byName(apps)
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

// offered leaves out what has no window of its own, and Chaperone itself.
func offered(entry map[string]string) (App, bool) {
	a := App{Name: entry["Name"], Class: entry["StartupWMClass"], Args: splitExec(entry["Exec"])}
	if entry["Type"] != "Application" || a.Name == "" || len(a.Args) == 0 ||
		entry["NoDisplay"] == "true" || entry["Hidden"] == "true" || !isForThisDesktop(entry["OnlyShowIn"]) || entry["Terminal"] == "true" ||
		strings.EqualFold(a.Name, "Chaperone") || filepath.Base(a.Args[0]) == "chaperone" {
		return App{}, false
	}
	for key, value := range entry {
		if strings.HasPrefix(key, "Name[") {
			a.otherNames = append(a.otherNames, screen.FoldName(value))
		}
	}
	program := filepath.Base(a.Args[0])
	a.Shell = strings.Contains(entry["Categories"], "TerminalEmulator") || screen.IsEmulator(program) || screen.IsRunBox(program, a.Name)
	var err error
	a.Program, err = exec.LookPath(cmp.Or(entry["TryExec"], a.Args[0]))
	a.OwnSandbox = entry["X-Flatpak"] != "" || entry["X-SnapInstanceName"] != ""
	return a, err == nil
}

func isForThisDesktop(only string) bool {
	return only == "" || slices.ContainsFunc(strings.Split(os.Getenv("XDG_CURRENT_DESKTOP"), ":"), func(name string) bool {
		return name != "" && slices.Contains(strings.Split(only, ";"), name)
	})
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
