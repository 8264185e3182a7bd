// Package winjob starts programs in a job object, which Windows ends when its
// handle closes, as it does however this program dies.
package winjob

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A Job is a program and all that it has started. Its methods may be called from any goroutine.
type Job struct {
	mu sync.Mutex
	// handle is 0 once it is killed.
	handle windows.Handle
}

// Start starts a command with no console window. It ends with this program, and so does all that it starts.
func Start(cmd *exec.Cmd) (*Job, error) { return start(cmd, windows.CREATE_NO_WINDOW, 0) }

// Kill ends all of the job. It may be called more than once.
func (j *Job) Kill() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.handle != 0 {
		windows.CloseHandle(j.handle)
		j.handle = 0
	}
}

// StartAlone starts a command that ends with this program, while what it starts lives on.
func StartAlone(cmd *exec.Cmd) error {
	_, err := start(cmd, 0, windows.JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK)
	return err
}

func start(cmd *exec.Cmd, creation, limit uint32) (*Job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	job := &Job{handle: handle}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &windows.SysProcAttr{}
	}
	// Suspended, it can start nothing before it is in the job.
	cmd.SysProcAttr.CreationFlags |= creation | windows.CREATE_SUSPENDED
	if err := cmd.Start(); err != nil {
		job.Kill()
		return nil, err
	}
	pid := uint32(cmd.Process.Pid)
	if err = confine(pid, handle, limit); err == nil {
		err = resume(pid)
	}
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		job.Kill()
		return nil, fmt.Errorf("it cannot be tied to this program: %w", err)
	}
	return job, nil
}

func confine(pid uint32, job windows.Handle, limit uint32) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = limit | windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	var pinner runtime.Pinner // x/sys takes its address as a number.
	pinner.Pin(&limits)
	defer pinner.Unpin()
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, pid)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	return windows.AssignProcessToJobObject(job, process)
}

// resume looks the thread up, since os/exec keeps no handle to it.
func resume(pid uint32) error {
	threads, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPTHREAD, 0)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(threads)
	failure := errors.New("it has no thread")
	entry := windows.ThreadEntry32{Size: uint32(unsafe.Sizeof(windows.ThreadEntry32{}))}
	for err = windows.Thread32First(threads, &entry); err == nil; err = windows.Thread32Next(threads, &entry) {
		// A virus scanner may have added one of its own.
		if entry.OwnerProcessID == pid && resumeThread(entry.ThreadID) == nil {
			failure = nil
		}
	}
	return failure
}

func resumeThread(id uint32) error {
	thread, err := windows.OpenThread(windows.THREAD_SUSPEND_RESUME, false, id)
	if err != nil {
		return err
	}
	defer windows.CloseHandle(thread)
	_, err = windows.ResumeThread(thread)
	return err
}
