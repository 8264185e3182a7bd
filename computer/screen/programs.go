package screen

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// emulators are the classes, in lower case, that do not say "terminal" or end in "term".
var emulators = []string{
	"alacritty", "blackbox", "console", "contour", "cool-retro-term", "foot", "ghostty", "guake", "hyper",
	"kgx", "kitty", "konsole", "ptyxis", "rio", "rxvt", "sakura", "st", "st-256color", "tabby", "terminator",
	"terminology", "termite", "tilda", "tilix", "urxvt", "warp", "yakuake", "zutty",
}

// IsEmulator reports whether a Linux application's class is that of a terminal.
func IsEmulator(class string) bool {
	class = strings.ToLower(class)
	name := class[strings.LastIndex(class, ".")+1:]
	return strings.Contains(class, "terminal") || strings.HasSuffix(name, "term") || slices.Contains(emulators, name)
}

// launchers are the classes, in lower case, of boxes that run what is typed in them.
var launchers = []string{
	"albert", "bbrun", "dmenu", "fbrun", "gexec", "gmrun", "grun", "krunner", "kupfer", "kupfer.py", "lxqt-runner",
	"rofi", "synapse", "ulauncher", "xfce4-appfinder", "xfrun4",
}

// runTitles are those of the same box where it belongs to a panel.
var runTitles = []string{"run", "run application", "run command", "run program", "run a command"}

// IsRunBox reports whether a Linux window runs what is typed in it.
func IsRunBox(class, title string) bool {
	return slices.Contains(launchers, strings.ToLower(class)) ||
		slices.Contains(runTitles, strings.ToLower(strings.TrimRight(title, ".…")))
}

// editors are the classes, in lower case, of applications whose main window
// holds text or cells and has no list of files. Those with a file pane, such as
// Kate and gedit, do not belong here.
var editors = []string{
	"abiword", "featherpad", "gnome-text-editor", "gnumeric", "kwrite", "l3afpad", "leafpad",
	"libreoffice-calc", "libreoffice-writer", "mousepad", "texteditor",
}

// IsEditor reports whether a Linux application's class is that of a plain editor or a spreadsheet.
func IsEditor(class string) bool {
	return slices.Contains(editors, strings.ToLower(class[strings.LastIndex(class, ".")+1:]))
}

var credentialEntry = regexp.MustCompile(`(?i)^(ANTHROPIC_|OPENAI_|[^=]*(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL))`)

// IsCredential reports whether an entry of the environment is named like a
// credential. No program that a driver or a desktop starts gets one.
func IsCredential(entry string) bool { return credentialEntry.MatchString(entry) }

// AppName turns a Linux class such as "org.gnome.Nautilus" or "google-chrome" into
// the name that people know.
func AppName(class string) string {
	if parts := strings.Split(class, "."); len(parts) >= 3 && !strings.Contains(class, " ") {
		class = parts[len(parts)-1]
	}
	words := strings.FieldsFunc(class, func(r rune) bool { return r == '-' || r == '_' || unicode.IsSpace(r) })
	for i, word := range words {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		words[i] = string(letters)
	}
	return strings.Join(words, " ")
}

// parentOf returns the parent of a Linux process, or 0.
func parentOf(pid int) int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	for line := range strings.Lines(string(status)) {
		if value, ok := strings.CutPrefix(line, "PPid:"); ok {
			parent, _ := strconv.Atoi(strings.TrimSpace(value))
			return parent
		}
	}
	return 0
}

// NearestAncestor returns the nearest Linux process above this one that matches, or 0.
func NearestAncestor(matches func(pid int) bool) int {
	for pid := os.Getppid(); pid > 1; pid = parentOf(pid) {
		if matches(pid) {
			return pid
		}
	}
	return 0
}

// TerminalIsUnknown reports whether this process runs in a terminal that any emulator's window may show:
// none was found for it, or it is a multiplexer's, which can be attached from another window.
func TerminalIsUnknown(found bool) bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && (!found || os.Getenv("TMUX") != "" || os.Getenv("STY") != "")
}
