package ui

import (
	"context"
	"io"

	"chaperone/agent"
	"chaperone/computer/selftest"
	"chaperone/internal/app"
	"chaperone/ui/internal/fynefix"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/run"
	screens "chaperone/ui/internal/selftest"
)

// SelfTest asks for the user's consent, unless they have agreed already, and runs the self-test.
func SelfTest(ctx context.Context, a *app.App, agreed bool) (report selftest.Report, err error) {
	w := newMainWindow(ctx, a)
	err = run.ErrWindowClosed
	end := func(r selftest.Report, problem error) {
		report, err = r, problem
		w.quit()
	}
	begin := func() { w.selfTest.Run(end) }
	w.selfTest.Back = func(problem error) { end(report, problem) }
	if agreed {
		w.loop(begin)
		return report, err
	}
	w.selfTest.Ask(screens.Purpose, begin, kit.NewButton("Cancel", kit.Plain, func() {
		end(report, &agent.StopError{Cause: agent.Aborted, By: agent.ByUser, Reason: "you did not agree to the self-test"})
	}))
	w.run.ShowMain()
	w.loop(func() {})
	return report, err
}

// TestWindow shows the self-test's window until in is closed.
func TestWindow(in io.Reader, out io.Writer) {
	a := newFyneApp()
	screens.ShowTestWindow(a, in, out)
	fynefix.Run(a, func() {})
}

// offerSelfTest calls proceed, but first offers the self-test where that is due.
func (w *mainWindow) offerSelfTest(opts app.Options, proceed func()) {
	if app.OffersSelfTest(opts) {
		w.selfTest.Offer(proceed)
	} else {
		proceed()
	}
}

// startTask is how every screen starts a task.
func (w *mainWindow) startTask(opts app.Options, task string) {
	w.offerSelfTest(opts, func() { w.run.StartTask(opts, task) })
}
