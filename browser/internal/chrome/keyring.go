package chrome

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// On Linux the browser encrypts cookies with a key from the desktop's keyring.
// If that is locked or not yet made, no page loads until a password dialog is
// answered. If the browser does without the key, it deletes for good the cookies
// that were encrypted with it. Those of its basic store it can always read.

const storeSwitch = "--password-store"

var errKeyringLocked = errors.New("its sign-ins need the desktop's keyring, which is locked or out of reach")

// storeArgs returns the switches with which a browser opens a profile without a
// dialog and loses no cookie, or errKeyringLocked if there are none.
func storeArgs(ctx context.Context, p *profile, userArgs []string) ([]string, error) {
	chosen := slices.ContainsFunc(userArgs, func(arg string) bool { return strings.HasPrefix(arg, storeSwitch+"=") })
	switch {
	case runtime.GOOS != "linux" || chosen || !p.temporary && keyringUnlocked(ctx):
		return nil, nil
	case hasKeyringCookies(filepath.Join(p.dir, "Default", "Cookies")) || hasKeyringCookies(filepath.Join(p.dir, "Default", "Network", "Cookies")):
		return nil, errKeyringLocked
	}
	return []string{storeSwitch + "=basic"}, nil
}
