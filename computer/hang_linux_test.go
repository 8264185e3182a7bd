package computer_test

import (
	"syscall"
	"testing"
	"time"

	"chaperone/computer"
	"chaperone/internal/testkit/xtest"
)

func TestApplicationThatHangsGivesAnUnknownTargetInTime(t *testing.T) {
	t.Parallel()
	r, form := formRig(t)
	pay := at(form.At("Pay"))
	must(t, form.Process.Signal(syscall.SIGSTOP))
	defer func() { must(t, form.Process.Signal(syscall.SIGCONT)) }()
	xtest.Eventually(t, "an unknown target within a second", func() bool {
		began := time.Now()
		s := r.inspect("left_click", pay)
		return s.Name == "" && s.App == "Order Form" && time.Since(began) < time.Second
	})
}

func TestApplicationThatHangsBeneathOurWindowShowsNoCopyOfIt(t *testing.T) {
	t.Parallel()
	d := xtest.Start(t, 640, 480)
	form := d.Form("Order", "Name")
	d.Place(form.Window, appArea)
	(&rig{Desktop: d}).panel()
	must(t, form.Process.Signal(syscall.SIGSTOP))
	defer func() { must(t, form.Process.Signal(syscall.SIGCONT)) }()
	r := openHost(t, d, computer.Options{})
	shows(t, r.do("screenshot", "").Frame, underPanel, black)

	must(t, form.Process.Signal(syscall.SIGCONT))
	xtest.Eventually(t, "the application to show again", func() bool {
		seen := decode(t, r.do("screenshot", "").Frame).At(underPanel.X, underPanel.Y)
		return !alike(seen, black) && !alike(seen, red)
	})
}
