package run

import (
	"context"
	"time"

	"chaperone/internal/app"
	"chaperone/ui/internal/picture"
)

// watch keeps the picture current between steps. On the user's screen, which
// they can see for themselves, it looks only after each step.
func (ctl *controller) watch(ctx context.Context, run *app.Run) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for lastChange := time.Now(); ; {
			var tick <-chan time.Time
			if ctl.forwarding.Load() {
				tick = time.After(60 * time.Millisecond)
			} else if !ctl.onHost() {
				tick = time.After(lookAgainIn(time.Since(lastChange)))
			}
			select {
			case <-tick:
			case <-ctl.changed:
				ctl.lastSeen, lastChange = "", time.Now() // A step's own picture has replaced it.
			case <-ctx.Done():
				return
			}
			if ctl.mayLook.Load() && ctl.look(ctx, run) {
				lastChange = time.Now()
			}
		}
	}()
	return func() {
		cancel()
		<-done
	}
}

// lookAgainIn spares a picture that has long been unchanged, as a client may leave it for minutes.
func lookAgainIn(unchanged time.Duration) time.Duration {
	return min(max(unchanged/2, 500*time.Millisecond), 8*time.Second)
}

func (ctl *controller) look(ctx context.Context, run *app.Run) (changed bool) {
	frame, err := run.View(ctx)
	if err != nil || frame.ID+frame.URL == ctl.lastSeen {
		return false // The last picture stays, and the next call reports any fault.
	}
	ctl.lastSeen = frame.ID + frame.URL
	if p := picture.New(frame); p != nil {
		ctl.do(func() {
			ctl.transcript.latest = p
			ctl.update()
		})
	}
	return true
}
