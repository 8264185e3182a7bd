// Package host makes a run on the user's own screen safe: only one run has the
// screen, keys stop it from anywhere, the user's own input pauses it, and
// password managers are private.
package host

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/gofrs/flock"
)

var errScreenTaken = errors.New("another Chaperone run is using this screen; stop that one or wait for it to end")

// Lock claims the user's screen for one run. The system frees the lock
// however its process ends.
func Lock() (unlock func(), err error) {
	lock := flock.New(screenLockPath())
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("cannot tell whether another run is using this screen: %w", err)
	case !locked:
		return nil, errScreenTaken
	}
	return func() { _ = lock.Unlock() }, nil // at worst it lasts until the program ends
}

// screenLockPath depends on no variable but DISPLAY: an MCP client may give its
// server a bare environment, or another CHAPERONE_HOME.
func screenLockPath() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.TempDir(), "chaperone-screen.lock")
	}
	user, dir, display := strconv.Itoa(os.Getuid()), "/tmp", ""
	if runtime.GOOS == "linux" {
		host, number, _ := strings.Cut(strings.TrimPrefix(os.Getenv("DISPLAY"), "unix"), ":")
		number, _, _ = strings.Cut(number, ".") // a display's screens share a pointer
		display = url.PathEscape(host) + "-" + url.PathEscape(number)
		if _, err := os.Stat("/run/user/" + user); err == nil {
			dir = "/run/user/" + user
		}
	}
	return filepath.Join(dir, "chaperone-"+user+"-screen"+display+".lock")
}
