// Package apps lists the applications that are installed. Each system's file provides Installed.
package apps

import (
	"slices"
	"strings"
)

// An App is an entry of the desktop's menu.
type App struct {
	// ID is the name of its file, and Class that of its windows if it says so.
	Name, ID, Class string
	Args            []string
	// Dir is the folder that it asks to start in, if any.
	Dir string
	// Shell marks a terminal or a run-command box.
	Shell bool
	// Program is the file that it runs.
	Program string
	// OwnSandbox marks a Flatpak or a snap, which cannot start inside ours.
	OwnSandbox bool
	// otherNames are its name in other languages, as [screen.FoldName] writes them.
	otherNames []string
}

func byName(apps []App) []App {
	slices.SortStableFunc(apps, func(a, b App) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return apps
}
