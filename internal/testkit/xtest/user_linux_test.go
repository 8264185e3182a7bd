package xtest

import (
	"syscall"
	"testing"
	"time"
)

func TestKeysFollowAClickThatASlowManagerHoldsBack(t *testing.T) {
	d := Start(t, 800, 600)
	probe, user := d.Probe(ProbeOptions{}), d.User()
	user.Move(probe.Centre())
	Must(t, d.manager.Signal(syscall.SIGSTOP))
	time.AfterFunc(300*time.Millisecond, func() { _ = d.manager.Signal(syscall.SIGCONT) })
	user.Click(probe.Centre())
	user.Type("a")
	if got := probe.Presses(); len(got) != 2 || got[0].Kind != ButtonDown {
		t.Errorf("the window got %+v, want the click and then the key", got)
	}
}
