package chrome

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"chaperone/internal/plain"
)

// A process is a launched browser. Each system's file provides
// startConfined, which starts one that cannot outlive this program.
type process struct {
	cmd    *exec.Cmd
	wire   wire
	stderr plain.Tail
	exited chan struct{}
	confinement
}

func newProcess(path string, args []string) *process {
	p := &process{cmd: exec.Command(path, args...), exited: make(chan struct{})}
	p.cmd.Env = environment(os.Environ())
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = 200 * time.Millisecond // the crash reporter keeps stderr open
	return p
}

// No other program can reach a pipe, and the browser ends when it closes.
const debuggingArg = "--remote-debugging-pipe"

// spawn starts a browser with its wire.
func spawn(path string, args []string) (*process, error) {
	commands, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer commands.Close()
	from, replies, err := os.Pipe()
	if err != nil {
		to.Close()
		return nil, err
	}
	defer replies.Close()

	p := newProcess(path, args)
	p.wire = pipe{to: to, from: from, reader: bufio.NewReaderSize(from, 1<<16)}
	if err = p.handOver(commands, replies); err == nil {
		err = p.startConfined()
	}
	if err != nil {
		p.wire.Close()
		return nil, err
	}
	return p, nil
}

func (p *process) start(launch func() error) error {
	if err := launch(); err != nil {
		return fmt.Errorf("the browser cannot be started: %w; check browser.path", err)
	}
	go func() {
		defer close(p.exited)
		p.wait()
	}()
	return nil
}

func (p *process) kill() {
	p.killAll()
	<-p.exited
}

// failure ends a browser that did not come up, and explains with its last words.
func (p *process) failure(err error) error {
	select {
	case <-p.exited:
	case <-time.After(time.Second):
	}
	p.kill()
	words := p.stderr.String()
	remedy := "check browser.path and browser.args"
	switch {
	case strings.Contains(words, "X server") || strings.Contains(words, "platform failed to initialize"):
		remedy = "there is no display, so set browser.headless to true"
	case strings.Contains(words, "sandbox"):
		remedy = "its sandbox is unavailable, so install the system's own package of the browser"
	case words == "":
		words = err.Error()
	}
	return fmt.Errorf("%s ended as it started (%s); %s", p.cmd.Path, words, remedy)
}
