package scrub

import (
	"regexp"
	"strings"
)

var cardLike = regexp.MustCompile(`\b[2-6]\d{3}(?:[ -]?\d){10,15}\b`)

// CardNumbers leaves only the last four digits of each payment card's number in a text.
func CardNumbers(text string) string {
	return cardLike.ReplaceAllStringFunc(text, func(written string) string {
		digits, sum := strings.NewReplacer(" ", "", "-", "").Replace(written), 0
		for i := range digits { // Luhn's check
			n := int(digits[len(digits)-1-i]-'0') << (i % 2)
			sum += n/10 + n%10
		}
		if sum%10 != 0 {
			return written
		}
		return "•••• " + digits[len(digits)-4:]
	})
}
