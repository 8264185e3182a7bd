package computer

import (
	"runtime"
	"slices"

	"chaperone/agent/tool"
)

// A system holds the conventions of an operating system's desktop.
type system struct {
	guide string
	// command is the modifier of the shortcuts that copy, paste and undo.
	command string
	// toEnd puts the caret after a field's text.
	toEnd tool.Chord
	// primary says that a middle click pastes the text last selected.
	primary bool
	// closesAtLeft says where a title bar has its close button.
	closesAtLeft bool
}

var thisSystem = systemOf(runtime.GOOS)

func systemOf(goos string) system {
	switch goos {
	case "darwin":
		return system{guide: "The computer tools work a macOS desktop, where super is the Command key. ", command: "super", toEnd: tool.Chord{"super", "down"}, closesAtLeft: true}
	case "windows":
		return system{guide: "The computer tools work a Windows desktop, where super is the Windows key. ", command: "ctrl", toEnd: tool.Chord{"ctrl", "end"}}
	}
	return system{guide: "The computer tools work a Linux desktop. ", command: "ctrl", toEnd: tool.Chord{"ctrl", "end"}, primary: true}
}

// edits reports whether a chord works on the focused field alone.
func (s system) edits(chord tool.Chord) bool {
	key, _ := keyOf(chord)
	return slices.Contains(editKeys, key) && (tool.Chord{s.command, "shift", key}).Holds(chord)
}

func (s system) pastes(chord tool.Chord) bool {
	return chord.Holds(tool.Chord{s.command, "v"}) || chord.Holds(tool.Chord{"shift", "insert"})
}
