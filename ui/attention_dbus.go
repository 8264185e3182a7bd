//go:build !darwin && !windows

package ui

import (
	"context"
	"os"
	"time"

	"github.com/godbus/dbus/v5"

	"chaperone/assets"
)

// desktopListens reports whether there is a session bus, which carries the
// tray and the notifications.
func desktopListens() bool {
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	return err == nil && conn.Close() == nil
}

// startNoBus must come before Fyne, which would start a session bus where there
// is none, and leave it running.
func startNoBus() {
	if !desktopListens() {
		_ = os.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:") // the name and the value are valid
	}
}

// notify shows a notification until the context ends. Fyne cannot withdraw one.
func (*shell) notify(ctx context.Context) {
	const service, patience = "org.freedesktop.Notifications", 3 * time.Second
	conn, err := dbus.ConnectSessionBus()
	if err != nil {
		return // the window and the tray still show the question
	}
	defer conn.Close()
	server := conn.Object(service, "/org/freedesktop/Notifications")
	// The reply is awaited even once the question has gone: its number is needed to withdraw it.
	calls, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(patience, cancel) })()
	var id uint32
	hints, forever := map[string]dbus.Variant{"desktop-entry": dbus.MakeVariant(assets.ID)}, int32(0)
	if server.CallWithContext(calls, service+".Notify", 0, assets.Name, id, assets.ID, assets.Name, waitingNotice, []string{}, hints, forever).Store(&id) == nil {
		<-ctx.Done()
		server.CallWithContext(calls, service+".CloseNotification", 0, id)
	}
}
