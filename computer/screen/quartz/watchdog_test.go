package quartz

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestWatchdogStopsForALostPermissionAndForHeldModifiersInSecureInput(t *testing.T) {
	const all, approving = 0x1c0000, 0x140000
	for name, c := range map[string]struct {
		secure          bool
		flags           uint64
		held, revokedAt time.Duration
		want            error
	}{
		"held":             {true, all, 700 * time.Millisecond, time.Hour, errHeldStop},
		"tapped":           {true, all, 300 * time.Millisecond, time.Hour, nil},
		"other modifiers":  {true, approving, time.Hour, time.Hour, nil},
		"no secure input":  {false, all, time.Hour, time.Hour, nil},
		"permission taken": {false, 0, 0, 5 * time.Second, errRevoked},
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			got := watchdog{
				trusted: func() bool { return time.Since(began) < c.revokedAt }, secureInput: func() bool { return c.secure },
				userFlags: func() uint64 {
					if time.Since(began)%time.Second < c.held { // It is done again each second.
						return c.flags
					}
					return 0
				},
			}.run(ctx)
			if !errors.Is(got, c.want) {
				t.Errorf("%s: %v after %v", name, got, time.Since(began))
			}
		})
	}
}
