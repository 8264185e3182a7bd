package journal

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// Expire deletes the runs that were last written before the given time. It
// leaves alone whatever in the folder is not a run, and the runs that are live.
func Expire(runs string, before time.Time) error {
	ids, err := List(runs)
	for _, id := range ids {
		if began, _ := beganAt(id); !began.Before(before) {
			continue
		}
		dir := filepath.Join(runs, id)
		if info, missing := os.Stat(filepath.Join(dir, fileName)); missing == nil && info.ModTime().Before(before) && !Live(dir) {
			err = errors.Join(err, Delete(dir))
		}
	}
	return err
}

// Trim deletes the oldest runs until the rest take at most so many bytes. The
// newest that has ended stays whatever its size, and so do those that are live.
func Trim(runs string, bytes int64) error {
	ids, err := List(runs)
	spared := false
	for _, id := range ids {
		dir := filepath.Join(runs, id)
		files, _ := ownFiles(dir) // Delete reports it
		for _, file := range files {
			if info, err := file.Info(); err == nil {
				bytes -= info.Size()
			}
		}
		switch {
		case len(files) == 0 || Live(dir):
		case !spared:
			spared = true
		case bytes < 0:
			err = errors.Join(err, Delete(dir))
		}
	}
	return err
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
