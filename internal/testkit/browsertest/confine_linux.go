package browsertest

import (
	"os/exec"
	"syscall"
)

// confine ties the command to the test's process, and returns what kills it
// together with its helpers.
func confine(cmd *exec.Cmd) (kill func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	return func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
