// Package screen states what the desktop tools need from a window system. It
// has a subpackage for each one, and package native picks this system's.
// Coordinates are physical pixels of the whole desktop, and may be negative.
package screen

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	"chaperone/agent/tool"
)

// A Driver looks at one desktop and sends input to it. Monitors, Capture and
// Hide may be called at any time; the other methods are called one at a time.
//
// Input never reaches an Own, a Guarded or a Private window, ends as soon as its
// context is done, and leaves nothing held down.
type Driver interface {
	Reader
	// Monitors lists the monitors in the order of SortMonitors.
	Monitors() ([]image.Rectangle, error)
	// Scale is the number of physical pixels to a logical one.
	Scale() float64
	// Capture returns a picture whose bounds are area. Own windows are left
	// out of it, or black where that cannot be done. Guarded and Private ones are black.
	Capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error)
	// Windows lists the windows that are on screen.
	Windows() (Stack, error)
	// Focus returns the window that keys are meant for: the focused one or, if
	// that is Own or Guarded, the one that had the focus before. It is the
	// zero Window if there is none.
	Focus() (Window, error)
	// Hide makes the windows of these applications Private, and no others.
	Hide(apps []string)
	// Clip reads what a paste would enter, within the context's time.
	Clip(context.Context, Selection) Clip

	// Prepare waits until the user holds no key or button, and takes the focus
	// back from an Own or Guarded window.
	Prepare(context.Context) error
	// Point performs a Stroke. Own windows step aside for it.
	Point(context.Context, Stroke) error
	// Type enters text for as long as the window keeps the focus, and returns
	// how many characters it sent. A newline is Enter.
	Type(ctx context.Context, into Window, text string) (int, error)
	// Press presses the chords in turn, each for the time given, and returns
	// how many it sent. They may have the names of [tool.OnKeypad].
	Press(ctx context.Context, chords []tool.Chord, hold time.Duration) (int, error)
	// Drain gives applications a short while to read the input sent so far.
	Drain(context.Context)
	// ForwardInput sends one event of the user's own, to whichever window it falls on.
	// Unlike other input it can leave a button and modifiers down, until ReleaseInput.
	ForwardInput(context.Context, tool.Input) error
	ReleaseInput() error

	Close() error
}

// NoForwarding is part of a Driver that is only for the user's own screen, where they have their mouse and keyboard.
type NoForwarding struct{}

// ForwardInput implements [Driver].
func (NoForwarding) ForwardInput(context.Context, tool.Input) error { return errors.ErrUnsupported }

// ReleaseInput implements [Driver].
func (NoForwarding) ReleaseInput() error { return nil }

// Options say which desktop a Driver works on.
type Options struct {
	// Display names the desktop. Empty means the user's.
	Display string
	// Authority is the file with the display's cookie. Empty means the user's.
	Authority string
	// Bus is the address of the desktop's own session bus. Empty means the user's.
	Bus string
	// Private says that this process shows no windows on the desktop.
	Private bool
	// GuardTerminal makes the window of this process's terminal Guarded.
	GuardTerminal bool
	// Shield, if set, is for a Taker.
	Shield Shield
	// PermitFile, if set, keeps what lets a Taker share the screen again without the system's question.
	PermitFile string
}

// A Taker is a Driver that needs the system's own permission. It knows its monitor,
// captures and sends input only between Take and release. Calls of Take may overlap.
type Taker interface {
	// Take has the system ask the user, the first time. If the Driver cannot
	// work around Own windows, it clears the screen of them.
	Take(context.Context) (release func(), err error)
}

// A Placer is a Driver that may not know where windows are. All of them are then
// Unplaced, and it recognises only some Private ones.
type Placer interface {
	PlacesWindows() bool
}

// An Annotator is a Driver that can attach a note to a window. The note lasts as
// long as the window, for every process. Its methods may be called at any time.
type Annotator interface {
	SetNote(window uint64, note string)
	// Notes returns the notes by their Window's ID, also of windows that are not on screen.
	Notes() map[uint64]string
}

