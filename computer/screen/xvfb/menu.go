package xvfb

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// An app is an entry of the desktop's menu.
type app struct {
	name string
	args []string
	// program is the file that it runs.
	program string
	// ownSandbox marks a Flatpak or a snap, which cannot start inside ours.
	ownSandbox bool
}

// installedApps reads the .desktop files. Of two with one name the first counts,
// which is how users hide or change an entry.
func installedApps() []app {
	home, _ := os.UserHomeDir()
	dirs := append([]string{cmp.Or(os.Getenv("XDG_DATA_HOME"), filepath.Join(home, ".local", "share"))},
		filepath.SplitList(cmp.Or(os.Getenv("XDG_DATA_DIRS"), "/usr/local/share:/usr/share"))...)
	seen := map[string]bool{}
	var apps []app
	for _, dir := range dirs {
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
	slices.SortStableFunc(apps, func(a, b app) int { return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name)) })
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
func offered(entry map[string]string) (app, bool) {
	a := app{name: entry["Name"], args: splitExec(entry["Exec"])}
	if entry["Type"] != "Application" || a.name == "" || len(a.args) == 0 ||
		entry["NoDisplay"] == "true" || entry["Hidden"] == "true" || entry["OnlyShowIn"] != "" ||
		entry["Terminal"] == "true" || strings.Contains(entry["Categories"], "TerminalEmulator") ||
		strings.EqualFold(a.name, "Chaperone") || filepath.Base(a.args[0]) == "chaperone" {
		return app{}, false
	}
	var err error
	a.program, err = exec.LookPath(cmp.Or(entry["TryExec"], a.args[0]))
	a.ownSandbox = entry["X-Flatpak"] != "" || entry["X-SnapInstanceName"] != ""
	return a, err == nil
}

// splitExec splits an Exec line into arguments, without the field codes such as
// %U. It returns none for a line with an open quote.
func splitExec(line string) []string {
	var args []string
	var arg []byte
	var quote byte
	literal := false // an empty argument counts only if it was quoted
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

func menuXML(apps []app) string {
	var menu strings.Builder
	menu.WriteString(`<?xml version="1.0" encoding="UTF-8"?>
<openbox_menu xmlns="http://openbox.org/3.4/menu">
<menu id="root-menu" label="Applications">
<separator label="Applications"/>
`)
	for _, a := range apps {
		// Openbox splits a command as a shell would, and takes _ for a shortcut's mark.
		quoted := make([]string, len(a.args))
		for i, arg := range a.args {
			quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		fmt.Fprintf(&menu, `<item label="%s"><action name="Execute"><command>%s</command></action></item>`+"\n",
			escapeXML(strings.ReplaceAll(a.name, "_", "__")), escapeXML(strings.Join(quoted, " ")))
	}
	return menu.String() + "</menu>\n</openbox_menu>\n"
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return escaped.String()
}
