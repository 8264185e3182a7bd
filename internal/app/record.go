package app

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"chaperone/internal/config"
	"chaperone/internal/history"
)

// Runs returns the past runs.
func Runs() (history.Runs, error) {
	home, err := config.FindHome()
	if err != nil {
		return "", &UsageError{err}
	}
	return history.Runs(home.Runs), nil
}

// FindRun takes an ID as the user wrote it.
func FindRun(name string) (runs history.Runs, id string, err error) {
	if runs, err = Runs(); err == nil {
		id, err = runs.Resolve(name)
	}
	if errors.Is(err, history.ErrNoRun) {
		err = &UsageError{err}
	}
	return runs, id, err
}

// Export saves a run beside the browser's downloads, and returns the file.
func (a *App) Export(run *history.Run, format history.Format) (string, error) {
	home, err := config.FindHome()
	if err != nil {
		return "", err
	}
	settings, _ := a.Settings() // with a mistake in them, the usual folder will do
	path := filepath.Join(cmp.Or(settings.Browser.FilesDir, home.Files), "run-"+run.ID+"."+string(format))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, run.ExportTo(path, format)
}

// IsFolder reports whether opening a path would only show files, and start none.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && filepath.Ext(path) != ".app"
}
