package browser

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"chaperone/internal/plain"
)

// maxQuoted is how much of a name stands in a sentence, outside the wrapper.
const maxQuoted = 80

var wrapperTag = regexp.MustCompile(`(?i)<(\s*/?\s*page-content)`)

// wrap marks words from a page as data. The tags hold a hash of those words,
// which the words therefore cannot hold; and what looks like a tag is blunted.
func (s *Set) wrap(words string) string {
	words = plain.Text(strings.ReplaceAll(s.secrets.hide(words), "\t", "    "))
	words = wrapperTag.ReplaceAllString(words, "‹$1")
	sum := sha256.Sum256([]byte(words))
	return fmt.Sprintf("<page-content %x>\n%s\n</page-content %[1]x>", sum[:8], words)
}

// quote puts a short piece of a page, or of a call, into a sentence.
func (s *Set) quote(words string) string { return quoteAsIs(s.secrets.hide(words)) }

func quoteAsIs(words string) string {
	return "'" + wrapperTag.ReplaceAllString(plain.Line(plain.Clip(words, maxQuoted)), "‹$1") + "'"
}
