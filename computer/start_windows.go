package computer

import (
	"os"
	"os/exec"

	"golang.org/x/sys/windows"
)

// startOnHost starts an application so that it outlasts this program and its terminal.
func startOnHost(cmd *exec.Cmd) error {
	if info, err := os.Stat(cmd.Dir); err != nil || !info.IsDir() {
		cmd.Dir, _ = os.UserHomeDir() // With none it starts where this program did.
	}
	cmd.SysProcAttr = &windows.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
	return cmd.Start()
}
