package wayland

import (
	"slices"
	"testing"
)

func TestStreamGetsTheSessionButNoCredential(t *testing.T) {
	for name, passed := range map[string]bool{
		"ANTHROPIC_API_KEY": false, "OPENAI_ORG_ID": false, "GEMINI_API_KEY": false, "gh_token": false,
		"XDG_RUNTIME_DIR": true, "GST_PLUGIN_PATH": true,
	} {
		t.Setenv(name, "a-key")
		if got := slices.Contains(streamCommand(1).Environ(), name+"=a-key"); got != passed {
			t.Errorf("%s is passed on: %v", name, got)
		}
	}
}
