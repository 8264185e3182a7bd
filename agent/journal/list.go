package journal

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// List returns the IDs in the folder of all runs, newest first to the second.
// It opens none of them. A run's folder has its ID for a name.
func List(runs string) (ids []string, err error) {
	folders, err := os.ReadDir(runs)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, folder := range slices.Backward(folders) {
		if _, isRun := beganAt(folder.Name()); isRun && folder.IsDir() {
			ids = append(ids, folder.Name())
		}
	}
	return ids, err
}

func beganAt(id string) (time.Time, bool) {
	began, err := time.Parse(idLayout, id[:min(len(id), len(idLayout))])
	return began, err == nil
}

// Live reports whether a Writer, in any process, still has the run in a folder.
func Live(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDONLY))
	free, err := lock.TryRLock()
	_ = lock.Close()
	return !free && err == nil
}
