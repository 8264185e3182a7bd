package config

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"chaperone/agent/tool"
	"chaperone/internal/textfile"
)

func verbatim(n node) (string, error) {
	if n.kind == sequence || n.kind == mapping {
		return "", n.mistake("must be a single value; put it in quotes if it holds a colon or brackets")
	}
	return n.text, nil
}

// prose reads text for a model, in which quotation marks are words like any others.
func prose(n node) (string, error) {
	s, err := verbatim(n)
	return strings.TrimSpace(s), err
}

// text reads a name, a pattern or a number, without what a word processor or a web page adds to one.
func text(n node) (string, error) {
	s, err := verbatim(n)
	if err != nil {
		return "", err
	}
	n.text = strings.TrimSpace(visible(s))
	s, err = literal(n)
	return strings.TrimSpace(s), err
}

// literal reads a value exactly, but for curly quotes around it, which YAML takes for letters.
// One that is not closed shows that YAML has cut the value at a comma or a # within them.
func literal(n node) (string, error) {
	s, err := verbatim(n)
	inner, closed := unquote(s)
	if !closed {
		return "", n.mistake(`has a curly quote that is not closed where the value ends; use straight quotes (")`)
	}
	return inner, err
}

const curlyQuotes = "“”„‟‘’‚‛«»‹›「」＂"

func isQuote(r rune) bool { return r == '"' || r == '\'' || strings.ContainsRune(curlyQuotes, r) }

// unquote takes off the quotes of a text that starts with a curly one, and reports false if they do not enclose it.
func unquote(s string) (inner string, closed bool) {
	runes := []rune(s)
	if len(runes) == 0 || !strings.ContainsRune(curlyQuotes, runes[0]) {
		return s, true
	}
	if len(runes) == 1 || !isQuote(runes[len(runes)-1]) {
		return s, false
	}
	if inner = string(runes[1 : len(runes)-1]); strings.ContainsFunc(inner, func(r rune) bool { return r != '’' && strings.ContainsRune(curlyQuotes, r) }) {
		return s, false
	}
	return inner, true
}

// visible drops the characters that only format text, but for the joiners that some scripts spell with.
func visible(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r) {
			return -1
		}
		return r
	}, s)
}

func oneOf(choices ...string) valueParser[string] {
	return func(s string) (string, error) {
		if i := textfile.Match(s, choices); i >= 0 {
			return choices[i], nil
		}
		return "", fmt.Errorf("cannot be %.40q; %s", s, textfile.Suggest(s, choices))
	}
}

func boolean(s string) (bool, error) {
	switch {
	case textfile.Match(s, []string{"true", "yes", "y", "on", "1"}) >= 0:
		return true, nil
	case textfile.Match(s, []string{"false", "no", "n", "off", "0"}) >= 0:
		return false, nil
	}
	return false, fmt.Errorf("must be true or false, not %.40q", s)
}

func filePath(s string) (string, error) {
	if s != "~" && !strings.HasPrefix(filepath.ToSlash(s), "~/") {
		return s, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", errors.New("starts with ~, but there is no home folder; give the full path")
	}
	return filepath.Join(home, s[1:]), nil
}

// severalPaths matches where a second full path begins.
var severalPaths = regexp.MustCompile(`([,;\n]\s*|\s)(~?/|[A-Za-z]:\\)|..:~?/`)

// folders reads a list of full paths. A relative or empty one would mean
// whichever folder the program was started in.
func folders(n node) ([]string, error) {
	var list []string
	for _, item := range n.items() {
		path, err := valueParser[string](filePath).read(item)
		if err != nil {
			return nil, err
		}
		if item.folded || severalPaths.MatchString(path) {
			return nil, item.mistake(`has several folders in one entry; give each a line that starts with "- ", indented alike`)
		}
		if strings.Contains(path, "*") {
			return nil, item.mistake("cannot hold %.100q; give the folder itself with no *, which includes all that is in it", path)
		}
		if !filepath.IsAbs(path) {
			return nil, item.mistake("cannot hold %.100q; give the folder's full path, or start it with ~/", path)
		}
		list = append(list, filepath.Clean(path))
	}
	return list, nil
}

