package selftest

import (
	"context"
	"encoding/json"
	"image"
	"io"
	"os/exec"
	"slices"
	"sync"
	"time"

	"chaperone/computer/screen"
)

const (
	// WindowCommand is the hidden command that shows the test window. That reads
	// Scenes and writes Events, in JSON, and ends when its input does.
	WindowCommand = "test-window"
	// WindowTitle is also the window's class. It is not Chaperone's, so the driver takes it for an application.
	WindowTitle = "Self-test window"
)

// A Scene is what the test window shows.
type Scene struct {
	// Turn moves the Colours on by so many Corners.
	Turn int
	Text string
}

// An Event is something that has happened to the test window.
type Event struct {
	Kind EventKind
	// At is where the pointer was, in the window's logical pixels.
	At   image.Point
	Text string
}

// An EventKind says what happened.
type EventKind string

// The kinds. The Text of Typed is one character, and that of KeyDown the toolkit's name for a key that is no modifier.
const (
	Drawn      EventKind = "drawn"
	ButtonDown EventKind = "button down"
	ButtonUp   EventKind = "button up"
	KeyDown    EventKind = "key down"
	Typed      EventKind = "typed"
)

// A window is the test window's process.
type window struct {
	cmd   *exec.Cmd
	in    io.Writer
	scene Scene
	ended chan struct{}

	mu     sync.Mutex
	events []Event
	// closed is called if the window goes by itself.
	closed func()
}

func openWindow(ctx context.Context, cmd *exec.Cmd, closed func()) (*window, error) {
	const problem = "the test window did not open; it needs OpenGL"
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, Unchecked(problem, err)
	}
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, Unchecked(problem, err)
	}
	w := &window{cmd: cmd, in: in, ended: make(chan struct{}), closed: func() {}}
	go w.read(json.NewDecoder(out))
	const startLimit = time.Minute // A virus scanner may read the whole program first.
	screen.Poll(ctx, startLimit, func() bool { return len(w.received(Drawn)) > 0 || w.hasEnded() })
	if len(w.received(Drawn)) == 0 {
		w.close()
		return nil, Unchecked(problem, nil)
	}
	w.onClosed(closed)
	return w, nil
}

func (w *window) read(events *json.Decoder) {
	defer close(w.ended)
	for {
		var e Event
		err := events.Decode(&e)
		w.mu.Lock()
		w.events = append(w.events, e)
		closed := w.closed
		w.mu.Unlock()
		if err != nil {
			closed()
			return
		}
	}
}

func (w *window) hasEnded() bool {
	select {
	case <-w.ended:
		return true
	default:
		return false
	}
}

func (w *window) onClosed(closed func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.closed = closed
}

func (w *window) close() {
	w.onClosed(func() {})
	_ = w.cmd.Process.Kill() // The user may have closed it already.
	<-w.ended
	_ = w.cmd.Wait()
}

func (w *window) show(scene Scene) {
	w.scene = scene
	_ = json.NewEncoder(w.in).Encode(scene) // A window that has gone ends the self-test.
}

// forget drops the Events so far.
func (w *window) forget() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.events = nil
}

func (w *window) received(kind EventKind) []Event {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(w.events), func(e Event) bool { return e.Kind != kind })
}

// await reports whether an Event of a kind has come, or does so in time.
func (w *window) await(ctx context.Context, kind EventKind) bool {
	return screen.Poll(ctx, answerLimit, func() bool { return len(w.received(kind)) > 0 })
}

func (w *window) typed() (text string) {
	for _, e := range w.received(Typed) {
		text += e.Text
	}
	return text
}
