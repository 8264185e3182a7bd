// Package plain makes text from models, pages and applications safe to show.
package plain

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Text makes visible every character that would be invisible, change the
// direction of the text or command a terminal. It keeps line breaks.
func Text(s string) string { return show(s, "\n") }

// Line is Text on a single line: a line break is shown as a sign.
func Line(s string) string { return show(s, "¶") }

// Data is for output that a program may read. It changes only the control
// characters, which would still command a terminal at the end of the pipe.
func Data(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			b.WriteString(Text(string(r)))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func show(s, newline string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\n':
			b.WriteString(newline)
		case r == '\t':
			b.WriteString("‹tab›")
		case hidden(r):
			fmt.Fprintf(&b, "‹U+%04X›", r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func hidden(r rune) bool {
	const blankBraille, emojiStyle = '\u2800', '\ufe0f'
	if r == emojiStyle {
		return false // part of many everyday emoji, and it can carry nothing
	}
	return r == blankBraille || !unicode.IsGraphic(r) ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// Clip shortens s to at most limit characters, ending in … if it had to.
func Clip(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:limit-1]) + "…"
}

// A Tail keeps the end of a program's output. Read it once the program has ended.
type Tail []byte

func (t *Tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(len(*t)-600, 0):]
	return len(p), nil
}

// String returns the last few lines as one.
func (t Tail) String() string {
	lines := strings.Split(strings.ToValidUTF8(strings.TrimSpace(string(t)), ""), "\n")
	return Line(strings.Join(lines[max(len(lines)-3, 0):], " "))
}
