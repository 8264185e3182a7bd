// Package scrub takes secret values out of text, also in the encodings that a
// page or an address commonly gives them.
package scrub

import (
	"cmp"
	"slices"
	"strings"
)

// Shortest is the length below which a value cannot be scrubbed: taking it out
// of every text would garble them, and show which value it is.
const Shortest = 4

// A Secret is a value and what stands in its place.
type Secret struct {
	Value, StandIn string
	// Password marks a value that a user may have chosen as it came to mind. If
	// it is a short word or number, it is not looked for inside longer ones:
	// "administration" and "12026" would be garbled, and give it away.
	Password bool
}

// A Replacer puts stand-ins in place of secrets. It is safe for concurrent use.
type Replacer struct {
	forms    []form
	standIns []string
}

// New returns a replacer for the secrets. It leaves their stand-ins alone, so
// a text may pass through it twice.
func New(secrets []Secret) *Replacer {
	r := &Replacer{}
	for _, s := range secrets {
		if len(s.Value) >= Shortest {
			r.forms, r.standIns = append(r.forms, formsOf(s)...), append(r.standIns, s.StandIn)
		}
	}
	return r
}

// NewWhole is New for values that count only with no character missing or added.
func NewWhole(secrets []Secret) *Replacer {
	r := New(secrets)
	for i := range r.forms {
		r.forms[i].tolerant = false
	}
	return r
}

// A match is a part of a text, in bytes, and what is to stand there.
type match struct {
	start, end int
	standIn    string
}

// Replace returns the text with a stand-in wherever it holds a secret.
func (r *Replacer) Replace(text string) string {
	matches := r.find(text)
	if len(matches) == 0 {
		return text
	}
	var kept []match
	for _, standIn := range r.standIns {
		for start := range occurrences(text, standIn) {
			kept = append(kept, match{start, start + len(standIn), standIn})
		}
	}
	matches = append(kept, matches...)
	// The longest goes first, as one may begin with another.
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end)) })
	var out strings.Builder
	var last match
	for _, m := range matches {
		switch {
		case m.end <= last.end:
			continue
		case m.start >= last.end:
			out.WriteString(text[last.end:m.start] + m.standIn)
		case m.standIn != last.standIn:
			out.WriteString(m.standIn)
		}
		last = m
	}
	return out.String() + text[last.end:]
}

// find looks for every form in the text as it is, and after each round of decoding.
func (r *Replacer) find(text string) (matches []match) {
	if len(r.forms) == 0 {
		return nil
	}
	for _, decoded := range decodings(text) {
		joined := decoded.rewrite(dropSpace)
		for _, f := range r.forms {
			for _, found := range f.findIn(joined.text) {
				start, end := joined.inSource(found.start, found.end)
				if (f.words == 0 || f.words == len(strings.Fields(decoded.text[start:end]))) && !f.withinWord(decoded.text, start, end) {
					start, end = decoded.inOriginal(start, end)
					matches = append(matches, match{start, end, f.standIn})
				}
			}
		}
	}
	return matches
}
