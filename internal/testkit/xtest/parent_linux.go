package xtest

import (
	"os/exec"
	"syscall"
)

// endWithParent covers a test binary that times out, and so runs no clean-ups.
func endWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
}
