package xvfb

import (
	"io"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// watchdogScript waits for its input to end, as it does however this process
// dies, and then ends its process group and removes the desktop's folder.
const watchdogScript = `trap '' TERM HUP; echo; read -r _; kill -TERM 0; sleep 1; rm -rf -- "$1"; kill -KILL 0`

const endLimit = 3 * time.Second

// A group is the process group of everything on the desktop. The applications
// that openbox starts inherit it, or else end with the sandbox, which does.
type group struct {
	watchdog *exec.Cmd
	// watchdogInput is kept open, since the watchdog acts when it closes.
	watchdogInput io.Closer
	servers       sync.WaitGroup
	// starts run on one thread, whose scope for sockets the programs inherit.
	// unscoped says why it has none, if so.
	starts   chan func()
	unscoped error
}

func startGroup(dir string) (*group, error) {
	watchdog := exec.Command("/bin/sh", "-c", watchdogScript, "chaperone-desktop", dir)
	watchdog.Env = []string{"PATH=/usr/bin:/bin"}
	watchdog.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	watchdogInput, err := watchdog.StdinPipe()
	if err != nil {
		return nil, err
	}
	ready, err := watchdog.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := watchdog.Start(); err != nil {
		return nil, err
	}
	_, _ = ready.Read(make([]byte, 1)) // From here on it survives the group's SIGTERM.
	g, scoped := &group{watchdog: watchdog, watchdogInput: watchdogInput, starts: make(chan func())}, make(chan error)
	go func() {
		runtime.LockOSThread() // It is never unlocked, so that the thread ends with the group.
		scoped <- scopeSockets()
		for start := range g.starts {
			start()
		}
	}()
	g.unscoped = <-scoped
	return g, nil
}

func (g *group) start(cmd *exec.Cmd) error {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Pgid = true, g.watchdog.Process.Pid
	started := make(chan error)
	g.starts <- func() { started <- cmd.Start() }
	return <-started
}

// serve starts a program that end waits for.
func (g *group) serve(cmd *exec.Cmd) error {
	if err := g.start(cmd); err != nil {
		return err
	}
	g.servers.Go(func() { _ = cmd.Wait() })
	return nil
}

// end asks first, so that the X server removes its socket. The watchdog is reaped
// last: until then the group's id cannot pass to anyone else.
func (g *group) end() {
	id := -g.watchdog.Process.Pid
	_ = syscall.Kill(id, syscall.SIGTERM)
	ended := make(chan struct{})
	go func() {
		g.servers.Wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(endLimit):
	}
	_ = syscall.Kill(id, syscall.SIGKILL)
	<-ended
	close(g.starts)
	_ = g.watchdogInput.Close()
	_ = g.watchdog.Wait()
}
