package screen

import (
	"slices"
	"strings"
)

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
