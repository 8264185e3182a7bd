package atspi

import (
	"context"
	"log/slog"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	launcher, launcherPath = "org.a11y.Bus", "/org/a11y/bus"
	// The other switch, ScreenReaderEnabled, would make the desktop speak.
	status, enabled = "org.a11y.Status", "IsEnabled"
	// launchTimeout is how long the service may take to start.
	launchTimeout = 3 * time.Second
)

// offScript switches the service off once its input ends, as that does however this process dies.
const offScript = `trap '' HUP INT TERM; read -r line; exec dbus-send --session --print-reply --dest=` + launcher + ` ` + launcherPath +
	` org.freedesktop.DBus.Properties.Set string:` + status + ` string:` + enabled + ` variant:boolean:false`

// IsOff reports whether the user's session has an accessibility service that is
// switched off. It starts nothing.
func IsOff(ctx context.Context) bool {
	session := dial(ctx, os.Getenv("DBUS_SESSION_BUS_ADDRESS"))
	if session == nil {
		return false
	}
	defer session.Close()
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if on, err := isOn(ctx, session, dbus.FlagNoAutoStart); err == nil {
		return !on
	}
	var installed []string
	_ = session.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.ListActivatableNames", 0).Store(&installed) // With none it is not off.
	return slices.Contains(installed, launcher)
}

func isOn(ctx context.Context, session *dbus.Conn, flags dbus.Flags) (on bool, err error) {
	return on, session.Object(launcher, launcherPath).CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", flags, status, enabled).Store(&on)
}

func setOn(ctx context.Context, session *dbus.Conn, on bool) error {
	return session.Object(launcher, launcherPath).CallWithContext(ctx, "org.freedesktop.DBus.Properties.Set", 0, status, enabled, dbus.MakeVariant(on)).Err
}

// SwitchOnNames implements [screen.Switcher], for the user's session.
func (r *Reader) SwitchOnNames(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	address := os.Getenv("DBUS_SESSION_BUS_ADDRESS")
	session := dial(ctx, address)
	if session == nil {
		return
	}
	if on, err := isOn(ctx, session, 0); on || err != nil {
		_ = session.Close()
		return
	}
	// Qt 5 finds the bus only if that has announced itself on the display.
	_ = session.Object(launcher, launcherPath).CallWithContext(ctx, launcher+".GetAddress", 0).Err // A failure shows below.
	guard := exec.Command("/bin/sh", "-c", offScript)
	guard.Env, guard.Dir = []string{"PATH=" + os.Getenv("PATH") + ":/usr/bin:/bin", "DBUS_SESSION_BUS_ADDRESS=" + address}, "/"
	input, err := guard.StdinPipe()
	if err == nil {
		err = guard.Start()
	}
	if err == nil {
		err = setOn(ctx, session, true)
	}
	if err != nil {
		slog.Warn("some applications will not name their controls", "error", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.switchOff = func() {
		ctx, cancel := context.WithTimeout(context.Background(), launchTimeout)
		defer cancel()
		if guard.Process != nil && setOn(ctx, session, false) == nil {
			_ = guard.Process.Kill()
		}
		if _ = session.Close(); guard.Process != nil {
			_ = input.Close()
			_ = guard.Wait() // It was killed, or has done its job.
		}
	}
}
