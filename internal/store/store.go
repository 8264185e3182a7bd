// Package store keeps small files that several processes share.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const format = 1

// A List is the path of a file of items. A missing file is an empty list.
type List[T any] string

type content[T any] struct {
	Format int `json:"format"`
	Items  []T `json:"items"`
}

// Load returns the items.
func (l List[T]) Load() ([]T, error) {
	data, err := os.ReadFile(string(l))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var c content[T]
	err = json.Unmarshal(data, &c)
	switch {
	case c.Format > format:
		return nil, fmt.Errorf("%s was written by a newer Chaperone; use that one", l)
	case err != nil || c.Format != format:
		return nil, fmt.Errorf("%s is damaged; repair or delete it", l)
	}
	return c.Items, nil
}

// Update replaces the items with what change returns, whole or not at all. A
// file that cannot be read is left as it is.
func (l List[T]) Update(change func([]T) ([]T, error)) error {
	return Rewrite(string(l), func() ([]byte, error) {
		items, err := l.Load()
		if err != nil {
			return nil, err
		}
		if items, err = change(items); err != nil {
			return nil, err
		}
		data, err := json.MarshalIndent(content[T]{format, append([]T{}, items...)}, "", "  ")
		return append(data, '\n'), err
	})
}

// Rewrite replaces a file's content with what produce returns, whole or not at
// all. No other Rewrite of the file runs meanwhile. A symbolic link stays one.
func Rewrite(path string, produce func() ([]byte, error)) (err error) {
	if path, err = placeOf(path); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	data, err := produce()
	if err != nil {
		return err
	}
	return Write(path, data)
}

// Write is [Rewrite] with no lock.
func Write(path string, data []byte) error {
	path, err := placeOf(path)
	if err != nil {
		return err
	}
	return Replace(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// placeOf follows a symbolic link, and makes the file's folder.
func placeOf(path string) (string, error) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path, os.MkdirAll(filepath.Dir(path), 0o700)
}

// Replace writes a file whole or not at all. Only the user can read it.
func Replace(path string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path))
	if err != nil {
		return fmt.Errorf("nothing can be saved in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
