package config

import (
	"cmp"
	"slices"
	"strings"

	"chaperone/internal/textfile"
)

// A field is one key of the file: a value, or a section with keys of its own.
type field struct {
	key    string
	set    func(node) error
	fields []field
	// foreign marks a section of another file than the settings.
	foreign bool
	// check judges a section once its keys are read. It gets the lines of those that are not empty.
	check func(lines map[string]int) error
}

// value declares a key whose content is read into *into.
func value[T any](key string, into *T, read func(node) (T, error)) field {
	return field{key: key, set: func(n node) (err error) {
		*into, err = read(n)
		return err
	}}
}

// A valueParser reads a single value, as [text] returns it. Its error is the rest of a
// sentence that starts with the setting's name.
type valueParser[T any] func(string) (T, error)

func (parse valueParser[T]) read(n node) (none T, _ error) {
	s, err := text(n)
	if err != nil {
		return none, err
	}
	parsed, err := parse(s)
	if err != nil {
		return none, n.mistake("%v", err)
	}
	return parsed, nil
}

// single declares a key that holds a single value.
func single[T any](key string, into *T, parse valueParser[T]) field {
	return value(key, into, parse.read)
}

func (n node) empty() bool {
	return n.kind == null || n.kind == scalar && strings.TrimSpace(n.text) == ""
}

func (f field) read(n node) error {
	switch {
	case n.empty():
		return nil // a key with nothing after it must not switch a safe default off
	case f.set != nil:
		return f.set(n)
	case n.kind != mapping:
		return mistakeAt(n.line, `%s must hold lines of the form "key: value", with a space after the colon; its keys are %s`,
			cmp.Or(n.path, "the file"), strings.Join(f.keys(), ", "))
	}
	lines, given := map[string]int{}, map[string]int{}
	for _, child := range n.children {
		i := textfile.Match(child.key, f.keys())
		if i < 0 {
			return mistakeAt(child.line, "unknown key %.40q; %s", child.key, f.advice(child.key))
		}
		known := f.fields[i]
		if first, ok := lines[known.key]; ok {
			return doubled(child, first)
		}
		if lines[known.key] = child.line; !child.empty() {
			given[known.key] = child.line
		}
		if err := known.read(child); err != nil {
			return err
		}
	}
	if f.check == nil {
		return nil
	}
	return f.check(given)
}

func doubled(n node, first int) error {
	return mistakeAt(n.line, "the key %.40q is already set on line %d; keep only one", n.key, first)
}

func (f field) keys() []string {
	keys := make([]string, len(f.fields))
	for i, child := range f.fields {
		keys[i] = child.key
	}
	return keys
}

// advice says what to do about a key that the section does not have.
func (f field) advice(key string) string {
	if f.foreign {
		return textfile.Suggest(key, f.keys())
	}
	if textfile.Match(key, []string{"api_key"}) == 0 {
		return "API keys do not go in this file; enter yours in the window, or set your provider's variable, such as ANTHROPIC_API_KEY"
	}
	if section, rest, dotted := strings.Cut(key, "."); dotted && slices.Contains(f.keys(), section) {
		return `write "` + section + `:" with "` + rest + `:" indented on the next line`
	}
	var homes []string
	for _, section := range new(Settings).schema().fields {
		if textfile.Match(key, []string{section.key}) == 0 {
			return "it belongs at the start of a line, with no indentation"
		}
		if textfile.Match(key, section.keys()) >= 0 {
			homes = append(homes, `"`+section.key+`:"`)
		}
	}
	if len(homes) > 0 {
		return "it belongs indented under " + strings.Join(homes, " or ")
	}
	return textfile.Suggest(key, f.keys())
}

// named reads a mapping whose keys the user chooses.
func named[T any](read func(node) (T, error)) func(node) (map[string]T, error) {
	return func(n node) (map[string]T, error) {
		if n.kind != mapping {
			return nil, n.mistake(`must hold lines of the form "name: value"`)
		}
		var values map[string]T
		lines := map[string]int{}
		for _, child := range n.children {
			if first, ok := lines[child.key]; ok {
				return nil, doubled(child, first)
			}
			lines[child.key] = child.line
			v, err := read(child)
			if err != nil {
				return nil, err
			}
			if values == nil {
				values = map[string]T{}
			}
			values[child.key] = v
		}
		return values, nil
	}
}
