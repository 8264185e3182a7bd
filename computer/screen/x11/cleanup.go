package x11

import (
	"fmt"
	"image"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"chaperone/computer/screen/xconn"
)

// cleanupScript keeps the last line of its input. When that ends, as it does
// however this process dies, it sends the X server on descriptor 3 the releases
// of the keys, that line, and the releases of the buttons. It then stays a
// moment, as the server drops the requests of a client that has gone.
const cleanupScript = `while read -r line; do undo=$line; done
printf "$1$undo" >&3; sleep 0.1; printf "$2" >&3; sleep 2`

// lastButton is the highest that XTEST's mouse has.
const lastButton = 10

// A pendingUndo is what an action has yet to undo, besides what it holds down.
type pendingUndo struct {
	// locks is the request that puts Caps Lock and the layout back.
	locks    []byte
	remapped []xproto.Keycode
	// dragStart is where a drag under way began.
	dragStart *image.Point
}

// A cleaner is a process that puts the keyboard and the mouse right if this one
// is killed. It is a shell with ready-made requests, so that it needs nothing of
// the program that uses this package. Its methods do nothing on a nil cleaner.
type cleaner struct {
	conn *xconn.Conn
	// xtest and xkb are the extensions' opcodes.
	xtest, xkb byte

	starting sync.Once
	process  *exec.Cmd
	input    io.WriteCloser
	pending  pendingUndo
}

// ensureStarted is called before any input is sent.
func (r *cleaner) ensureStarted() {
	if r == nil {
		return
	}
	r.starting.Do(func() {
		if err := r.start(); err != nil {
			slog.Warn("if Chaperone is killed, a key may stay held", "error", err)
		}
	})
}

func (r *cleaner) start() error {
	stream, err := r.conn.DialRaw()
	if err != nil {
		return err
	}
	defer stream.Close()
	if r.xkb != 0 {
		if _, err := stream.Write(xkbGreeting(r.xkb)); err != nil {
			return err
		}
	}
	socket, err := stream.(interface{ File() (*os.File, error) }).File()
	if err != nil {
		return err
	}
	defer socket.Close()

	// The server ignores the release of what XTEST does not hold.
	var keys, buttons []byte
	for code := int(r.conn.Setup.MinKeycode); code <= int(r.conn.Setup.MaxKeycode); code++ {
		keys = append(keys, r.fakeInput(xproto.KeyRelease, byte(code), image.Point{})...)
	}
	for button := range byte(lastButton) {
		buttons = append(buttons, r.fakeInput(xproto.ButtonRelease, button+1, image.Point{})...)
	}
	process := exec.Command("/bin/sh", "-c", cleanupScript, "keyboard-rescue", forPrintf(keys), forPrintf(buttons))
	process.Env, process.Dir, process.ExtraFiles = []string{"PATH=" + os.Getenv("PATH") + ":/usr/bin:/bin"}, "/", []*os.File{socket}
	detach(process)
	input, err := process.StdinPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	r.process, r.input = process, input
	return nil
}

// note is called before a change is made, and after the server has undone it.
func (r *cleaner) note(update func(*pendingUndo)) {
	if r == nil || r.process == nil {
		return
	}
	update(&r.pending)
	requests := append([]byte(nil), r.pending.locks...)
	for _, code := range r.pending.remapped {
		const changeKeyboardMapping, words, levels = 100, 4, 2
		request := make([]byte, 4*words)
		copy(request, []byte{changeKeyboardMapping, 1, words, 0, byte(code), levels})
		requests = append(requests, request...)
	}
	if start := r.pending.dragStart; start != nil {
		requests = append(requests, r.fakeInput(xproto.MotionNotify, 0, *start)...)
	}
	_, _ = fmt.Fprintln(r.input, forPrintf(requests)) // It fails only if someone has ended the process.
}

func (r *cleaner) stop() {
	if r != nil && r.process != nil {
		_ = r.process.Process.Kill()
		_ = r.process.Wait()
	}
}

func (r *cleaner) fakeInput(kind, detail byte, at image.Point) []byte {
	request := make([]byte, fakeInputSize)
	copy(request, []byte{r.xtest, xtestFakeInput, fakeInputSize / 4, 0, kind, detail})
	xgb.Put32(request[12:], uint32(r.conn.Root))
	xgb.Put16(request[24:], uint16(at.X))
	xgb.Put16(request[26:], uint16(at.Y))
	return request
}

func forPrintf(data []byte) string {
	var format strings.Builder
	for _, b := range data {
		fmt.Fprintf(&format, `\%o`, b)
	}
	return format.String()
}
