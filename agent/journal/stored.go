package journal

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// Stored is what a run's record takes on the disk.
type Stored struct {
	ID    string
	Bytes int64
	// Written is when the record last grew.
	Written time.Time
	Live    bool
}

// Measure returns the runs in the folder of all runs, newest first. It counts
// only what the record wrote.
func Measure(runs string) (all []Stored, err error) {
	ids, err := List(runs)
	for _, id := range ids {
		dir := filepath.Join(runs, id)
		files, _ := ownFiles(dir) // Delete reports it
		run := Stored{ID: id, Live: Live(dir)}
		run.Written, _ = beganAt(id)
		for _, file := range files {
			info, gone := file.Info()
			if gone != nil {
				continue
			}
			// A copy or a restored backup may have an earlier date than its run.
			if run.Bytes += info.Size(); file.Name() == fileName && info.ModTime().After(run.Written) {
				run.Written = info.ModTime()
			}
		}
		if len(files) > 0 {
			all = append(all, run)
		}
	}
	return all, err
}

var frameName = regexp.MustCompile(`^[0-9a-f]{32}\.jpg$`)

func ownFiles(dir string) ([]os.DirEntry, error) {
	files, err := os.ReadDir(dir)
	return slices.DeleteFunc(files, func(file os.DirEntry) bool {
		name := file.Name()
		return name != fileName && name != lockName && !frameName.MatchString(name)
	}), err
}

// Delete removes the run in a folder, unless it is live. It removes only what
// the record wrote, so a folder that holds anything else stays.
func Delete(dir string) error {
	if Live(dir) {
		return fmt.Errorf("the run %s is still going; stop it first", filepath.Base(dir))
	}
	files, err := ownFiles(dir)
	for _, file := range files { // by name, so the journal follows its frames
		if err := os.Remove(filepath.Join(dir, file.Name())); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	_ = os.Remove(dir)
	return err
}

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
