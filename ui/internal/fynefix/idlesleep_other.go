//go:build !linux || ci

package fynefix

import "time"

// Sleeping inside the toolkit has been run only on Linux.

func waitForInput(time.Duration) {}

func interruptWait() {}
