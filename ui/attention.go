package ui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"chaperone/assets"
	"chaperone/computer/screen/native"
)

// unseenFor is how long a question waits out of sight before it is announced.
const unseenFor = 4 * time.Second

// waitingNotice is fixed: on Windows a notification's text passes through a shell.
const waitingNotice = "The agent is waiting for your answer."

// addTray must come before Fyne runs.
func (s *shell) addTray() {
	s.fyne.Lifecycle().SetOnEnteredForeground(func() { s.inFront = true })
	s.fyne.Lifecycle().SetOnExitedForeground(func() { s.inFront = false })
	tray, ok := s.fyne.(desktop.App)
	if !ok || !desktopListens() {
		return
	}
	withJob := func(do func(*job)) func() {
		return func() {
			if s.talk != nil && s.talk.job != nil {
				do(s.talk.job)
			}
		}
	}
	tray.SetSystemTrayMenu(fyne.NewMenu(assets.Name,
		fyne.NewMenuItem("Stop the agent", withJob((*job).stop)),
		fyne.NewMenuItem("Show Chaperone", s.raise)))
}

func (s *shell) raise() {
	w := s.main
	if s.talk != nil && s.talk.job != nil {
		w = s.talk.job.window()
	} else if s.talk != nil {
		return // a server that has had no call has nothing to show
	}
	if w == s.main {
		s.showMain()
	} else {
		w.Show()
	}
	w.RequestFocus()
}

// remind shows one notification if the question is ever out of sight, until the context ends.
func (j *job) remind(ctx context.Context) {
	time.AfterFunc(unseenFor, func() {
		j.do(func() {
			if ctx.Err() != nil {
				return
			}
			// The panel stays on top, and never has the focus.
			window, covered := nativeID(j.window()), j.panel == nil && !j.shell.inFront
			paused := j.status.Paused
			j.shell.background(func() {
				if paused || !covered && (native.IsWayland() || native.Visible(window)) {
					j.remind(ctx)
				} else {
					j.shell.notify(ctx)
				}
			})
		})
	})
}
