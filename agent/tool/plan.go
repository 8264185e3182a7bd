package tool

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Plan is what an agent means to do, and where. Its words are only a claim.
type Plan struct {
	Goal  string   `json:"goal"`
	Steps []string `json:"steps"`
	// Places are where it asks to work unasked, each as in "on example.com" or "in Calc".
	Places []string `json:"places,omitempty" scrub:"locator"`
}

var (
	stepNumber = regexp.MustCompile(`(?i)^\W*(?:step )?(\d\d?)\s*[.:)]`)
	longWord   = regexp.MustCompile(`[\pL\pN]{4,}`)
)

// StepFor returns the index of the step that a call's intent belongs to: the one
// whose number it begins with, or else the one from current on that shares most of its words.
func (p Plan) StepFor(intent string, current int) int {
	if found := stepNumber.FindStringSubmatch(intent); found != nil {
		if n, _ := strconv.Atoi(found[1]); n >= 1 && n <= len(p.Steps) {
			return n - 1
		}
	}
	said, best, most := longWord.FindAllString(strings.ToLower(intent), -1), current, 1
	for i := current; i < len(p.Steps); i++ {
		own := longWord.FindAllString(strings.ToLower(p.Steps[i]), -1)
		if shared := len(slices.DeleteFunc(own, func(word string) bool { return !slices.Contains(said, word) })); shared > most {
			best, most = i, shared
		}
	}
	return best
}
