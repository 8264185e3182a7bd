package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Normalize checks arguments against the Spec and returns them in one
// canonical form, so that the policy, the user and the tool all read the same
// call. Numbers and booleans written as strings are read, and null and fillers count as
// left out. Nothing is clamped. An error says what the caller should change.
// With an InputSchema, any object is accepted and its values are kept.
func (s Spec) Normalize(args json.RawMessage) (json.RawMessage, error) {
	var given map[string]json.RawMessage
	if len(bytes.TrimSpace(args)) > 0 && json.Unmarshal(args, &given) != nil {
		return nil, fmt.Errorf("the arguments of %s are not a JSON object; send the call again", s.Name)
	}
	if s.InputSchema != nil {
		return canonical(args)
	}
	maps.DeleteFunc(given, func(_ string, v json.RawMessage) bool { return string(v) == "null" })

	out := map[string]json.RawMessage{}
	var names []string
	for _, p := range s.params() {
		names = append(names, p.Name)
		raw, ok := given[p.Name]
		if !ok || p.isFiller(given) {
			if p.Required {
				return nil, fmt.Errorf("%s needs the argument %q", s.Name, p.Name)
			}
			continue
		}
		value, err := p.normalize(raw)
		if err != nil {
			return nil, fmt.Errorf("the argument %q of %s %w", p.Name, s.Name, err)
		}
		out[p.Name] = value
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no argument %.40q; it takes %s", s.Name, name, strings.Join(names, ", "))
		}
	}
	return json.Marshal(out)
}

// isFiller reports whether an optional argument is only there because some models give
// all of them: an empty string, a 0 that it cannot be, or a point of 0, 0 beside a ref.
func (p Param) isFiller(given map[string]json.RawMessage) bool {
	if p.Required {
		return false
	}
	value := string(given[p.Name])
	end, isAxis := strings.CutSuffix(p.Name, "x")
	if !isAxis {
		end, isAxis = strings.CutSuffix(p.Name, "y")
	}
	besideRef := isAxis && len(given[end+"ref"]) > len(`""`) && string(given[end+"x"]) == "0" && string(given[end+"y"]) == "0"
	return value == `""` && (p.Kind != String || p.Enum != nil || p.Min > 0) || value == "0" && (p.Min > 0 || besideRef)
}

// canonical writes an object with each key once, at every depth: of two, the
// user might be shown one and the tool read the other.
func canonical(object json.RawMessage) (json.RawMessage, error) {
	var values map[string]any
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	if _ = decoder.Decode(&values); values == nil { // it is an object, null or nothing
		return json.RawMessage("{}"), nil
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(values)
	return bytes.TrimSpace(out.Bytes()), err
}

func (p Param) normalize(raw json.RawMessage) (json.RawMessage, error) {
	switch p.Kind {
	case String:
		return p.text(raw)
	case Integer, Number:
		n, err := readNumber(raw, p.Kind == Integer)
		if err != nil {
			return nil, err
		}
		if !p.admits(n) {
			return nil, fmt.Errorf("must be from %v to %v, not %v", p.Min, p.Max, n)
		}
		return json.Marshal(n)
	case Boolean:
		if word := strings.ToLower(unquote(raw)); word == "true" || word == "false" {
			return json.RawMessage(word), nil
		}
		return nil, errors.New("must be true or false")
	case Integers:
		return p.list(raw, "whole numbers", Param{Kind: Integer}.normalize)
	case Strings:
		if raw[0] == '"' && !json.Valid([]byte(unquote(raw))) {
			raw = slices.Concat([]byte("["), raw, []byte("]")) // one string for a list
		}
		return p.list(raw, "strings", Param{Kind: String}.normalize)
	case Calls:
		return p.list(raw, "calls", readCall)
	}
	return nil, fmt.Errorf("is declared with the unknown kind %q", p.Kind)
}

func (p Param) admits(n float64) bool {
	return p.Max <= 0 || n >= p.Min && n <= p.Max
}

func (p Param) text(raw json.RawMessage) (json.RawMessage, error) {
	var s string
	if json.Unmarshal(raw, &s) != nil {
		if raw[0] == '{' || raw[0] == '[' {
			return nil, errors.New("must be a string")
		}
		s = string(raw) // a bare number or boolean, as it was written
	}
	if len(p.Enum) > 0 {
		if s = strings.ToLower(strings.TrimSpace(s)); !slices.Contains(p.Enum, s) {
			return nil, fmt.Errorf("must be one of %s", strings.Join(p.Enum, ", "))
		}
	}
	if n := utf8.RuneCountInString(s); !p.admits(float64(n)) {
		return nil, fmt.Errorf("must have %v to %v characters, not %d", p.Min, p.Max, n)
	}
	return json.Marshal(s)
}

func (p Param) list(raw json.RawMessage, of string, read func(json.RawMessage) (json.RawMessage, error)) (json.RawMessage, error) {
	var items []json.RawMessage
	if json.Unmarshal([]byte(unquote(raw)), &items) != nil {
		return nil, fmt.Errorf("must be a list of %s", of)
	}
	if !p.admits(float64(len(items))) {
		if p.Min == p.Max {
			return nil, fmt.Errorf("must hold %v %s, not %d", p.Max, of, len(items))
		}
		return nil, fmt.Errorf("must hold %v to %v %s, not %d", p.Min, p.Max, of, len(items))
	}
	for i, item := range items {
		var err error
		if items[i], err = read(item); err != nil {
			return nil, fmt.Errorf("has an item that %w", err)
		}
	}
	return json.Marshal(items)
}

func readCall(raw json.RawMessage) (json.RawMessage, error) {
	var call struct {
		Name      string          `json:"tool"`
		Args      json.RawMessage `json:"args,omitempty"`
		Find      *Locator        `json:"find,omitempty"`
		FindStart *Locator        `json:"find_start,omitempty"`
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&call) != nil || call.Name == "" {
		return nil, errors.New(`must have the form {"tool": "name", "args": {…}}`)
	}
	return json.Marshal(call)
}

func readNumber(raw json.RawMessage, whole bool) (float64, error) {
	n, err := strconv.ParseFloat(unquote(raw), 64)
	switch {
	case err != nil || math.IsNaN(n):
		return 0, fmt.Errorf("must be a number, not %.40s", raw)
	case math.Abs(n) > math.MaxInt32:
		return 0, fmt.Errorf("is far too large: %.40s", raw)
	case whole && n != math.Trunc(n):
		return 0, fmt.Errorf("must be a whole number, not %v", n)
	case n == 0:
		return 0, nil // not -0, which would not decode as an integer everywhere
	}
	return n, nil
}

// unquote returns the content of a JSON string, or any other value as written.
func unquote(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return strings.TrimSpace(s)
}
