//go:build unix

package computer

import (
	"os"
	"os/exec"
	"syscall"
)

// startOnHost starts an application so that it outlasts this program and its terminal.
func startOnHost(cmd *exec.Cmd) error {
	cmd.Dir, _ = os.UserHomeDir() // With none it starts where this program did.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}
