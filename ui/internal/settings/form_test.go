package settings

import (
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"

	"chaperone/internal/config"
)

func TestMistakeLeadsToItsOwnFieldAndNotToOneThatItQuotes(t *testing.T) {
	test.NewTempApp(t)
	for _, c := range []struct{ key, value, field, text string }{
		{"limits.max_cost", "limits.max_steps", "Cost", `“Cost” must be an amount in US dollars such as 5.00, or 0 for no limit, not "limits.max_steps"`},
		{"keys.stop", "ctrl+super+f9", "Approve", "“Approve” and “Stop” are both"},
		{"model.provider", "openai", "Name", "the provider openai needs “Name”"},
	} {
		var f form
		for key, label := range map[string]string{"limits.max_steps": "Steps", "limits.max_cost": "Cost", "keys.approve": "Approve", "model.name": "Name"} {
			f.field(key, label, "")
		}
		f.field("keys.stop", "Stop", "")
		_, err := config.Preview(filepath.Join(t.TempDir(), "config.yaml"), config.Change{Path: strings.Split(c.key, "."), Value: c.value})
		if text, at := f.explain(err); at == nil || at.label != c.field || !strings.HasPrefix(text, c.text) {
			t.Errorf("%s: %q leads to %+v", c.key, text, at)
		}
	}
}
