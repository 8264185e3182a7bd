package consent_test

import (
	"testing"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/consent"
)

func skips(policy consent.Policy, surface tool.Surface, target tool.Target) bool {
	return policy.Judge(agent.Step{Spec: tool.Spec{Surface: surface}, Target: target}, consent.Memory{}).Decision == agent.Skip
}

func TestZeroPolicyRefusesTheDefaultKeysAndAnEmptyListNone(t *testing.T) {
	for _, chord := range chords(t, "alt+f4 ctrl+w ctrl+q super+w super+q delete shift+delete super+backspace super+alt+shift+backspace") {
		target := tool.Target{Keys: []tool.Chord{chord}}
		for _, surface := range []tool.Surface{tool.Host, tool.Virtual} {
			if !skips(consent.Policy{}, surface, target) {
				t.Errorf("the zero Policy lets %s through on %s", chord, surface)
			}
			if skips(consent.Policy{RefusedKeys: []tool.Chord{}}, surface, target) {
				t.Errorf("an empty list refuses %s on %s", chord, surface)
			}
		}
	}
}

func TestOnlyDeleteIsLetThroughWhereItDeletesText(t *testing.T) {
	for keys, refused := range map[string]bool{"ctrl+a delete": false, "shift+delete": false, "delete ctrl+w": true, "alt+f4": true} {
		if got := skips(consent.Policy{}, tool.Host, tool.Target{Keys: chords(t, keys), DeletesText: true}); got != refused {
			t.Errorf("%s in text: refused is %v", keys, got)
		}
	}
}
