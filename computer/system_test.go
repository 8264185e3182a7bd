package computer

import (
	"testing"

	"chaperone/agent/tool"
)

func TestEachSystemPastesAndEditsWithItsOwnModifier(t *testing.T) {
	for goos, own := range map[string]string{"linux": "ctrl", "windows": "ctrl", "darwin": "super"} {
		s := systemOf(goos)
		for _, held := range []string{"ctrl", "super"} {
			if pastes, edits := s.pastes(tool.Chord{held, "shift", "v"}), s.edits(tool.Chord{held, "a"}); pastes != (held == own) || edits != pastes {
				t.Errorf("on %s with %s: pastes %t, edits %t", goos, held, pastes, edits)
			}
		}
		if s.edits(tool.Chord{own, "s"}) {
			t.Errorf("on %s, saving counts as editing", goos)
		}
	}
}
