//go:build linux && !ci

package fynefix

import (
	"time"

	"github.com/go-gl/glfw/v3.4/glfw"
)

func waitForInput(limit time.Duration) { glfw.WaitEventsTimeout(limit.Seconds()) }

func interruptWait() { glfw.PostEmptyEvent() }
