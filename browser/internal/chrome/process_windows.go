package chrome

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Go cannot hand a child extra pipes on Windows, so the browser picks a loopback port.
const debuggingArg = "--remote-debugging-port=0"

func spawn(ctx context.Context, path string, args []string, profileDir string) (*process, error) {
	portFile := filepath.Join(profileDir, "DevToolsActivePort")
	os.Remove(portFile)
	p := newProcess(path, args)
	if err := p.startConfined(); err != nil {
		return nil, err
	}
	address, err := p.awaitPort(ctx, portFile)
	if err == nil {
		p.wire, err = dialSocket(ctx, address)
	}
	if err != nil {
		return nil, p.failure(err)
	}
	return p, nil
}

func (p *process) startConfined() error {
	if err := p.start(); err != nil {
		return err
	}
	job, err := confine(p.cmd.Process.Pid)
	if err != nil {
		_ = p.cmd.Process.Kill()
		return fmt.Errorf("the browser cannot be tied to this program: %w; use connect mode", err)
	}
	p.killAll = sync.OnceFunc(func() { _ = windows.CloseHandle(job) })
	return nil
}

// askToQuit closes the browser's windows, as the user would.
func (p *process) askToQuit() error {
	return exec.Command("taskkill", "/PID", strconv.Itoa(p.cmd.Process.Pid)).Run()
}

// confine puts a process in a job that Windows ends when its handle closes,
// as it does when this program is killed.
func confine(pid int) (windows.Handle, error) {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return 0, err
	}
	defer windows.CloseHandle(process)
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = windows.AssignProcessToJobObject(job, process)
	}
	if err != nil {
		_ = windows.CloseHandle(job)
		return 0, err
	}
	return job, nil
}

func (p *process) awaitPort(ctx context.Context, portFile string) (string, error) {
	for {
		data, _ := os.ReadFile(portFile) // it is absent until the browser listens
		if fields := strings.Fields(string(data)); len(fields) == 2 {
			p.debugPort = fields[0]
			return "ws://127.0.0.1:" + fields[0] + fields[1], nil
		}
		select {
		case <-time.After(25 * time.Millisecond):
		case <-p.exited:
			return "", ErrGone
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

// openElsewhere reports whether a browser that no run owns has the profile
// open. Windows will not remove the lock file of a live one.
func openElsewhere(dir string) bool {
	err := os.Remove(filepath.Join(dir, "lockfile"))
	return err != nil && !errors.Is(err, os.ErrNotExist)
}
