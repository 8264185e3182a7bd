//go:build darwin || windows

package fynefix

import (
	"context"

	"fyne.io/fyne/v2"

	"chaperone/assets"
)

// HasTray reports whether the desktop takes a tray icon and notifications.
func HasTray() bool { return true }

// Notify shows a notification, which the system takes away after a few seconds.
func Notify(_ context.Context, text string) {
	fyne.CurrentApp().SendNotification(fyne.NewNotification(assets.Name, text))
}
