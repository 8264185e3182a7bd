//go:build !linux

package xvfb

import (
	"errors"
	"os/exec"
)

// There is no group on other systems, where Start refuses before it needs one.
type group struct{}

func startGroup(string) (*group, error) { return nil, errors.ErrUnsupported }
func (*group) start(*exec.Cmd) error    { return errors.ErrUnsupported }
func (*group) serve(*exec.Cmd) error    { return errors.ErrUnsupported }
func (*group) end()                     {}
