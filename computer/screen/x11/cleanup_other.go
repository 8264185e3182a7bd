//go:build !linux

package x11

import "os/exec"

// detach does nothing, as only Linux uses this driver.
func detach(*exec.Cmd) {}
