package bridge

import (
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"chaperone/internal/plain"
)

// inherited is all that a server gets of our environment: what finds programs,
// folders and the language, on Unix and on Windows.
var inherited = strings.Fields(`PATH HOME USER LOGNAME LANG LC_ALL TZ TMPDIR
	PATHEXT SYSTEMROOT SYSTEMDRIVE COMSPEC TEMP TMP USERNAME USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA
	PROGRAMFILES PROGRAMFILES(X86) PROGRAMDATA`)

// A child is a server that we started. Each system's file provides serverCommand, and
// startTied, after which neither it nor its own children can outlive this program.
type child struct {
	input  io.WriteCloser
	output *os.File
	stderr plain.Tail
	// killAll may be called more than once.
	killAll func()
	exited  chan struct{}
}

func startChild(source Source) (_ *child, err error) {
	c := &child{exited: make(chan struct{})}
	cmd := serverCommand(source)
	cmd.Stderr, cmd.WaitDelay = &c.stderr, 100*time.Millisecond
	// Wait would close a StdoutPipe before the last reply had been read.
	output, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	c.output, cmd.Stdout = output, theirs
	if c.input, err = cmd.StdinPipe(); err == nil {
		c.killAll, err = startTied(cmd)
	}
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	go func() {
		defer close(c.exited)
		_ = cmd.Wait() // its last words say more than its status
		c.killAll()
	}()
	return c, nil
}

func environment(own map[string]string) []string {
	env := []string{} // nil would pass on all of ours
	for _, name := range inherited {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	for name, value := range own {
		env = append(env, name+"="+value)
	}
	return env
}

func (c *child) ended() bool {
	select {
	case <-c.exited:
		return true
	default:
		return false
	}
}

// end closes the server's input, which is how the protocol asks it to go.
func (c *child) end() {
	c.input.Close()
	select {
	case <-c.exited:
	case <-time.After(farewell):
		c.killAll()
		<-c.exited
	}
	c.output.Close()
}
