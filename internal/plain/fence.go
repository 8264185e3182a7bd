package plain

import (
	"crypto/sha256"
	"fmt"
	"regexp"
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
