package screen

import "chaperone/agent/tool"

// A UserKeyboard is a Driver that can stand in for the user's hand, so that the
// self-test can try the stop key with nobody there. No tool may use it.
type UserKeyboard interface {
	// PressAsUser taps a chord without the mark by which the global keys know the
	// agent's input. It may be called at any time.
	PressAsUser(tool.Chord) error
}
