package app

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"chaperone/agent/journal"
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

// ApplyRetention deletes the runs that are past a limit of the user's, and says what it did.
func (a *App) ApplyRetention() (notes []string) {
	settings, err := a.Settings()
	if runs, missing := Runs(); err == nil && missing == nil {
		return applyRetention(runs, settings.Record, nil)
	}
	return nil
}

// applyRetention spares the run that is being replayed, if one is.
func applyRetention(runs history.Runs, limits config.Record, replayed *history.Run) (notes []string) {
	apply := func(limit string, past func(history.Stored) history.Stored) {
		stored, _ := runs.Stored() // History reports a folder that cannot be read
		deleted, err := runs.DeleteAll(slices.DeleteFunc(past(stored), func(run journal.Stored) bool {
			return replayed != nil && run.ID == replayed.ID
		}))
		if len(deleted) > 0 {
			notes = append(notes, fmt.Sprintf("Deleted %s, as your settings keep %s.", deleted, limit))
		}
		if err != nil {
			notes = append(notes, fmt.Sprintf("Not all old runs could be deleted: %.300s.", err))
		}
	}
	if days := limits.KeepDays; days > 0 {
		apply(fmt.Sprintf("runs for %d days (record.keep_days)", days), func(all history.Stored) history.Stored {
			return all.EndedBefore(time.Now().AddDate(0, 0, -days))
		})
	}
	if megabytes := limits.MaxMegabytes; megabytes > 0 {
		apply(fmt.Sprintf("%d MB of runs (record.max_megabytes)", megabytes), func(all history.Stored) history.Stored {
			return all.Beyond(int64(megabytes) * 1e6)
		})
	}
	return notes
}
