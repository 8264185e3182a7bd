package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"chaperone/internal/textfile"
)

// A reader walks valid JSON and knows where it is, which json.Unmarshal does
// not tell for an unknown or doubled key.
type reader struct {
	text    string
	decoder *json.Decoder
}

func newReader(text string) (*reader, error) {
	r := &reader{text: text, decoder: json.NewDecoder(strings.NewReader(text))}
	if strings.TrimSpace(text) == "" {
		return nil, r.mistake(0, `the file is empty; a script looks like {"turns": [{"say": "Done."}]}`)
	}
	if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		offset := int(err.Offset) - 1
		return nil, r.mistake(offset, "this is not valid JSON: %s", explain(err, text[:offset], text[offset:]))
	}
	return r, nil
}

// explain names the usual causes of a syntax error between before and after.
func explain(err error, before, after string) string {
	startsWith := func(characters string) bool { return strings.IndexAny(after, characters) == 0 }
	switch cause := err.Error(); {
	case strings.Contains(cause, "end of JSON"):
		return "the file ends too early; close every bracket and quote"
	case strings.Contains(cause, "max depth"):
		return "this is nested far deeper than any script is"
	case strings.Contains(cause, "escape"):
		return `write a backslash in text as \\`
	case strings.Contains(cause, "in string literal"):
		return `close the quote, or write a line break as \n and a tab as \t`
	case startsWith("]}") && strings.HasSuffix(strings.TrimSpace(before), ","):
		return "remove the comma before this closing bracket"
	case startsWith("/#"):
		return "remove the comment"
	case startsWith("'‘’“”„"):
		return `use straight double quotes (")`
	case startsWith("\u00a0"):
		return "replace the no-break space with an ordinary one"
	case startsWith(`"{[`) && (strings.Contains(cause, "after array") || strings.Contains(cause, "key:value")):
		return "a comma is missing before this"
	default:
		return cause
	}
}

func (r *reader) mistake(offset int, format string, args ...any) error {
	return &textfile.Error{Line: textfile.LineAt(r.text, offset), Message: fmt.Sprintf(format, args...)}
}

// offset returns where the next key or value starts.
func (r *reader) offset() int {
	rest := strings.TrimLeft(r.text[r.decoder.InputOffset():], " \t\n,:")
	return len(r.text) - len(rest)
}

func (r *reader) at(prefix string) bool { return strings.HasPrefix(r.text[r.offset():], prefix) }

func (r *reader) skip() error {
	_, err := r.decoder.Token()
	return err
}

// each calls read until the object or list that starts here is used up.
func (r *reader) each(read func() error) error {
	if err := r.skip(); err != nil {
		return err
	}
	for r.decoder.More() {
		if err := read(); err != nil {
			return err
		}
	}
	return r.skip()
}

// object calls read for each key whose value is not null, in its usual spelling.
func (r *reader) object(what string, keys []string, read func(key string) error) error {
	if !r.at("{") {
		return r.mistake(r.offset(), `%s must be an object in { }, with "%s"`, what, strings.Join(keys, `" and "`))
	}
	seen := map[int]int{}
	return r.each(func() error {
		start := r.offset()
		token, err := r.decoder.Token()
		if err != nil {
			return err
		}
		typed, _ := token.(string)
		i := textfile.Match(typed, keys)
		if i < 0 {
			return r.mistake(start, "unknown key %.40q in %s; %s", typed, what, textfile.Suggest(typed, keys))
		}
		if first, ok := seen[i]; ok {
			return r.mistake(start, "the key %q is already set on line %d; keep only one", keys[i], textfile.LineAt(r.text, first))
		}
		seen[i] = start
		if r.at("null") {
			return r.skip()
		}
		return read(keys[i])
	})
}

// list calls read for each entry. A single value is a list of one.
func (r *reader) list(read func() error) error {
	if !r.at("[") {
		return read()
	}
	return r.each(read)
}

func (r *reader) string(key string) (string, error) {
	if !r.at(`"`) {
		return "", r.mistake(r.offset(), "%q must be text in double quotes", key)
	}
	var s string
	err := r.decoder.Decode(&s)
	return s, err
}
