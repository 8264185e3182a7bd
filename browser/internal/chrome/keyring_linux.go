package chrome

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// keyringLimit allows for the bus having to start the keyring's service.
const keyringLimit = 3 * time.Second

// keyringUnlocked reports whether the keyring that the browser would use gives
// its key without asking. Finding out brings up no dialog.
func keyringUnlocked(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, keyringLimit)
	defer cancel()
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return false
	}
	defer bus.Close()
	if bus.Auth(nil) != nil || bus.Hello() != nil {
		return false
	}
	if slices.Contains(strings.Split(os.Getenv("XDG_CURRENT_DESKTOP"), ":"), "KDE") {
		if open, answered := walletOpen(ctx, bus); answered {
			return open
		}
	}
	const service = "org.freedesktop.secrets"
	var collection dbus.ObjectPath
	err = bus.Object(service, "/org/freedesktop/secrets").CallWithContext(ctx, "org.freedesktop.Secret.Service.ReadAlias", 0, "default").Store(&collection)
	if err != nil || collection == "/" {
		return false
	}
	var locked bool
	err = bus.Object(service, collection).CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, "org.freedesktop.Secret.Collection", "Locked").Store(&locked)
	return err == nil && !locked
}

// walletOpen asks KWallet, which the browser prefers on KDE.
func walletOpen(ctx context.Context, bus *dbus.Conn) (open, answered bool) {
	for _, daemon := range []string{"kwalletd6", "kwalletd5"} {
		wallets := bus.Object("org.kde."+daemon, dbus.ObjectPath("/modules/"+daemon))
		var name string
		if wallets.CallWithContext(ctx, "org.kde.KWallet.networkWallet", 0).Store(&name) == nil {
			err := wallets.CallWithContext(ctx, "org.kde.KWallet.isOpen", 0, name).Store(&open)
			return err == nil && open, true
		}
	}
	return false, false
}
