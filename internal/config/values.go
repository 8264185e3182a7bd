package config

import (
	"net/url"
	"os"
	"path/filepath"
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

func text(n node) (string, error) {
	s, err := verbatim(n)
	return strings.TrimSpace(s), err
}

func oneOf(choices ...string) func(node) (string, error) {
	return func(n node) (string, error) {
		s, err := text(n)
		if err != nil {
			return "", err
		}
		if i := textfile.Match(s, choices); i >= 0 {
			return choices[i], nil
		}
		return "", n.mistake("cannot be %.40q; %s", s, textfile.Suggest(s, choices))
	}
}

func boolean(n node) (bool, error) {
	s, err := text(n)
	switch {
	case err != nil:
		return false, err
	case textfile.Match(s, []string{"true", "yes", "y", "on", "1"}) >= 0:
		return true, nil
	case textfile.Match(s, []string{"false", "no", "n", "off", "0"}) >= 0:
		return false, nil
	}
	return false, n.mistake("must be true or false, not %.40q", s)
}

func filePath(n node) (string, error) {
	s, err := text(n)
	if err != nil || s != "~" && !strings.HasPrefix(filepath.ToSlash(s), "~/") {
		return s, err
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", n.mistake("starts with ~, but there is no home folder; give the full path")
	}
	return filepath.Join(home, s[1:]), nil
}

// folders reads a list of full paths. A relative or empty one would mean
// whichever folder the program was started in.
func folders(n node) ([]string, error) {
	var list []string
	for _, item := range n.items() {
		path, err := filePath(item)
		if err != nil {
			return nil, err
		}
		if !filepath.IsAbs(path) {
			return nil, item.mistake("cannot hold %.100q; give the folder's full path, or start it with ~/", path)
		}
		list = append(list, filepath.Clean(path))
	}
	return list, nil
}

// address reads a URL. Its errors leave the value out, which may hold a password.
func address(schemes ...string) func(node) (string, error) {
	return func(n node) (string, error) {
		s, err := text(n)
		if err != nil {
			return "", err
		}
		u, err := url.Parse(s)
		if err != nil || u.Hostname() == "" || !slices.Contains(schemes, u.Scheme) {
			return "", n.mistake("must be a full address that starts with %s://", strings.Join(schemes, ":// or "))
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
func words(read func(node) (string, error)) func(node) ([]string, error) {
	return func(n node) ([]string, error) {
		var list []string
		for _, item := range n.items() {
			s, err := text(item)
			if err != nil {
				return nil, err
			}
			for word := range strings.FieldsSeq(s) {
				for _, item.text = range splitList(word) {
					entry, err := read(item)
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

// phrases reads a list whose items may hold spaces, so only commas part them.
func phrases(n node) (list []string, err error) {
	for _, item := range n.items() {
		line, err := text(item)
		if err != nil {
			return nil, err
		}
		for phrase := range strings.SplitSeq(line, ",") {
			if phrase = strings.TrimSpace(phrase); phrase != "" {
				list = append(list, phrase)
			}
		}
	}
	return list, nil
}

// applications reads a list that differs from none at all when it is empty.
func applications(n node) ([]string, error) {
	if len(n.items()) == 0 {
		return []string{}, nil
	}
	return phrases(n)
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
		s, err := verbatim(item)
		if err != nil {
			return nil, err
		}
		list = append(list, s)
	}
	return list, nil
}

func chords(n node) ([]tool.Chord, error) {
	var list []tool.Chord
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

func globalKey(n node) (tool.Chord, error) {
	s, err := text(n)
	if err != nil {
		return nil, err
	}
	chord, err := tool.ParseChord(s)
	if err != nil {
		return nil, n.mistake("is not understood: %v", err)
	}
	others := slices.DeleteFunc(slices.Clone(chord), tool.IsModifier)
	// With shift alone, ordinary typing would answer a card.
	if len(others) != 1 || !tool.IsModifier(chord[0]) || chord.Equal(tool.Chord{"shift", others[0]}) {
		return nil, n.mistake("must be ctrl, alt or super with one other key, such as ctrl+super+f9, not %s", chord)
	}
	return chord, nil
}
