package computer_test

import (
	"syscall"
	"testing"
	"time"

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
