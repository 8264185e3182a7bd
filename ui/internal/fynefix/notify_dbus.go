//go:build !darwin && !windows

package fynefix

import (
	"context"
	"time"

	"github.com/godbus/dbus/v5"

	"chaperone/assets"
)

// HasTray reports whether there is a session bus, which carries the
// tray and the notifications.
func HasTray() bool {
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	return err == nil && conn.Close() == nil
}

// Notify shows a notification until the context ends. Fyne cannot withdraw one.
func Notify(ctx context.Context, text string) {
	const service, patience = "org.freedesktop.Notifications", 3 * time.Second
	conn, err := dbus.ConnectSessionBus()
	if err != nil {
		return // The window and the tray still show the question.
	}
	defer conn.Close()
	server := conn.Object(service, "/org/freedesktop/Notifications")
	// The reply is awaited even once the question has gone: its number is needed to withdraw it.
	calls, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(patience, cancel) })()
	var id uint32
	hints, forever := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant(assets.ID)}, int32(0)
	if server.CallWithContext(calls, service+".Notify", 0, assets.Name, id, assets.ID, assets.Name, text, []string{}, hints, forever).Store(&id) == nil {
		<-ctx.Done()
		server.CallWithContext(calls, service+".CloseNotification", 0, id)
	}
}
