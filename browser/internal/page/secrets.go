package page

import (
	"context"
	"errors"
	"unicode/utf16"
	"unicode/utf8"
)

// Secrets know what may not leave a page. They are called from several goroutines at once.
type Secrets interface {
	// Any reports whether Scrub can change a text.
	Any() bool
	// Scrub returns a text with its secrets replaced.
	Scrub(text string) string
	// Shortened is told of each text that the page script cut short, before it is returned.
	Shortened(Cut)
}

// A Cut is a text that was shortened to Kept and an ellipsis.
type Cut struct{ Kept, Rest string }

// Mend reports whether the cut runs through a secret, and if so returns the
// kept text scrubbed as if it had reached to that secret's end.
func (c Cut) Mend(scrub func(string) string) (safe string, through bool) {
	whole := c.Kept + c.Rest
	for _, s := range secretsIn(whole, 0, scrub) {
		if s.Start < len(c.Kept) && s.End > len(c.Kept) {
			return scrub(whole[:s.End]), true
		}
	}
	return "", false
}

// A span is a part of a text.
type span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// secretsIn returns, in order and in bytes from offset, the parts of a text that
// scrub replaces. It halves the text wherever that changes nothing in the outcome.
func secretsIn(text string, offset int, scrub func(string) string) []span {
	scrubbed := scrub(text)
	if scrubbed == text {
		return nil
	}
	for n := range len(text) - 1 {
		i := 1 + (len(text)/2+n)%(len(text)-1)
		if utf8.RuneStart(text[i]) && scrub(text[:i])+scrub(text[i:]) == scrubbed {
			return append(secretsIn(text[:i], offset, scrub), secretsIn(text[i:], offset+i, scrub)...)
		}
	}
	return []span{{offset, offset + len(text)}}
}

// inUnits turns spans in bytes into spans as JavaScript counts.
func inUnits(text string, spans []span) []span {
	var at, units int
	advance := func(to int) int {
		for _, r := range text[at:to] {
			units += utf16.RuneLen(r)
		}
		at = to
		return units
	}
	for i, s := range spans {
		spans[i] = span{advance(s.Start), advance(s.End)}
	}
	return spans
}

// EnterSecret enters a secret into a field that a Check expects keys on. Unlike
// keys it cannot reach another frame, whatever takes the focus. The field's
// value is never read out or shown again.
func (e Element) EnterSecret(ctx context.Context, text string) error {
	e.Doc.markUsed(ctx)
	taken, err := call[bool](ctx, e.Doc, "confide", struct {
		ID   int    `json:"id"`
		Text string `json:"text"`
	}{e.ID, text})
	switch {
	case errors.Is(err, ErrStale) && e.Doc.Gone():
		return nil // a page may be left as soon as its code is complete
	case err == nil && !taken:
		return errors.New("the field lost the focus, or did not take the secret; look at what arrived")
	}
	return err
}
