package scrub

import (
	"encoding/json"
	"reflect"
)

// A Kind says what a field's text is, as its scrub tag gives it. A tag on a
// struct or a list holds for all within.
type Kind string

// The kinds. A field with no tag is Text, so a new one is scrubbed unasked.
const (
	Text Kind = ""
	// Address is a URL.
	Address Kind = "address"
	// Locator is a name by which a replay or the user finds something again.
	Locator Kind = "locator"
	// JSON is the kind of every [json.RawMessage].
	JSON Kind = "json"
	// Never marks a word of the program's own that code decides by, such as an
	// ID. A secret that happened to be that word would break it. Strings of a
	// named type are such words too.
	Never Kind = "-"
)

// Fields returns a value with every text in its exported fields changed, however
// deep it lies. The given value is left as it was, and shares what has not changed.
func Fields[T any](value T, change func(Kind, string) string) T {
	changeIn(reflect.ValueOf(&value).Elem(), Text, change)
	return value
}

// changeIn sets v, and copies what v points to before it changes that.
func changeIn(v reflect.Value, kind Kind, change func(Kind, string) string) (changed bool) {
	switch {
	case kind == Never:
	case v.Type() == reflect.TypeFor[string]():
		text := change(kind, v.String())
		changed = text != v.String()
		v.SetString(text)
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		text := change(JSON, string(v.Bytes()))
		if changed = text != string(v.Bytes()); changed {
			v.SetBytes([]byte(text))
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			inner := kind
			if tag, ok := field.Tag.Lookup("scrub"); ok {
				inner = Kind(tag)
			}
			changed = field.IsExported() && changeIn(value, inner, change) || changed
		}
	case v.Kind() == reflect.Pointer && !v.IsNil():
		copied := reflect.New(v.Type().Elem())
		copied.Elem().Set(v.Elem())
		if changed = changeIn(copied.Elem(), kind, change); changed {
			v.Set(copied)
		}
	case v.Kind() == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		copied := reflect.AppendSlice(reflect.Zero(v.Type()), v)
		for i := range copied.Len() {
			changed = changeIn(copied.Index(i), kind, change) || changed
		}
		if changed {
			v.Set(copied)
		}
	}
	return changed
}
