package config

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/godbus/dbus/v5"
	"github.com/zalando/go-keyring"
)

// ErrNoSecret says that the keyring answered, and has no such entry.
var ErrNoSecret = keyring.ErrNotFound

// CheckKeyring says why the system's keyring cannot be used, if it cannot.
func CheckKeyring() error {
	_, err := systemVault.within(loadPatience, func() (string, error) { return keyring.Get(keyringService, "check") })
	if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}

// LoadSecret returns the value in the system's keyring under an account. A
// locked keyring asks to be unlocked, so it can block for a minute.
func LoadSecret(account string) (string, error) {
	return systemVault.within(savePatience, func() (string, error) { return keyring.Get(keyringService, account) })
}

// SaveSecret stores a value in the system's keyring.
func SaveSecret(account, value string) error {
	_, err := systemVault.within(savePatience, func() (string, error) { return "", keyring.Set(keyringService, account, value) })
	if err != nil {
		return fmt.Errorf("the secret was not saved, because no system keyring took it (%w); unlock or install one", err)
	}
	return nil
}

// DeleteSecret removes a value from the system's keyring, if it is there.
func DeleteSecret(account string) error {
	_, err := systemVault.within(savePatience, func() (string, error) { return "", keyring.Delete(keyringService, account) })
	if err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return fmt.Errorf("its value is still in the system's keyring, under %q: %w", account, err)
	}
	return nil
}

// reachKeyring fails on Linux where there is no session bus. The keyring library
// would start one, and leave it running.
func reachKeyring() error {
	if runtime.GOOS != "linux" {
		return nil
	}
	conn, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return err
	}
	return conn.Close()
}
