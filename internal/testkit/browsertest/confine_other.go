//go:build !linux

package browsertest

import "os/exec"

// confine returns what kills the command. Its helpers follow by themselves.
func confine(cmd *exec.Cmd) (kill func()) {
	return func() { _ = cmd.Process.Kill() }
}
