//go:build !linux

package xvfb

import (
	"errors"
	"os/exec"
)

// There is no group and no sandbox on other systems, where Start refuses before it needs one.
type (
	group   struct{ unscoped error }
	sandbox struct{ layout }
)

func startGroup(string) (*group, error) { return nil, errors.ErrUnsupported }
func (*group) start(*exec.Cmd) error    { return errors.ErrUnsupported }
func (*group) serve(*exec.Cmd) error    { return errors.ErrUnsupported }
func (*group) end()                     {}

func newSandbox(layout) (*sandbox, error) { return nil, errors.ErrUnsupported }
func (*sandbox) confine(*exec.Cmd)        {}
func (*sandbox) close()                   {}

func (*sandbox) open(func(func(*exec.Cmd)) error) error { return errors.ErrUnsupported }
