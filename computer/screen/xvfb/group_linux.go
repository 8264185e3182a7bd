package xvfb

import (
	"io"
	"os/exec"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// keeperScript waits for its input to end, as it does however this process
// dies, and then ends its process group and removes the desktop's folder.
const keeperScript = `trap '' TERM HUP; echo; read -r _; kill -TERM 0; sleep 1; rm -rf -- "$1"; kill -KILL 0`

const endLimit = 3 * time.Second

// A group is the process group of everything on the desktop. The applications
// that openbox starts inherit it, or else end with the sandbox, which does.
type group struct {
	keeper *exec.Cmd
	// leash is kept so that the keeper's input stays open.
	leash   io.Closer
	servers sync.WaitGroup
	// starts run on one thread, whose scope for sockets the programs inherit.
	// unscoped says why it has none, if so.
	starts   chan func()
	unscoped error
}

func startGroup(dir string) (*group, error) {
	keeper := exec.Command("/bin/sh", "-c", keeperScript, "chaperone-desktop", dir)
	keeper.Env = []string{"PATH=/usr/bin:/bin"}
	keeper.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	leash, err := keeper.StdinPipe()
	if err != nil {
		return nil, err
	}
	ready, err := keeper.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := keeper.Start(); err != nil {
		return nil, err
	}
	_, _ = ready.Read(make([]byte, 1)) // from here on it survives the group's SIGTERM
	g, scoped := &group{keeper: keeper, leash: leash, starts: make(chan func())}, make(chan error)
	go func() {
		runtime.LockOSThread() // for good, so that the thread ends with the group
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
	cmd.SysProcAttr.Setpgid, cmd.SysProcAttr.Pgid = true, g.keeper.Process.Pid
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

// end asks first, so that the X server removes its socket. The keeper is reaped
// last: until then the group's id cannot pass to anyone else.
func (g *group) end() {
	id := -g.keeper.Process.Pid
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
	_ = g.leash.Close()
	_ = g.keeper.Wait()
}