// An InputCounter is a Driver that sees the user's own input.
type InputCounter interface {
	// UserInput counts their clicks and keys inside a window since the Driver was opened.
	UserInput(Window) uint64
}

// A Shield is the part of this process that shows windows.
type Shield interface {
	// Aside takes them off the screen until restore is called. If there were none, restore is nil.
	Aside(context.Context) (restore func(), err error)
	// Withdrawn says that the user has refused the screen in the desktop's own
	// dialog, or has stopped sharing it. The run should stop. It must not block.
	Withdrawn(reason error)
}

// The reasons for which a Driver cuts input short.
var (
	ErrGuarded    = errors.New("a window that controls Chaperone is in the way, and it takes no input from you")
	ErrPrivate    = errors.New("the user keeps that private, and it takes no input from you")
	ErrCovered    = errors.New("another window came under the pointer")
	ErrFocusMoved = errors.New("the keyboard focus moved to another window")
	ErrUserBusy   = errors.New("the user keeps holding a key or a mouse button")
	ErrStalled    = errors.New("the application is not responding")
)

// A Button is a mouse button, or one notch of the wheel.
type Button int

// The buttons. The zero Button presses nothing.
const (
	Left Button = iota + 1
	Middle
	Right
	WheelUp
	WheelDown
	WheelLeft
	WheelRight
)

// Buttons are by the names that a tool.Input has for them.
var Buttons = map[string]Button{"left": Left, "middle": Middle, "right": Right}

// A Stroke is one whole gesture of the pointer. With one point, it moves there
// and clicks Button Clicks times. With more, it drags Button along them.
type Stroke struct {
	Path      []image.Point
	Button    Button
	Clicks    int
	Modifiers tool.Chord
	// Hold is how long the button stays down in each click, or before a drag moves.
	Hold time.Duration
	// On, if set, is the one window, in the one place, on which the button may first go down.
	On *Window
}

// Pause returns how long a drag rests after its press. Lists take a quicker one for a new selection.
func (s Stroke) Pause() time.Duration { return max(s.Hold, 120*time.Millisecond) }

// Sleep waits for d, or returns the context's error as soon as it is done.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// AwaitUser waits until idle reports that the user holds no key or button, since
// a held Ctrl would turn the agent's text into shortcuts.
func AwaitUser(ctx context.Context, idle func() bool) error {
	const limit = 15 * time.Second
	if !Poll(ctx, limit, idle) {
		return cmp.Or(ctx.Err(), ErrUserBusy)
	}
	return ctx.Err()
}

// Poll waits until done reports true, and says whether it did so within the
// limit and before the context ended.
func Poll(ctx context.Context, limit time.Duration, done func() bool) bool {
	return poll(ctx, limit, 200*time.Microsecond, 10*time.Millisecond, done)
}

// PollEvery is [Poll] for a question that costs much, or that compares moments.
func PollEvery(ctx context.Context, pause, limit time.Duration, done func() bool) bool {
	return poll(ctx, limit, pause, pause, done)
}

// poll asks once more after the limit, so that one slow answer cannot use it up.
func poll(ctx context.Context, limit, pause, longest time.Duration, done func() bool) bool {
	for deadline := time.Now().Add(limit); ; pause = min(2*pause, longest) {
		late := !time.Now().Before(deadline)
		if done() {
			return true
		}
		if late || Sleep(ctx, pause) != nil {
			return false
		}
	}
}

// The limits that every driver keeps.
const (
	// Jitter is how far the pointer may move, in pixels, without counting as the user's move.
	Jitter = 8
	// MaxNotches bounds one turn of the user's wheel.
	MaxNotches = 100
	// MaxClipText is how many bytes of a selection are kept. The rest only go into its Mark.
	MaxClipText = 64 << 10
)
