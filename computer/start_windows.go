package computer

import "os/exec"

func startOnHost(cmd *exec.Cmd) error { return cmd.Start() }
