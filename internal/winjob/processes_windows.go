package winjob

import (
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Running returns the job's processes that run a file such as "msedge.exe", in the order of their start.
func (j *Job) Running(file string) (pids []uint32) {
	for _, pid := range j.processes() {
		if strings.EqualFold(fileOf(uint32(pid)), file) {
			pids = append(pids, uint32(pid))
		}
	}
	return pids
}

// Await waits until none of the job's processes runs a file.
func (j *Job) Await(file string) {
	for pids := j.Running(file); len(pids) > 0; pids = j.Running(file) {
		// One that cannot be opened has just ended. The limit covers an id that was given anew meanwhile.
		if process, err := windows.OpenProcess(windows.SYNCHRONIZE, false, pids[0]); err == nil {
			_, _ = windows.WaitForSingleObject(process, 1000)
			windows.CloseHandle(process)
		}
	}
}

func (j *Job) processes() []uintptr {
	j.mu.Lock()
	defer j.mu.Unlock()
	list := new(struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		assigned, listed uint32
		pids             [1024]uintptr
	})
	var pinner runtime.Pinner // x/sys takes its address as a number.
	pinner.Pin(list)
	defer pinner.Unpin()
	if j.handle != 0 { // A list that is too short is still filled, and any other failure leaves it empty.
		_ = windows.QueryInformationJobObject(j.handle, windows.JobObjectBasicProcessIdList, uintptr(unsafe.Pointer(list)), uint32(unsafe.Sizeof(*list)), nil)
	}
	return list.pids[:list.listed]
}

// fileOf returns "" for a process that has ended, or may not be waited for.
func fileOf(pid uint32) string {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|windows.SYNCHRONIZE, false, pid)
	if err != nil {
		return ""
	}
	defer windows.CloseHandle(process)
	var path [windows.MAX_LONG_PATH]uint16
	size := uint32(len(path))
	if event, _ := windows.WaitForSingleObject(process, 0); event == windows.WAIT_OBJECT_0 || windows.QueryFullProcessImageName(process, 0, &path[0], &size) != nil {
		return ""
	}
	return filepath.Base(windows.UTF16ToString(path[:size]))
}
