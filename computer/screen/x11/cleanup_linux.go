package x11

import (
	"os/exec"
	"syscall"
)

// detach keeps a signal for this process's group, or from its terminal, away from a child.
func detach(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }
