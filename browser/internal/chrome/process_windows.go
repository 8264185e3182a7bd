package chrome

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/windows"

	"chaperone/internal/winjob"
)

// confinement is the job that holds the browser's processes.
type confinement struct{ job *winjob.Job }

func (c confinement) killAll() { c.job.Kill() }

// handOver names the pipes by their handles, as a child has no numbered files here.
func (p *process) handOver(commands, replies *os.File) error {
	handles := []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())}
	for _, handle := range handles {
		if err := syscall.SetHandleInformation(handle, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return err
		}
	}
	p.cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: handles}
	p.cmd.Args = append(p.cmd.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", handles[0], handles[1]))
	return nil
}

func (p *process) startConfined() error {
	return p.start(func() (err error) {
		p.job, err = winjob.Start(p.cmd)
		return err
	})
}

// wait also waits for the copy of itself that a browser may start before it ends.
func (p *process) wait() {
	_ = p.cmd.Wait() // its last words say more than its status
	p.job.Await(filepath.Base(p.cmd.Path))
}

// askToQuit closes the browser's windows, as the user would.
func (p *process) askToQuit() error {
	pids := p.job.Running(filepath.Base(p.cmd.Path))
	system, err := windows.GetSystemDirectory()
	if len(pids) == 0 || err != nil {
		return errors.Join(ErrGone, err)
	}
	cmd := exec.Command(filepath.Join(system, "taskkill.exe"), "/PID", strconv.Itoa(int(pids[0])))
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return cmd.Run()
}

// openElsewhere reports whether a browser that no run owns has the profile
// open. Windows will not remove the lock file of a live one.
func openElsewhere(dir string) bool {
	err := os.Remove(filepath.Join(dir, "lockfile"))
	return err != nil && !errors.Is(err, os.ErrNotExist)
}
