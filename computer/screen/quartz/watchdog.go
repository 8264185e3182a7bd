package quartz

import (
	"context"
	"errors"
	"time"

	"chaperone/computer/screen"
)

const (
	watchInterval = 100 * time.Millisecond
	// stopHold is how long the three modifiers are held.
	stopHold = 500 * time.Millisecond
)

var (
	errRevoked  = errors.New("the Accessibility permission was taken away")
	errHeldStop = errors.New("the user held Control, Option and Command to stop the run")
)

// A watchdog finds the reasons to stop a run that no event tap can hear.
type watchdog struct {
	trusted, secureInput func() bool
	// userFlags are the modifiers that are down on a real keyboard.
	userFlags func() uint64
}

// run returns the first such reason, or nil when the context ends. During secure input,
// as in a password field, macOS hides every key but the modifiers.
func (w watchdog) run(ctx context.Context) error {
	stopFlags := modifiers["ctrl"].flag | modifiers["alt"].flag | modifiers["super"].flag
	for held := time.Duration(0); screen.Sleep(ctx, watchInterval) == nil; {
		if held += watchInterval; w.userFlags()&stopFlags != stopFlags || !w.secureInput() {
			held = 0
		}
		if !w.trusted() {
			return errRevoked
		} else if held > stopHold {
			return errHeldStop
		}
	}
	return nil
}
