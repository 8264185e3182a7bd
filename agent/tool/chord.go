package tool

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Chord is a set of keys held together, by their canonical names: first the
// modifiers in the order ctrl, alt, shift, super, then the other keys. Any
// other name is one character in lower case, or a word such as "enter",
// "pageup" or "f9". Use ParseChord to make one.
type Chord []string

// ParseChord reads one chord, such as "Ctrl+Shift+S", in any case and order.
func ParseChord(text string) (Chord, error) { return parseChord(text, byCanonicalName) }

// A namer returns what to call a key, given its name as written and its canonical name.
type namer func(written, key string) string

func byCanonicalName(_, key string) string { return key }

func parseChord(text string, call namer) (Chord, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, errors.New("no key is named; give one such as Return or ctrl+s")
	}
	names := strings.Split(text, "+")
	if text == "+" || strings.HasSuffix(text, "++") {
		names = append(names[:len(names)-2], "+")
	}
	var chord Chord
	for _, name := range names {
		key, ok := canonicalKey(strings.TrimSpace(name))
		if !ok {
			return nil, fmt.Errorf("unknown key %.40q in %.60q; use one character or a name such as "+
				"Return, Tab, Escape, BackSpace, Page_Up, Left or F5, joined by + as in ctrl+s", name, text)
		}
		if key = call(strings.TrimSpace(name), key); !slices.Contains(chord, key) {
			chord = append(chord, key)
		}
	}
	slices.SortStableFunc(chord, func(a, b string) int { return cmp.Compare(keyRank(a), keyRank(b)) })
	return chord, nil
}

// ParseChords reads a sequence of chords with spaces between them.
func ParseChords(text string) ([]Chord, error) { return parseChords(text, byCanonicalName) }

func parseChords(text string, call namer) ([]Chord, error) {
	var words []string
	for _, word := range strings.Fields(text) {
		// "ctrl + w" is one chord with stray spaces, not three keys.
		if n := len(words) - 1; n >= 0 && joins(words[n], word) {
			words[n] += word
		} else {
			words = append(words, word)
		}
	}
	if len(words) == 0 {
		words = []string{""}
	}
	chords := make([]Chord, len(words))
	for i, word := range words {
		chord, err := parseChord(word, call)
		if err != nil {
			return nil, err
		}
		chords[i] = chord
	}
	return chords, nil
}

func joins(left, right string) bool {
	if strings.HasSuffix(left, "+") {
		return left != "+" && !strings.HasSuffix(left, "++")
	}
	last, _ := canonicalKey(left[strings.LastIndex(left, "+")+1:])
	return strings.HasPrefix(right, "+") && IsModifier(last)
}

// Holds reports whether every key of other is in c.
func (c Chord) Holds(other Chord) bool {
	return !slices.ContainsFunc(other, func(key string) bool { return !slices.Contains(c, key) })
}

// Equal reports whether both chords have the same keys.
func (c Chord) Equal(other Chord) bool { return c.Holds(other) && other.Holds(c) }

// String returns the chord as people write it, such as "Ctrl+Shift+S".
func (c Chord) String() string {
	names := make([]string, len(c))
	for i, key := range c {
		first, size := utf8.DecodeRuneInString(key)
		names[i] = cmp.Or(keyTitles[key], string(unicode.ToUpper(first))+key[size:])
	}
	return strings.Join(names, "+")
}

// Character returns what the chord types, or "" if it is a command or moves the caret.
// A key that is no letter is given without what Shift makes of it.
func (c Chord) Character() string {
	shifted := len(c) == 2 && c[0] == "shift"
	switch {
	case len(c) != 1 && !shifted:
		return ""
	case c[len(c)-1] == "space":
		return " "
	case utf8.RuneCountInString(c[len(c)-1]) != 1:
		return ""
	case shifted:
		return strings.ToUpper(c[1])
	}
	return c[0]
}

// IsModifier reports whether a canonical key name is ctrl, alt, shift or super.
func IsModifier(key string) bool { return slices.Contains(modifiers, key) }

func keyRank(key string) int {
	if i := slices.Index(modifiers, key); i >= 0 {
		return i
	}
	return len(modifiers)
}

// DefaultRefusedKeys returns the chords that close a window or delete a file,
// which a desktop refuses unless the user says otherwise.
func DefaultRefusedKeys() []Chord {
	return []Chord{
		{"alt", "f4"},
		{"ctrl", "w"},
		{"ctrl", "q"},
		{"super", "w"},
		{"super", "q"},
		{"delete"},
		{"shift", "delete"},
		{"super", "backspace"},
		{"alt", "shift", "super", "backspace"},
	}
}
