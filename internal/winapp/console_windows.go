package winapp

import (
	"context"
	"errors"
	"log"
	"os"
	"time"

	"golang.org/x/sys/windows"

	"chaperone/internal/plain"
)

// replaced keeps the first standard files, whose finalisers would close the handles.
var replaced []*os.File

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

func joinConsole(ctx context.Context) context.Context {
	const parent = ^uintptr(0)
	if joined, _, _ := kernel32.NewProc("AttachConsole").Call(parent); uint32(joined) == 0 {
		return ctx
	}
	for which, file := range map[uint32]**os.File{windows.STD_INPUT_HANDLE: &os.Stdin, windows.STD_OUTPUT_HANDLE: &os.Stdout, windows.STD_ERROR_HANDLE: &os.Stderr} {
		if kind := kindOf(*file); kind == windows.FILE_TYPE_DISK || kind == windows.FILE_TYPE_PIPE {
			continue
		}
		// Go writes Unicode to a file only if it was a console when it was opened.
		if handle, err := windows.GetStdHandle(which); err == nil && handle != 0 {
			replaced = append(replaced, *file)
			*file = os.NewFile(uintptr(handle), "console")
		}
	}
	log.SetOutput(os.Stderr)
	return untilInterrupted(ctx)
}

// untilInterrupted stands in for Go's own handler, which Windows forgets when a
// console is joined. Without one, Ctrl+C would end the program with a key held.
func untilInterrupted(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancelCause(ctx)
	_, _, _ = kernel32.NewProc("SetConsoleCtrlHandler").Call(windows.NewCallback(func(event uintptr) uintptr {
		if uint32(event) <= windows.CTRL_BREAK_EVENT {
			cancel(errors.New("Ctrl+C was pressed in the terminal"))
			return 1
		}
		cancel(errors.New("the terminal was closed"))
		time.Sleep(time.Minute) // The program is ended as soon as this returns.
		return 1
	}), 1)
	return ctx
}

func kindOf(file *os.File) uint32 {
	if file == nil {
		return windows.FILE_TYPE_UNKNOWN
	}
	kind, _ := windows.GetFileType(windows.Handle(file.Fd())) // After an error the kind is unknown.
	return kind
}

func alert(err error) {
	if errors.Is(err, errNoOpenGL) || kindOf(os.Stderr) == windows.FILE_TYPE_UNKNOWN {
		text, _ := windows.UTF16PtrFromString("Chaperone cannot go on: " + plain.Text(err.Error()) + ".") // Plain text has no NUL.
		title, _ := windows.UTF16PtrFromString("Chaperone")
		_, _ = windows.MessageBox(0, text, title, windows.MB_ICONERROR|windows.MB_SETFOREGROUND)
	}
}
