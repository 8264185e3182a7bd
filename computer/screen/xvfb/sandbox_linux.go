package xvfb

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A sandbox confines programs with bubblewrap. Its first program makes its
// namespaces, and the others join them: the accessibility bus and the X server
// must agree on a process's number.
type sandbox struct {
	layout
	bwrap string
	// namespaces are those that a later program joins, by bubblewrap's option.
	namespaces map[string]*os.File
}

func newSandbox(l layout) (*sandbox, error) {
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return nil, errors.New("bubblewrap is not installed; run `sudo apt install bubblewrap` (on Fedora, `sudo dnf install bubblewrap`)")
	}
	return &sandbox{layout: l, bwrap: bwrap}, nil
}

// pass gives a command a file, and returns the number that it has there.
func pass(cmd *exec.Cmd, file *os.File) string {
	cmd.ExtraFiles = append(slices.Clip(cmd.ExtraFiles), file)
	return strconv.Itoa(len(cmd.ExtraFiles) + 2)
}

// confine rewrites a command so that it runs in the sandbox.
func (s *sandbox) confine(cmd *exec.Cmd, options ...string) {
	for option, file := range s.namespaces {
		options = append(options, option, pass(cmd, file))
	}
	// A session of its own keeps a program from typing into the user's terminal.
	options = append(options, "--unshare-ipc", "--new-session", "--die-with-parent", "--cap-drop", "ALL")
	options = append(options, s.mounts()...)
	program, _ := filepath.Abs(cmd.Path) // Bubblewrap reports one that is not there.
	if !s.shows(program) {
		outside := program
		program = filepath.Join("/run/program", filepath.Base(program))
		options = append(options, "--ro-bind", outside, program)
	}
	options = append(options, "--remount-ro", "/") // A file saved beside a shared folder would vanish at the end.
	if cmd.Dir == "" {
		options = append(options, "--chdir", s.userHome)
	}
	cmd.Path, cmd.Args = s.bwrap, slices.Concat([]string{"bwrap"}, options, []string{"--", program}, cmd.Args[1:])
}

// open has serve start the first program, and keeps its namespaces.
func (s *sandbox) open(serve func(prepare func(*exec.Cmd)) error) error {
	info, announce, err := os.Pipe()
	if err != nil {
		return err
	}
	defer info.Close()
	err = serve(func(cmd *exec.Cmd) {
		s.confine(cmd, "--unshare-user", "--unshare-pid", "--info-fd", pass(cmd, announce))
	})
	if announce.Close(); err != nil {
		return fmt.Errorf("%w; check that this system lets bubblewrap make user namespaces", err)
	}
	var first struct {
		PID int `json:"child-pid"`
	}
	if err := json.NewDecoder(info).Decode(&first); err != nil {
		return fmt.Errorf("bubblewrap did not name its process: %w", err)
	}
	return s.keepNamespaces(fmt.Sprintf("/proc/%d/ns", first.PID))
}

func (s *sandbox) keepNamespaces(dir string) (err error) {
	s.namespaces = map[string]*os.File{}
	if s.namespaces["--pidns"], err = os.Open(dir + "/pid"); err != nil {
		return err
	}
	owner, err := unix.IoctlRetInt(int(s.namespaces["--pidns"].Fd()), unix.NS_GET_USERNS)
	if err != nil {
		return err
	}
	s.namespaces["--userns"] = os.NewFile(uintptr(owner), "user namespace")
	// For anyone but root, bubblewrap mounts in one user namespace and runs in a second.
	if os.Getuid() != 0 {
		s.namespaces["--userns2"], err = os.Open(dir + "/user")
	}
	return err
}

func (s *sandbox) close() {
	for _, file := range s.namespaces {
		_ = file.Close()
	}
}

// scopeSockets keeps the calling thread, and all that it starts, from abstract
// sockets that others listen on. The user's display has one, and their session
// bus may. Such sockets belong to the network, which the sandbox shares.
func scopeSockets() error {
	rules := unix.LandlockRulesetAttr{Scoped: unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&rules)), unsafe.Sizeof(rules), 0)
	if errno == 0 {
		defer unix.Close(int(ruleset))
		if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
			return err
		}
		_, _, errno = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0)
	}
	if errno != 0 {
		return fmt.Errorf("this kernel cannot keep a sandbox from your display (%w); that takes Linux 6.12 or later, with Landlock", errno)
	}
	return nil
}
