package agent

import (
	"cmp"
	_ "embed"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/jeandeaual/go-locale"

	"chaperone/agent/tool"
)

//go:embed prompt.txt
var basePrompt string

var systemNames = map[string]string{"linux": "Linux", "darwin": "macOS", "windows": "Windows"}

func systemPrompt(now time.Time, sets []tool.Set, secrets Secrets, instructions string, textOnly bool) string {
	language, _ := locale.GetLocale() // unknown is an answer too
	parts := []string{
		strings.TrimSpace(basePrompt),
		fmt.Sprintf("Today is %s. The user's locale is %s. The system is %s.",
			now.Format("Monday, 2 January 2006 (MST)"), cmp.Or(language, "unknown"), cmp.Or(systemNames[runtime.GOOS], runtime.GOOS)),
	}
	for _, set := range sets {
		if guide, ok := set.(tool.Guide); ok && guide.Guide() != "" {
			parts = append(parts, guide.Guide())
		}
	}
	if textOnly {
		parts = append(parts, "You cannot see pictures. Read the page or the window, and act on elements by their refs.")
	}
	if secrets != nil {
		parts = append(parts, secrets.Guide())
	}
	if instructions = strings.TrimSpace(instructions); instructions != "" {
		parts = append(parts, "The user's standing instructions:\n"+instructions)
	}
	return strings.Join(parts, "\n\n")
}

// withoutPictures returns the tools for a model that takes only text.
func withoutPictures(specs []tool.Spec) []tool.Spec {
	return slices.DeleteFunc(slices.Clone(specs), func(s tool.Spec) bool {
		return slices.Contains([]string{"browser_screenshot", "browser_zoom", "computer_screenshot", "computer_zoom"}, s.Name)
	})
}
