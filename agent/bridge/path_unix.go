//go:build unix

package bridge

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// shellLimit is how long the user's start-up files may take.
const shellLimit = 5 * time.Second

var loginPathOnce = sync.OnceValue(func() string { return loginPath(runtime.GOOS, shellLimit) })

// serverCommand returns the command for a server, found as the user's terminal would find it.
func serverCommand(source Source) *exec.Cmd { return commandOn(loginPathOnce(), source) }

// commandOn takes "" for our own PATH.
func commandOn(path string, source Source) *exec.Cmd {
	program, env := source.Command, environment(source.Env)
	if _, own := source.Env["PATH"]; !own && path != "" {
		env = append(env, "PATH="+path)
	}
	for _, dir := range filepath.SplitList(path) {
		if found, err := exec.LookPath(filepath.Join(dir, program)); err == nil && filepath.IsAbs(dir) && !strings.Contains(program, "/") {
			program = found
			break
		}
	}
	cmd := exec.Command(program, source.Args...)
	cmd.Env = env
	return cmd
}

// printedPath finds the answer among whatever the start-up files print.
var printedPath = regexp.MustCompile(`chaperone-path\n(/.*)\n`)

// loginPath returns the PATH of the user's shell, if ours is the bare one of
// an application that was started from the Finder. Otherwise it is "".
func loginPath(system string, limit time.Duration) string {
	bare := []string{"/usr/bin", "/bin", "/usr/sbin", "/sbin"}
	if system != "darwin" || slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return !slices.Contains(bare, dir) }) {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	// Version managers such as nvm add to it only in an interactive shell.
	shell := exec.CommandContext(ctx, cmp.Or(os.Getenv("SHELL"), "/bin/zsh"), "-i", "-l", "-c", "echo chaperone-path; /usr/bin/printenv PATH")
	shell.Env, shell.WaitDelay = environment(nil), 100*time.Millisecond
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // It must not take a terminal of ours.
	shell.Cancel = func() error { return syscall.Kill(-shell.Process.Pid, syscall.SIGKILL) }
	out, _ := shell.Output() // A start-up file may fail, or leave a program running, and the answer still counts.
	if found := printedPath.FindSubmatch(out); found != nil {
		return string(found[1])
	}
	return ""
}
