package textfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hbollon/go-edlib"
)

// Match returns the index of the known word that was typed, or -1. Letter
// case, spaces, hyphens and underscores make no difference.
func Match(typed string, known []string) int {
	typed = Fold(typed)
	return slices.IndexFunc(known, func(word string) bool { return Fold(word) == typed })
}

// Suggest says what to write in place of a word that Match did not find.
func Suggest(typed string, known []string) string {
	folded := Fold(typed)
	best, least := "", 1+max(1, min(len(folded), 12)/3)
	for _, word := range known {
		if len(folded) > 2*len(word)+2 {
			continue
		}
		if d := edlib.OSADamerauLevenshteinDistance(folded, Fold(word)); d < least {
			best, least = word, d
		}
	}
	if best == "" {
		return "use one of " + strings.Join(known, ", ")
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// Fold returns the one spelling of all the words that Match takes for the same.
func Fold(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}
