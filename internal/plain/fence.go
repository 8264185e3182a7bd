package plain

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
)

// A Fence is a pair of tags that mark words as data for a model.
type Fence struct {
	name string
	tag  *regexp.Regexp
}

// NewFence takes the tags' name.
func NewFence(name string) Fence {
	return Fence{name, regexp.MustCompile(`(?i)<(\s*/?\s*` + regexp.QuoteMeta(name) + `)`)}
}

// Blunt changes whatever looks like one of the tags.
func (f Fence) Blunt(words string) string { return f.tag.ReplaceAllString(words, "‹$1") }

// Around blunts words and puts them between the tags. Those hold a hash of the
// words, which the words therefore cannot hold.
func (f Fence) Around(words string) string {
	words = f.Blunt(words)
	sum := sha256.Sum256([]byte(words))
	return fmt.Sprintf("<%s %x>\n%s\n</%[1]s %[2]x>", f.name, sum[:8], words)
}

var openingTag = regexp.MustCompile(`<([\w-]+ [0-9a-f]{16})>\n`)

// OutsideFences changes the parts of a text that no [Fence] is around.
func OutsideFences(text string, change func(string) string) string {
	at := openingTag.FindStringSubmatchIndex(text)
	if at == nil {
		return change(text)
	}
	closing := "</" + text[at[2]:at[3]] + ">"
	fenced, rest, closed := strings.Cut(text[at[0]:], closing)
	if !closed {
		return change(text[:at[0]]) + fenced
	}
	return change(text[:at[0]]) + fenced + closing + OutsideFences(rest, change)
}

var anyTag = regexp.MustCompile(`<[\w-]+ [0-9a-f]{16}>\s?|\s?</[\w-]+ [0-9a-f]{16}>`)

// WithoutFences takes the tags of every [Fence] out of a text, for a person to read.
func WithoutFences(text string) string { return anyTag.ReplaceAllString(text, "") }
