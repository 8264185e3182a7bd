// Package store keeps a short list in a JSON file that several processes share.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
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
func (l List[T]) Update(change func([]T) ([]T, error)) (err error) {
	path := string(l)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()

	items, err := l.Load()
	if err != nil {
		return err
	}
	if items, err = change(items); err != nil {
		return err
	}
	data, err := json.MarshalIndent(content[T]{format, append([]T{}, items...)}, "", "  ")
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(data, '\n'))
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