// address reads a URL. Its errors leave the value out, which may hold a password.
func address(schemes ...string) valueParser[string] {
	return func(s string) (string, error) {
		u, err := url.Parse(s)
		if err != nil || u.Hostname() == "" || !slices.Contains(schemes, u.Scheme) {
			return "", fmt.Errorf("must be a full address that starts with %s://", strings.Join(schemes, ":// or "))
		}
		u.Host = strings.ToLower(u.Host)
		return u.String(), nil
	}
}

// items returns the entries of a list. A single value is a list of one.
func (n node) items() []node {
	if n.kind != sequence {
		return []node{n}
	}
	return slices.DeleteFunc(slices.Clone(n.children), func(item node) bool { return item.kind == null })
}

// words reads a list whose entries hold no spaces, so that one string may give
// several of them.
func words(parse valueParser[string]) func(node) ([]string, error) {
	return func(n node) ([]string, error) {
		var list []string
		for _, item := range n.items() {
			s, err := verbatim(item)
			if err != nil {
				return nil, err
			}
			s, _ = unquote(strings.TrimSpace(s)) // otherwise each word may have its own
			if n.kind == sequence && strings.TrimSpace(s) == "" {
				return nil, item.mistake("has an empty entry; fill it in or remove it")
			}
			for word := range strings.FieldsSeq(s) {
				for _, item.text = range splitList(word) {
					entry, err := parse.read(item)
					if err != nil {
						return nil, err
					}
					list = append(list, entry)
				}
			}
		}
		return list, nil
	}
}

// splitList cuts a word at commas and semicolons. A whole URL may hold those,
// so it only loses the one at its end.
func splitList(word string) []string {
	if strings.Count(word, "://") == 1 && !strings.ContainsAny(word[:strings.Index(word, "://")], ",;") {
		return []string{strings.TrimRight(word, ",;")}
	}
	return strings.FieldsFunc(word, func(r rune) bool { return r == ',' || r == ';' })
}

func arguments(n node) ([]string, error) {
	if n.kind == scalar && strings.ContainsFunc(strings.TrimSpace(n.text), unicode.IsSpace) {
		return nil, n.mistake(`could be one argument or several; write a list, such as ["--one", "--two"]`)
	}
	var list []string
	for _, item := range n.items() {
		s, err := literal(item)
		if err != nil {
			return nil, err
		}
		list = append(list, s)
	}
	return list, nil
}

func chords(n node) (list []tool.Chord, _ error) {
	for _, item := range n.items() {
		s, err := text(item)
		if err != nil {
			return nil, err
		}
		some, err := tool.ParseChords(separateChords(s))
		if err != nil {
			return nil, item.mistake("is not understood: %v", err)
		}
		list = append(list, some...)
	}
	return list, nil
}

// separateChords turns the commas and semicolons between chords into spaces,
// and keeps those that name a key, as in "ctrl+,".
func separateChords(s string) string {
	last := '+'
	return strings.Map(func(r rune) rune {
		if (r == ',' || r == ';') && last != '+' {
			return ' '
		}
		if !unicode.IsSpace(r) {
			last = r
		}
		return r
	}, s)
}

func globalKey(s string) (tool.Chord, error) {
	chord, err := tool.ParseChord(s)
	if err != nil {
		return nil, fmt.Errorf("is not understood: %w", err)
	}
	others := slices.DeleteFunc(slices.Clone(chord), tool.IsModifier)
	// With shift alone, ordinary typing would answer a card.
	if len(others) != 1 || !tool.IsModifier(chord[0]) || chord.Equal(tool.Chord{"shift", others[0]}) {
		return nil, fmt.Errorf("must be ctrl, alt or super with one other key, such as ctrl+super+f9, not %s", chord)
	}
	return chord, nil
}
