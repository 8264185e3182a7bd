package ui

import (
	"errors"
	"image"
	"log/slog"

	"chaperone/agent"
	"chaperone/internal/app"
)

// A talk is a session as the window shows it: a first task and its follow-ups.
type talk struct {
	session *app.Session
	story   story
	// begun says that the model has a conversation to carry on.
	begun bool
	job   *job
	// private are the areas that the user has hidden, on their screen.
	private []image.Rectangle
}

// startTalk opens a session in the background and runs its first task.
func (s *shell) startTalk(opts app.Options, task string) {
	s.endTalk()
	s.later(func() {
		session, err := s.app.NewSession(opts)
		s.do(func() {
			if err != nil {
				s.fail(err)
				return
			}
			s.adopt(session, task)
		})
	})
}

func (s *shell) adopt(session *app.Session, task string) {
	s.endTalk()
	s.talk = &talk{session: session}
	s.startJob(task)
}

// endTalk stops what is running, and closes the session behind it.
func (s *shell) endTalk() {
	t := s.talk
	if t == nil {
		return
	}
	s.talk = nil
	if t.job != nil {
		t.job.abandon()
	}
	s.later(func() {
		if err := t.session.Close(); err != nil {
			slog.Warn("the session did not close cleanly", "error", err)
		}
	})
}

// fail reports a task that never began.
func (s *shell) fail(err error) {
	s.endTalk()
	if s.closeAtEnd {
		s.later(func() { s.err = err })
		s.quit()
		return
	}
	if stop, ok := errors.AsType[*agent.StopError](err); ok && stop.Cause != agent.Silence {
		err = nil // the user said no, and needs no telling
	}
	s.showStart(err)
}
