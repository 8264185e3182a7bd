//go:build darwin || windows

package ui

import (
	"context"

	"fyne.io/fyne/v2"

	"chaperone/assets"
)

func desktopListens() bool { return true }

func startNoBus() {}

// notify shows a notification, which the system takes away after a few seconds.
func (s *shell) notify(context.Context) {
	s.fyne.SendNotification(fyne.NewNotification(assets.Name, waitingNotice))
}
