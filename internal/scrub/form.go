package scrub

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// Ordinary text would too often pass for a shorter value.
const (
	// shortestRespaced is the length from which a value is found however it is spaced.
	shortestRespaced = 8
	// shortestTolerant is that from which it is found with a character missing or added.
	shortestTolerant = 10
)

// A form is one way to write a secret, with its spaces taken out.
type form struct {
	text, standIn string
	// words, unless zero, is how many words a match must consist of.
	words int
	// tolerant admits one character missing or added.
	tolerant bool
	// before and after say that the Base64 digit on that side holds bits of the secret too.
	before, after bool
	// continues, if set, knows the characters that make a match part of a longer word.
	continues func(rune) bool
}

func (f form) withinWord(text string, start, end int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return f.continues != nil && (f.continues(before) || f.continues(after))
}

// How encodeURIComponent differs from url.QueryEscape.
var componentEscape = strings.NewReplacer("%2A", "*", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "+", "%20")

// formsOf lists the forms that decoding a text would not lead back from.
func formsOf(s Secret) (forms []form) {
	var continues func(rune) bool
	for _, class := range []func(rune) bool{unicode.IsLower, unicode.IsDigit} {
		if s.Password && len(s.Value) <= shortestRespaced && strings.TrimFunc(s.Value, class) == "" {
			continues = class
		}
	}
	add := func(f form) {
		if strings.EqualFold(f.text, s.Value) {
			f.continues = continues
		}
		words := len(strings.Fields(f.text))
		f.text, f.standIn = (&rewritten{text: f.text}).rewrite(dropSpace).text, s.StandIn
		if len(f.text) < shortestRespaced {
			f.words = words
		}
		f.tolerant = f.tolerant && utf8.RuneCountInString(f.text) >= shortestTolerant
		if f.text != "" && !slices.ContainsFunc(forms, func(other form) bool { return other.text == f.text }) {
			forms = append(forms, f)
		}
	}
	add(form{text: s.Value, tolerant: true})
	latin1, err := charmap.ISO8859_1.NewEncoder().String(s.Value) // the bytes that btoa and escape go by
	if err != nil {
		latin1 = s.Value
	}
	for _, spelling := range []string{
		s.Value, latin1, strings.ToUpper(s.Value), strings.ToLower(s.Value), norm.NFC.String(s.Value), norm.NFD.String(s.Value),
	} {
		add(form{text: spelling})
		add(form{text: strings.ReplaceAll(spelling, " ", "+")})
	}
	inJSON, _ := json.Marshal(s.Value) // a string always encodes
	quoted, query := strconv.Quote(s.Value), url.QueryEscape(s.Value)
	for _, bytes := range []string{s.Value, latin1, string(inJSON[1 : len(inJSON)-1]), quoted[1 : len(quoted)-1], query, componentEscape.Replace(query)} {
		for offset := range 3 {
			add(inBase64(base64.RawStdEncoding, bytes, offset))
			add(inBase64(base64.RawURLEncoding, bytes, offset))
		}
	}
	inHex := hex.EncodeToString([]byte(s.Value))
	add(form{text: inHex})
	add(form{text: strings.ToUpper(inHex)})
	return forms
}

// inBase64 returns the digits that depend on nothing but some bytes, when so many others precede them.
func inBase64(encoding *base64.Encoding, bytes string, offset int) form {
	digits := encoding.EncodeToString(append(make([]byte, offset), bytes...))
	firstBit, endBit := 8*offset, 8*(offset+len(bytes))
	return form{text: digits[(firstBit+5)/6 : endBit/6], before: firstBit%6 != 0, after: endBit%6 != 0}
}

func isBase64(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("+/-_", c) >= 0
}

// A span is a part of a text, in bytes.
type span struct{ start, end int }

// findIn returns the matches in a text that has no spaces.
func (f form) findIn(text string) (found []span) {
	// Only what lies between whole matches is searched for a near one.
	searched := 0
	for start := range occurrences(text, f.text) {
		found = append(found, f.findNear(text[searched:start], searched)...)
		end := start + len(f.text)
		searched = end
		if f.before && start > 0 && isBase64(text[start-1]) {
			start--
		}
		if f.after && end < len(text) && isBase64(text[end]) {
			end++
		}
		found = append(found, span{start, end})
	}
	return append(found, f.findNear(text[searched:], searched)...)
}

// findNear returns the matches with a character missing or added, in a text that
// begins at offset. Such a change leaves one half of the form whole.
func (f form) findNear(text string, offset int) (found []span) {
	if !f.tolerant {
		return nil
	}
	half := len(f.text) / 2
	for half > 0 && !utf8.RuneStart(f.text[half]) {
		half--
	}
	starts := slices.Collect(occurrences(text, f.text[:half]))
	for second := range occurrences(text, f.text[half:]) {
		for start := max(0, second-half-utf8.UTFMax); start <= min(second, second-half+utf8.UTFMax); start++ {
			starts = append(starts, start)
		}
	}
	for _, start := range starts {
		if size := nearPrefix(text[start:], f.text); size > 0 {
			found = append(found, span{offset + start, offset + start + size})
		}
	}
	return found
}

// nearPrefix returns the length of the text's beginning if that is the value
// with one character missing, or one added within it. Otherwise it returns 0.
func nearPrefix(text, value string) int {
	for i := range value {
		_, missing := utf8.DecodeRuneInString(value[i:])
		if strings.HasPrefix(text[i:], value[i:i+missing]) {
			continue
		}
		_, added := utf8.DecodeRuneInString(text[i:])
		switch {
		case i > 0 && i+missing < len(value) && strings.HasPrefix(text[i+added:], value[i:]):
			return len(value) + added
		case strings.HasPrefix(text[i:], value[i+missing:]):
			return len(value) - missing
		}
		break
	}
	return 0
}

// occurrences yields where a part begins in a text, with no overlaps.
func occurrences(text, part string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for done := 0; part != ""; done += len(part) {
			i := strings.Index(text[done:], part)
			if done += i; i < 0 || !yield(done) {
				return
			}
		}
	}
}
