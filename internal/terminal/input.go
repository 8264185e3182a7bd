package terminal

import (
	"bufio"
	"context"
	"os"
	"sync"
	"time"

	"github.com/containerd/console"
	"golang.org/x/term"

	"chaperone/agent"
	"chaperone/internal/app"
)

// input merges the lines of standard input with the global keys.
type input struct {
	file  *os.File
	tty   bool
	start sync.Once
	lines chan string
	keys  chan agent.Choice
}

type line struct {
	text  string
	typed bool
}

func newInput(file *os.File) *input {
	return &input{file: file, tty: term.IsTerminal(int(file.Fd())), lines: make(chan string), keys: make(chan agent.Choice)}
}

// settle lets a new question stand for a moment, and drops what a person typed
// before they could have read it. Piped answers were meant in advance, and stay.
func (in *input) settle(ctx context.Context) bool {
	// Reading starts at the first question, so a run that asks none leaves the input alone.
	in.start.Do(func() {
		go func() {
			defer close(in.lines)
			for scanner := bufio.NewScanner(in.file); scanner.Scan(); {
				in.lines <- scanner.Text()
			}
		}()
	})
	var early <-chan string
	if in.tty {
		early = in.lines
	}
	for settled := time.After(app.Settle); ; {
		select {
		case _, open := <-early:
			if !open {
				early = nil
			}
		case <-settled:
			return true
		case <-ctx.Done():
			return false
		}
	}
}

// next waits for an answer. It reports false when the input or the question has ended.
func (in *input) next(ctx context.Context, takeKeys bool) (line, bool) {
	var keys <-chan agent.Choice
	if takeKeys {
		keys = in.keys
	}
	select {
	case text, ok := <-in.lines:
		return line{text, true}, ok
	case choice := <-keys:
		return line{text: string(choice)}, true
	case <-ctx.Done():
		return line{}, false
	}
}

// echoed reports whether the terminal has already shown the line.
func (in *input) echoed(l line) bool { return in.tty && l.typed }

// hideTyping keeps the terminal from showing what is typed.
func (in *input) hideTyping() (restore func()) {
	terminal, err := console.ConsoleFromFile(in.file)
	if err != nil || terminal.DisableEcho() != nil {
		return func() {} // it is no terminal
	}
	return func() { _ = terminal.Reset() } // it has gone, if that fails
}

// key counts only while next is waiting.
func (in *input) key(choice agent.Choice) {
	select {
	case in.keys <- choice:
	default:
	}
}
