package apps

import (
	"syscall"
	"unsafe"

	"github.com/go-ole/go-ole"
	"golang.org/x/sys/windows"
)

// A shortcut is what a .lnk file holds.
type shortcut struct{ target, arguments, dir string }

var (
	linkClass     = ole.NewGUID("00021401-0000-0000-c000-000000000046")
	linkInterface = ole.NewGUID("000214f9-0000-0000-c000-000000000046")
	fileInterface = ole.NewGUID("0000010b-0000-0000-c000-000000000046")
)

// Places in the tables of IPersistFile and IShellLinkW.
const (
	load = 5

	getPath, getWorkingDirectory, getArguments = 3, 8, 10
)

//go:uintptrescapes
func invoke(object *ole.IUnknown, method int, args ...uintptr) error {
	table := unsafe.Slice((*uintptr)(unsafe.Pointer(object.RawVTable)), method+1)
	if result, _, _ := syscall.SyscallN(table[method], append([]uintptr{uintptr(unsafe.Pointer(object))}, args...)...); int32(result) < 0 {
		return ole.NewError(result)
	}
	return nil
}

func readShortcut(path string) (shortcut, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return shortcut{}, err
	}
	link, err := ole.CreateInstance(linkClass, linkInterface)
	if err != nil {
		return shortcut{}, err
	}
	defer link.Release()
	file, err := link.QueryInterface(fileInterface)
	if err != nil {
		return shortcut{}, err
	}
	defer file.Release()
	err = invoke(&file.IUnknown, load, uintptr(unsafe.Pointer(name)), 0)
	text := func(method int) string {
		var buffer [4096]uint16
		if err == nil { // Only GetPath reads the last two arguments.
			err = invoke(link, method, uintptr(unsafe.Pointer(&buffer)), uintptr(len(buffer)), 0, 0)
		}
		return windows.UTF16ToString(buffer[:])
	}
	s := shortcut{text(getPath), text(getArguments), text(getWorkingDirectory)}
	return s, err
}
