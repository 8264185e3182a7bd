package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"chaperone/internal/store"
	"chaperone/internal/textfile"
)

// A Change gives one key a new value, as a person would type it.
type Change struct {
	// Path is the key, after the sections that hold it.
	Path []string
	// Value is used unless List is set. An empty one brings the default back.
	Value string
	List  []string
}

func (c Change) node() node {
	if c.List == nil {
		return node{kind: scalar, text: c.Value}
	}
	list := node{kind: sequence}
	for _, item := range c.List {
		list.children = append(list.children, node{kind: scalar, text: item})
	}
	return list
}

// Save makes changes to a settings file, which need not exist. All else in it
// stays, comments included. If the result is not valid, nothing is written.
func Save(path string, changes ...Change) error {
	return store.Rewrite(path, func() ([]byte, error) {
		text, err := edited(path, changes)
		if err != nil {
			return nil, err
		}
		if old, _ := os.ReadFile(path); bytes.ContainsRune(old, '\r') {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		return []byte(text), nil
	})
}

// Preview returns the settings that Save would leave.
func Preview(path string, changes ...Change) (Settings, error) {
	text, err := edited(path, changes)
	if err != nil {
		return Settings{}, err
	}
	return read(text)
}

func edited(path string, changes []Change) (string, error) {
	var text string
	err := textfile.Parse(path, maxMegabytes, func(found string) error {
		text = found
		_, err := parseYAML(text)
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	for _, change := range changes {
		after, err := apply(text, change)
		if err != nil || !onlyChanges(text, after, change) {
			return "", fmt.Errorf("%s is laid out in a way that saving would disturb; set %s in that file yourself", path, strings.Join(change.Path, "."))
		}
		text = after
	}
	_, err = read(text) // A mistake gets no file's name, as its line is in a file that was never written.
	return text, err
}

// onlyChanges reports whether an edit did what it should and nothing else, so
// that a fault in the editing can lose neither a rule nor a comment.
func onlyChanges(before, after string, change Change) bool {
	old, err := parseDocument(before)
	now, err2 := parseDocument(after)
	if err != nil || err2 != nil {
		return false
	}
	want, got, name := map[string]string{}, map[string]string{}, nameOf(change.Path)
	flatten(old.root, "", want)
	maps.DeleteFunc(want, func(key, _ string) bool { return strings.HasPrefix(key, name) })
	flatten(change.node(), name, want)
	flatten(now.root, "", got)
	return maps.Equal(want, got) && slices.Equal(slices.Sorted(maps.Values(old.comments)), slices.Sorted(maps.Values(now.comments)))
}

// nameOf spells a path in one way, however the file spells its keys.
func nameOf(path []string) (name string) {
	for _, key := range path {
		name += textfile.Fold(key) + "\n"
	}
	return name
}

func flatten(n node, name string, into map[string]string) {
	switch {
	case n.kind == scalar && n.text != "":
		into[name] += n.text
	case n.kind == sequence:
		into[name] += "[]"
	}
	for i, child := range n.children {
		if n.kind == sequence {
			child.key = fmt.Sprint(i)
		}
		flatten(child, name+nameOf([]string{child.key}), into)
	}
}
