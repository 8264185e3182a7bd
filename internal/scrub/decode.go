package scrub

import (
	"html"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// maxRounds is how often a text is decoded, as for JSON in an address in an address.
const maxRounds = 3

// A rewritten text knows which part of its source each of its own parts came from.
type rewritten struct {
	text string
	// source is nil for the original.
	source *rewritten
	edits  []edit
}

// An edit says that text[start:end] was source.text[from:to].
type edit struct{ start, end, from, to int }

// decodings returns a text, and all that undoing its escapes makes of it. Each kind
// is undone by itself, since a secret may hold what looks like an escape of another.
func decodings(text string) []*rewritten {
	all := []*rewritten{{text: text}}
	for round, done := 0, 0; round < maxRounds; round++ {
		latest := all[done:]
		done = len(all)
		for _, r := range latest {
			for _, kind := range escapes {
				if !strings.Contains(r.text, kind.mark) {
					continue
				}
				next := r.rewrite(kind.undo)
				if !slices.ContainsFunc(all, func(other *rewritten) bool { return other.text == next.text }) {
					all = append(all, next)
				}
			}
		}
	}
	return all
}

// rewrite applies a rule at each byte. The rule returns what replaces the first
// size bytes of the rest, or a size of zero.
func (r *rewritten) rewrite(rule func(rest string) (replacement string, size int)) *rewritten {
	next := &rewritten{source: r}
	var out strings.Builder
	copied := 0
	for i := 0; i < len(r.text); i++ {
		if replacement, size := rule(r.text[i:]); size > 0 {
			out.WriteString(r.text[copied:i])
			next.edits = append(next.edits, edit{out.Len(), out.Len() + len(replacement), i, i + size})
			out.WriteString(replacement)
			copied, i = i+size, i+size-1
		}
	}
	next.text = out.String() + r.text[copied:]
	return next
}

// inSource returns the part of the source that a part of the text came from.
func (r *rewritten) inSource(start, end int) (from, to int) {
	origin := func(at int) (from, to int) {
		i := sort.Search(len(r.edits), func(i int) bool { return r.edits[i].start > at })
		if i > 0 {
			e := r.edits[i-1]
			if at < e.end {
				return e.from, e.to
			}
			at += e.to - e.end
		}
		return at, at + 1
	}
	from, _ = origin(start)
	_, to = origin(end - 1)
	return from, to
}

func (r *rewritten) inOriginal(start, end int) (from, to int) {
	for ; r.source != nil; r = r.source {
		start, end = r.inSource(start, end)
	}
	return start, end
}

// dropSpace removes spaces, line breaks and invisible characters, which pages add and collapse freely.
func dropSpace(rest string) (replacement string, size int) {
	if rest[0] > ' ' && rest[0] < utf8.RuneSelf {
		return "", 0
	}
	if r, size := utf8.DecodeRuneInString(rest); unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) {
		return "", size
	}
	return "", 0
}

// escapes are those of addresses, of HTML, and of strings in JSON or a program.
var escapes = []struct {
	mark string
	undo func(rest string) (replacement string, size int)
}{{"%", undoPercent}, {"&", undoEntity}, {`\`, undoBackslash}}

var (
	byteEscape = regexp.MustCompile(`^(?:%|\\x)([[:xdigit:]]{2})`)
	runeEscape = regexp.MustCompile(`^(?:[%\\]u([[:xdigit:]]{4})|\\u\{([[:xdigit:]]{1,6})\}|\\U(00[[:xdigit:]]{6}))`)
	entity     = regexp.MustCompile(`^&#?[[:alnum:]]{1,31};`)
)

func undoPercent(rest string) (replacement string, size int) {
	if rest[0] != '%' {
		return "", 0
	}
	return undoNumbered(rest)
}

func undoEntity(rest string) (replacement string, size int) {
	if rest[0] != '&' {
		return "", 0
	}
	name := entity.FindString(rest)
	return html.UnescapeString(name), len(name)
}

func undoBackslash(rest string) (replacement string, size int) {
	if rest[0] != '\\' || len(rest) == 1 {
		return "", 0
	}
	switch c := rune(rest[1]); {
	case strings.ContainsRune("nrt", c):
		return " ", 2
	case c < utf8.RuneSelf && !unicode.IsLetter(c) && !unicode.IsDigit(c):
		return rest[1:2], 2
	}
	return undoNumbered(rest)
}

// undoNumbered undoes an escape that gives the number of a byte or a character.
func undoNumbered(rest string) (replacement string, size int) {
	if m := byteEscape.FindStringSubmatch(rest); m != nil {
		return string([]byte{byte(number(m[1]))}), len(m[0])
	}
	r, size := escapedRune(rest)
	if low, more := escapedRune(rest[size:]); utf16.IsSurrogate(r) && more > 0 {
		return string(utf16.DecodeRune(r, low)), size + more
	}
	return string(r), size
}

func escapedRune(rest string) (r rune, size int) {
	if m := runeEscape.FindStringSubmatch(rest); m != nil {
		return number(m[1] + m[2] + m[3]), len(m[0])
	}
	return 0, 0
}

func number(hexDigits string) rune {
	n, _ := strconv.ParseInt(hexDigits, 16, 32) // the expressions admit only what fits
	return rune(n)
}
