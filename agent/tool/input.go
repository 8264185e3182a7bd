package tool

import (
	"context"
	"errors"
	"image"
)

// A TakeOverHandler is a Set whose surface the user can work through the live view.
// That is outside the path and the record.
type TakeOverHandler interface {
	// BeginTakeOver gives the user the surface. It is called while no call is under way,
	// and none is made until the Controls are closed. The context bounds only this call.
	BeginTakeOver(context.Context) (Controls, error)
}

// Controls take the user's own input, one at a time. View may be called meanwhile.
type Controls interface {
	Send(context.Context, Input) error
	// Close releases whatever is held, and drops all that the Set noted meanwhile.
	Close() error
}

// An Input is one event of the user's mouse or keyboard.
type Input struct {
	Kind InputKind
	// At is where the pointer is, in the surface's coordinates.
	At image.Point
	// Button is left, middle or right, for PointerDown and PointerUp.
	Button string
	// Notches is how far the Wheel turned. Positive is down and to the right.
	Notches image.Point
	// Text is what TextInput enters.
	Text string
	// Keys is the chord of a KeyInput, or the modifiers held with the pointer.
	Keys Chord
	// Files are the paths that a FilesInput answers [ErrWantsFile] with.
	Files []string
}

// ErrWantsFile is how [Controls.Send] says that the input arrived, and opened a
// file chooser that the live view cannot show.
var ErrWantsFile = errors.New("the page asks for a file")

// An InputKind says which fields of an Input count.
type InputKind string

// The kinds of input.
const (
	PointerMove InputKind = "move"
	PointerDown InputKind = "down"
	PointerUp   InputKind = "up"
	Wheel       InputKind = "wheel"
	TextInput   InputKind = "text"
	KeyInput    InputKind = "key"
	FilesInput  InputKind = "files"
)
