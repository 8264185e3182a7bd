//go:build unix

package chrome

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
)

// confinement is the browser's process group.
type confinement struct {
	// killAll ends the browser with all its helper processes.
	killAll func()
}

// handOver makes the pipes the browser's files 3 and 4.
func (p *process) handOver(commands, replies *os.File) error {
	p.cmd.ExtraFiles = []*os.File{commands, replies}
	return nil
}

func (p *process) wait() {
	_ = p.cmd.Wait() // its last words say more than its status
}

func (p *process) startConfined() error {
	// In a group of its own, Ctrl+C does not end it before its cookies are saved.
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := p.start(p.cmd.Start); err != nil {
		return err
	}
	p.killAll = sync.OnceFunc(func() { _ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) })
	// Later the group's number could be another's, so its stragglers go at once.
	go func() {
		<-p.exited
		p.killAll()
	}()
	return nil
}

// askToQuit ends the browser as its own menu would.
func (p *process) askToQuit() error { return p.cmd.Process.Signal(os.Interrupt) }

// openElsewhere reports whether a browser that no run owns has the profile
// open. If not, it removes the lock that a crashed one left, which the browser
// would take for another computer's if the host name has changed.
func openElsewhere(dir string) bool {
	owner, err := os.Readlink(filepath.Join(dir, "SingletonLock"))
	if err != nil {
		return false
	}
	host, _ := os.Hostname() // without one, no owner matches
	if pid, err := strconv.Atoi(strings.TrimPrefix(owner, host+"-")); err == nil && pid > 0 {
		// The number may have been reused, so the owner must also answer.
		if !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) && answers(filepath.Join(dir, "SingletonSocket")) {
			return true
		}
	}
	for _, name := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		os.Remove(filepath.Join(dir, name))
	}
	return false
}

func answers(link string) bool {
	socket, err := os.Readlink(link)
	if err != nil {
		return false
	}
	conn, err := net.Dial("unix", socket)
	if err != nil {
		return false
	}
	conn.Close()
	return true
}
