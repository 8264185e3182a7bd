package consent

import (
	"path/filepath"
	"slices"
	"strings"

	"chaperone/agent/tool"
)

const changesSettings = "it may change Chaperone's own settings"

// reachesOwnFiles reports whether a step on a desktop names the folder of one of
// Chaperone's files, or acts in a window that shows it. To rename or replace the
// settings there would lift the user's rules, and none of that looks like saving.
func (p Policy) reachesOwnFiles(t tool.Target) bool {
	texts := []string{t.Text, t.Window}
	for _, field := range t.Context.Fields {
		texts = append(texts, field.Value)
	}
	title, _, _ := strings.Cut(t.Window, " - ")
	return slices.ContainsFunc(p.OwnFiles, func(file string) bool {
		folder := filepath.Dir(file)
		name := filepath.Base(folder)
		// Titles shorten the home folder, so a path is known by its end.
		end := filepath.Join(filepath.Base(filepath.Dir(folder)), name)
		// With its capital, the name is also that of the folder for downloads.
		return title == name && name != "Chaperone" || slices.ContainsFunc(texts, func(text string) bool {
			return strings.HasSuffix(strings.TrimRight(text, "/\\\r\n"), end) || strings.Contains(text, filepath.Join(end, filepath.Base(file)))
		})
	})
}
