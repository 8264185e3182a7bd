package config

import (
	"slices"

	"chaperone/agent/tool"
)

func defaultKeys(system string) Keys {
	chord := func(key string) tool.Chord { return tool.Chord{"ctrl", "super", key} }
	if system == "darwin" { // Its function keys need Fn. These are in the same place on every layout.
		return Keys{Approve: chord("enter"), Decline: chord("backspace"), TakeOver: chord("down"), Stop: chord("escape"), Panel: chord("up")}
	}
	return Keys{Approve: chord("f9"), Decline: chord("f8"), TakeOver: chord("f7"), Stop: chord("f12"), Panel: chord("f10")}
}

// Chords returns all five.
func (k Keys) Chords() []tool.Chord {
	return []tool.Chord{k.Approve, k.Decline, k.TakeOver, k.Stop, k.Panel}
}

func (k *Keys) all() []*tool.Chord {
	return []*tool.Chord{&k.Approve, &k.Decline, &k.TakeOver, &k.Stop, &k.Panel}
}

func (k *Keys) check(lines map[string]int) error {
	names, keys := []string{"approve", "decline", "take_over", "stop", "panel"}, k.all()
	// A Mac's file may give one of its defaults to another key. That one then has a function key, as elsewhere.
	functionKeys := defaultKeys("")
	for i, key := range keys {
		if lines[names[i]] == 0 && slices.ContainsFunc(keys, func(other *tool.Chord) bool { return other != key && other.Equal(*key) }) {
			*key = *functionKeys.all()[i]
		}
	}
	for i, key := range keys {
		for j, earlier := range keys[:i] {
			if key.Equal(*earlier) {
				both := []string{"keys." + names[j], "keys." + names[i]}
				return mistakeIn(both, max(lines[names[i]], lines[names[j]]), "%s and %s are both %s; give each its own", both[0], both[1], *key)
			}
		}
	}
	return nil
}
