package browser

import (
	"strings"

	"chaperone/internal/plain"
)

// maxQuoted is how much of a name stands in a sentence, outside the wrapper.
const maxQuoted = 80

var fence = plain.NewFence("page-content")

// wrap marks words from a page as data.
func (s *Set) wrap(words string) string {
	return fence.Around(plain.Text(strings.ReplaceAll(s.secrets.hide(words), "\t", "    ")))
}

// quote puts a short piece of a page, or of a call, into a sentence.
func (s *Set) quote(words string) string { return quoteAsIs(s.secrets.hide(words)) }

func quoteAsIs(words string) string {
	return "'" + fence.Blunt(plain.Line(plain.Clip(words, maxQuoted))) + "'"
}
