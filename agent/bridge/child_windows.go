package bridge

import (
	"os/exec"

	"chaperone/internal/winjob"
)

func startTied(cmd *exec.Cmd) (killAll func(), err error) {
	job, err := winjob.Start(cmd)
	if err != nil {
		return nil, err
	}
	return job.Kill, nil
}

func serverCommand(source Source) *exec.Cmd {
	cmd := exec.Command(source.Command, source.Args...)
	cmd.Env = environment(source.Env)
	return cmd
}
