package bridge

import (
	"os/exec"

	"chaperone/internal/winjob"
)

func startTied(cmd *exec.Cmd) (killAll func(), err error) { return winjob.Start(cmd) }

func serverCommand(source Source) *exec.Cmd {
	cmd := exec.Command(source.Command, source.Args...)
	cmd.Env = environment(source.Env)
	return cmd
}
