package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Expire deletes the runs that were last written before the given time. It
// leaves alone whatever in the folder is not a run.
func Expire(runs string, before time.Time) error {
	folders, err := os.ReadDir(runs)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, folder := range folders {
		name := folder.Name()
		began, notRun := time.Parse(idLayout, name[:min(len(name), len(idLayout))])
		if notRun != nil || !folder.IsDir() || !began.Before(before) {
			continue
		}
		dir := filepath.Join(runs, name)
		if info, missing := os.Stat(filepath.Join(dir, fileName)); missing == nil && info.ModTime().Before(before) {
			err = errors.Join(err, os.RemoveAll(dir))
		}
	}
	return err
}
