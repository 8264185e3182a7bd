package demo

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"time"
)

// PracticeCommand is the hidden command that shows the practice window.
const PracticeCommand = "practice-window"

// A Window is the practice window's process. The process ends when its input
// closes, so it never outlives Chaperone.
type Window struct {
	start func(*exec.Cmd) error
	cmd   *exec.Cmd
	lines chan string
}

// NewWindow returns a Window that start will put on the right desktop.
func NewWindow(start func(*exec.Cmd) error) *Window { return &Window{start: start} }

func (w *Window) open(ctx context.Context) error {
	if w.cmd != nil {
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.Command(program, PracticeCommand)
	if _, err := cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := w.start(cmd); err != nil {
		return fmt.Errorf("the practice window did not start: %w", err)
	}
	w.cmd, w.lines = cmd, make(chan string, 1)
	go func() {
		defer close(w.lines)
		for scanner := bufio.NewScanner(out); scanner.Scan(); {
			select {
			case <-w.lines: // only the latest matters
			default:
			}
			w.lines <- scanner.Text()
		}
	}()
	if line, _ := w.next(ctx); line != PracticeReady {
		return errors.New("the practice window did not open; it needs OpenGL, so install Mesa's drivers")
	}
	return nil
}

// next returns the next line that the window writes.
func (w *Window) next(ctx context.Context) (line string, ok bool) {
	select {
	case line, ok = <-w.lines:
	case <-time.After(30 * time.Second):
	case <-ctx.Done():
	}
	return line, ok
}

// Close ends the window's process, if it was started.
func (w *Window) Close() {
	if w.cmd != nil {
		_ = w.cmd.Process.Kill() // the user may have closed it already
		_ = w.cmd.Wait()
		w.cmd = nil
	}
}

// PracticeTitle is the practice window's title, and so its class: it is not Chaperone's, which
// is why the agent may see and use the window.
const PracticeTitle = "Practice window"

// PracticeReady is the line that the window writes once it is drawn. After it comes a
// line for each press of its button, with the text that it shows.
const PracticeReady = "ready"

// PracticeSize and the controls' places are in logical pixels. The window is not resizable.
var (
	PracticeSize  = image.Pt(440, 350)
	NameField     = image.Rect(24, 96, 416, 134)
	NewsletterBox = image.Rect(18, 144, 260, 180)
	TicketsSlider = image.Rect(18, 214, 422, 244)
	BookButton    = image.Rect(24, 256, 184, 296)
)
