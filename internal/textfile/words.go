package textfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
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
		if d := distance(folded, Fold(word)); d < least {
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

// distance counts the letters to add, drop, change or swap to turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					d[i][j] = min(d[i][j], 1+d[i-2][j-2])
				}
			}
		}
	}
	return d[len(a)][len(b)]
}
