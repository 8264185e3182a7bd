package chrome

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"chaperone/internal/plain"
)

// A process is a launched browser. Each system's file provides spawn, which
// starts one that cannot outlive this program, and debuggingArg.
type process struct {
	cmd    *exec.Cmd
	wire   wire
	stderr plain.Tail
	exited chan struct{}
	// debugPort is empty if the wire is a pipe.
	debugPort string
	// killAll ends the browser with all its helper processes.
	killAll func()
}

func newProcess(path string, args []string) *process {
	p := &process{cmd: exec.Command(path, args...), exited: make(chan struct{})}
	p.cmd.Env = environment(os.Environ())
	p.cmd.Stderr = &p.stderr
	p.cmd.WaitDelay = 200 * time.Millisecond // the crash reporter keeps stderr open
	return p
}

func (p *process) start(launch func() error) error {
	if err := launch(); err != nil {
		return fmt.Errorf("the browser cannot be started: %w; check browser.path", err)
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // its last words say more than its status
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
