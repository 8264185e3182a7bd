// Package run is the screen that shows a run and puts its questions to the user,
// in the main window or in the panel.
package run

import (
	"context"
	"errors"
	"image"
	"log/slog"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/internal/app"
	"chaperone/ui/internal/kit"
)

// A Screen is the run screen, with what it is handed.
type Screen struct {
	*kit.Window
	App           *app.App
	NewWindow     func() fyne.Window
	Back          func(problem error)
	NewTask, Quit func()
	// Review shows a run's record, and SaveAsTask does so with the question of a name.
	Review, SaveAsTask func(recordDir string, back func())
	// ShowSettings opens the settings, and calls back when the user leaves them.
	ShowSettings func(back func(problem string))
	// CloseAtEnd closes the window when its task ends.
	CloseAtEnd bool
	// InFront says that one of the windows has the focus.
	InFront bool
	// Answer and Err are the last run's, and may be read once [kit.Window.Serial] is done.
	Answer string
	Err    error

	conversation *conversation
	visibility
}

// ErrWindowClosed ends a run whose window the user has closed.
var ErrWindowClosed = &agent.StopError{Cause: agent.Aborted, By: agent.ByUser, Reason: "the window was closed"}

// A conversation is a session as the window shows it: a first task and its follow-ups.
type conversation struct {
	session    *app.Session
	transcript transcript
	// begun says that the model has a conversation to carry on.
	begun bool
	ctl   *controller
	// private are the areas that the user has hidden, on their screen.
	private []image.Rectangle
}

// StartTask opens a session in the background and runs its first task.
func (s *Screen) StartTask(opts app.Options, task string) {
	s.End()
	s.Serial.Add(func() {
		session, err := s.App.NewSession(opts)
		s.Do(func() {
			if err != nil {
				s.fail(err)
				return
			}
			s.Adopt(session)
			s.StartRun(task)
		})
	})
}

// Adopt takes over a session, which [Screen.End] will close.
func (s *Screen) Adopt(session *app.Session) {
	s.End()
	s.conversation = &conversation{session: session}
}

// End stops what is running, and closes the session behind it.
func (s *Screen) End() {
	t := s.conversation
	if t == nil {
		return
	}
	if s.conversation = nil; t.ctl != nil {
		t.ctl.abandon()
	}
	s.Serial.Add(func() { // Every use of a session is in this queue, so no two overlap.
		if err := t.session.Close(); err != nil {
			slog.Warn("the session did not close cleanly", "error", err)
		}
	})
}

// fail reports a task that never began.
func (s *Screen) fail(err error) {
	s.End()
	if s.CloseAtEnd {
		s.Serial.Add(func() { s.Err = err })
		s.Quit()
		return
	}
	if stop, ok := errors.AsType[*agent.StopError](err); ok && stop.Cause != agent.Silence {
		err = nil // The user said no, and needs no telling.
	}
	s.Back(err)
}

// StartServed is the window's [app.Starter].
func (s *Screen) StartServed(ctx context.Context, task app.Task) (*app.Run, error) {
	type started struct {
		run *app.Run
		err error
	}
	result := make(chan started, 1)
	s.Do(func() {
		s.startRun(ctx, task, func(run *app.Run, err error) { result <- started{run, err} })
		s.ShowMain()
	})
	select {
	case r := <-result:
		return r.run, r.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// current returns the controller of the run that is shown, or nil.
func (s *Screen) current() *controller {
	if s.conversation == nil {
		return nil
	}
	return s.conversation.ctl
}

// WindowClosed handles a window's close button. A server outlives its window.
func (s *Screen) WindowClosed() {
	if s.conversation == nil || !s.conversation.session.Options.Serve {
		s.Quit()
		return
	}
	if ctl := s.current(); ctl != nil {
		ctl.cancel(ErrWindowClosed)
		ctl.dismissed = true
	}
	s.hideMain()
}

// Stop stops the run, if there is one.
func (s *Screen) Stop() {
	if ctl := s.current(); ctl != nil {
		ctl.stop()
	}
}

// Raise brings the window that is in use to the front. A server that has had no call has none.
func (s *Screen) Raise() {
	if ctl := s.current(); ctl != nil && ctl.panel != nil {
		ctl.panel.window.Show()
		ctl.panel.window.RequestFocus()
	} else if ctl != nil || s.conversation == nil {
		s.ShowMain()
		s.Main.RequestFocus()
	}
}

// Idle is false while the agent works, when the tray's Stop must not wait for a sleep to end.
func (s *Screen) Idle() bool {
	ctl := s.current()
	return ctl == nil || ctl.ending != nil || ctl.question != nil || ctl.client != "" && ctl.transcript.current == nil
}

func (s *Screen) newTask() {
	s.End()
	s.NewTask()
}
