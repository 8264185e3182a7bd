package quartz

import (
	"slices"
	"strings"

	"chaperone/computer/screen"
)

// bundlesIn returns the names of the applications that an executable's path lies in, outer ones first.
func bundlesIn(path string) (names []string) {
	for part := range strings.SplitSeq(path, "/") {
		if name, ok := strings.CutSuffix(part, ".app"); ok {
			names = append(names, name)
		}
	}
	return names
}

// holderOf names the program whose permissions count, given the path of the process
// that macOS holds responsible for this one. It is empty if that is unknown.
func holderOf(path string) string {
	return append(bundlesIn(path), path[strings.LastIndex(path, "/")+1:])[0]
}

// IsShell reports whether an application runs what is typed in it.
func IsShell(name string) bool { return slices.Contains(shells, screen.FoldName(name)) }
