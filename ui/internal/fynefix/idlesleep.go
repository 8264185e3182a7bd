package fynefix

import (
	"context"
	"sync"
	"time"

	"fyne.io/fyne/v2"
)

const (
	// longestSleep bounds how long what Fyne posts to itself may be kept waiting.
	longestSleep = 500 * time.Millisecond
	// tickTime lets Fyne take one turn between two sleeps.
	tickTime = 5 * time.Millisecond
	// awakeTime is how long it stays awake after anything has happened.
	awakeTime = time.Second
)

// ReadInput has the windows take the input that waits for them, which Fyne may leave until after
// the functions that are posted to it. It runs on the main goroutine, and does something only on Linux.
func ReadInput() { waitForInput(0) }

// An IdleSleep keeps the main goroutine asleep while nothing happens. Fyne would wake
// it sixty times a second. Input ends a sleep at once, and so does [IdleSleep.Wake].
type IdleSleep struct {
	mu              sync.Mutex
	woken, sleeping bool
}

// Wake may be called from any goroutine.
func (s *IdleSleep) Wake() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.woken = true; s.sleeping {
		interruptWait()
	}
}

// sleep runs on the main goroutine, and reports whether nothing interrupted it.
func (s *IdleSleep) sleep() bool {
	set := func(sleeping bool) (woken bool) {
		s.mu.Lock()
		defer s.mu.Unlock()
		woken, s.woken, s.sleeping = s.woken, false, sleeping && !s.woken
		return woken
	}
	if set(true) {
		return false
	}
	began := time.Now()
	waitForInput(longestSleep)
	return !set(false) && time.Since(began) >= longestSleep
}

// Run sleeps until the context ends, whenever idle, which runs on the main goroutine, allows.
func (s *IdleSleep) Run(ctx context.Context, idle func() bool) {
	slept := make(chan bool, 1)
	for awake := awakeTime; ; {
		select {
		case <-time.After(awake):
			fyne.Do(func() { slept <- idle() && s.sleep() })
		case <-ctx.Done():
			return
		}
		select {
		case undisturbed := <-slept:
			if awake = awakeTime; undisturbed {
				awake = tickTime
			}
		case <-ctx.Done():
			return
		}
	}
}
