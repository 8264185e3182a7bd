//go:build unix

package bridge

import (
	"os/exec"
	"sync"
	"syscall"
)

// startTied puts the command in the process group of a keeper, which kills the
// group when its input ends, as it does however this program dies.
func startTied(cmd *exec.Cmd) (killAll func(), err error) {
	keeper := exec.Command("/bin/sh", "-c", `trap '' TERM HUP INT; read -r _; kill -KILL 0`, "chaperone-mcp")
	keeper.Env, keeper.SysProcAttr = []string{}, &syscall.SysProcAttr{Setpgid: true}
	if _, err := keeper.StdinPipe(); err != nil { // keeper holds it open until Wait
		return nil, err
	}
	if err := keeper.Start(); err != nil {
		return nil, err
	}
	group := keeper.Process.Pid
	end := sync.OnceFunc(func() {
		_ = syscall.Kill(-group, syscall.SIGKILL)
		_ = keeper.Wait() // only now can the group's id pass to another
	})
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	if err := cmd.Start(); err != nil {
		end()
		return nil, err
	}
	return func() {
		end()
		_ = cmd.Process.Kill() // it may have left the group
	}, nil
}
