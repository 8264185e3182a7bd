// Package app builds runs from the settings. It is the only place that knows
// all the parts, and the window and the terminal both work through it.
package app

import (
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"chaperone/internal/config"
)

// An App is one start of the program. Its methods may be called concurrently.
type App struct {
	// ConfigPath is a settings file to use in place of the home folder's.
	ConfigPath string

	mu   sync.Mutex
	keys map[config.Model]string // entered in the window; Name is left empty
}

// A UsageError is a mistake in the flags or the settings.
type UsageError struct{ Err error }

func (e *UsageError) Error() string { return e.Err.Error() }
func (e *UsageError) Unwrap() error { return e.Err }

// Usagef returns a *UsageError.
func Usagef(format string, args ...any) error { return &UsageError{fmt.Errorf(format, args...)} }

// SettingsPath returns the settings file, which need not exist.
func (a *App) SettingsPath() (string, error) {
	if a.ConfigPath != "" {
		return a.ConfigPath, nil
	}
	home, err := config.FindHome()
	if err != nil {
		return "", &UsageError{err}
	}
	return home.Config, nil
}

// Settings reads the settings as they are now.
func (a *App) Settings() (config.Settings, error) {
	path, err := a.SettingsPath()
	if err != nil {
		return config.Settings{}, err
	}
	settings, err := config.Load(path)
	switch {
	case a.ConfigPath == "" && errors.Is(err, fs.ErrNotExist):
		return config.Default(), nil
	case err != nil:
		return config.Settings{}, &UsageError{err}
	}
	return settings, nil
}
