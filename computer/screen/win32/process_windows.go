package win32

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

// programOf takes a process that may not even be asked for an elevated one.
func programOf(pid int) program {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		file := processes()[pid].file
		return program{file: file, name: file, elevated: true}
	}
	defer windows.CloseHandle(process)
	var buffer [4 * windows.MAX_PATH]uint16
	size := uint32(len(buffer))
	var p program
	if windows.QueryFullProcessImageName(process, 0, &buffer[0], &size) == nil {
		path := windows.UTF16ToString(buffer[:size])
		p.file, p.name = stem(path), descriptionOf(path)
	} else {
		p.file = processes()[pid].file
	}
	p.name = cmp.Or(p.name, p.file)
	theirs, known := integrityOf(process)
	ours, _ := integrityOf(windows.CurrentProcess())
	p.elevated = !known || theirs > ours
	return p
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// integrityOf returns the level by which Windows decides whose input reaches whom.
func integrityOf(process windows.Handle) (level uint32, known bool) {
	var token windows.Token
	if windows.OpenProcessToken(process, windows.TOKEN_QUERY, &token) != nil {
		return 0, false
	}
	defer token.Close()
	var label struct {
		windows.Tokenmandatorylabel
		sid [16]uint32
	}
	var size uint32
	if windows.GetTokenInformation(token, windows.TokenIntegrityLevel, (*byte)(unsafe.Pointer(&label)), uint32(unsafe.Sizeof(label)), &size) != nil {
		return 0, false
	}
	const afterHeader = 2 // A level's SID has one number.
	return label.sid[afterHeader], true
}

// descriptions caches them by path, since reading one opens the program's file.
var descriptions = struct {
	sync.Mutex
	known map[string]string
}{known: map[string]string{}}

func descriptionOf(path string) string {
	descriptions.Lock()
	defer descriptions.Unlock()
	text, known := descriptions.known[path]
	if !known {
		text = readDescription(path)
		descriptions.known[path] = text
	}
	return text
}

// readDescription returns the name that Task Manager shows, or "".
func readDescription(path string) string {
	size, err := windows.GetFileVersionInfoSize(path, nil)
	if err != nil || size == 0 {
		return ""
	}
	block := unsafe.Pointer(&make([]byte, size)[0])
	var language *[2]uint16
	if windows.GetFileVersionInfo(path, 0, size, block) != nil ||
		windows.VerQueryValue(block, `\VarFileInfo\Translation`, unsafe.Pointer(&language), &size) != nil || size < 4 {
		return ""
	}
	var text *uint16
	name := fmt.Sprintf(`\StringFileInfo\%04x%04x\FileDescription`, language[0], language[1])
	if windows.VerQueryValue(block, name, unsafe.Pointer(&text), &size) != nil || size == 0 {
		return ""
	}
	return strings.TrimSpace(windows.UTF16PtrToString(text))
}

type process struct {
	parent int
	file   string
}

func processes() map[int]process {
	snapshot, err := windows.CreateToolhelp32Snapshot(windows.TH32CS_SNAPPROCESS, 0)
	if err != nil {
		return nil
	}
	defer windows.CloseHandle(snapshot)
	all := map[int]process{}
	entry := windows.ProcessEntry32{Size: uint32(unsafe.Sizeof(windows.ProcessEntry32{}))}
	for err = windows.Process32First(snapshot, &entry); err == nil; err = windows.Process32Next(snapshot, &entry) {
		all[int(entry.ProcessID)] = process{int(entry.ParentProcessID), stem(windows.UTF16ToString(entry.ExeFile[:]))}
	}
	return all
}

// ancestors stops short of Explorer, whose windows are the task bar and the desktop.
func ancestors() (pids []int) {
	all := processes()
	for pid := all[os.Getpid()].parent; pid != 0 && !slices.Contains(pids, pid); pid = all[pid].parent {
		if p, alive := all[pid]; !alive || strings.EqualFold(p.file, "explorer") {
			break
		}
		pids = append(pids, pid)
	}
	return pids
}
