//go:build unix

package chrome

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/go-rod/rod/lib/cdp"
	"github.com/go-rod/rod/lib/proto"
	"golang.org/x/sys/unix"
)

// lastWordScript sends its argument on descriptor 3 when its input ends, as that
// does however this process dies. It stays until the browser has read it.
const lastWordScript = `read -r _; printf "$1" >&3; sleep 2`

// leaveLastWord starts a shell that keeps the connection open and makes a call on it, should this process die before withdraw.
func (s *socket) leaveLastWord(session proto.TargetSessionID, call proto.Request) (withdraw func()) {
	message, _ := json.Marshal(cdp.Request{ID: math.MaxInt32, SessionID: string(session), Method: call.ProtoReq(), Params: call}) // it is plain data
	const wholeText, maskedWithLength = 0x81, 0x80 | 126
	frame := append(binary.BigEndian.AppendUint16([]byte{wholeText, maskedWithLength}, uint16(len(message))), 0, 0, 0, 0)
	var format strings.Builder
	for _, b := range append(frame, message...) {
		fmt.Fprintf(&format, `\%o`, b)
	}
	keeper := exec.Command("/bin/sh", "-c", lastWordScript, "chaperone-held-request", format.String())
	if err := s.startWithConnection(keeper); err != nil {
		slog.Warn("if Chaperone is killed, the browser may send a held request", "error", err)
		return func() {}
	}
	return func() {
		_ = keeper.Process.Kill()
		_ = keeper.Wait()
	}
}

func (s *socket) startWithConnection(keeper *exec.Cmd) error {
	raw, err := s.conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return err
	}
	// The connection's own File would make it block, for us too.
	var copied int
	var failure error
	if err := raw.Control(func(fd uintptr) { copied, failure = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }); err != nil || failure != nil {
		return errors.Join(err, failure)
	}
	file := os.NewFile(uintptr(copied), "devtools")
	defer file.Close()
	keeper.Env, keeper.Dir, keeper.ExtraFiles = []string{"PATH=/usr/bin:/bin"}, "/", []*os.File{file}
	keeper.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if _, err := keeper.StdinPipe(); err != nil { // keeper holds it open until Wait
		return err
	}
	return keeper.Start()
}
