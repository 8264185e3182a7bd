//go:build !linux

package xtest

import "os/exec"

// endWithParent does nothing, as only Linux can tie a process to its parent.
func endWithParent(*exec.Cmd) {}
