package kit

import (
	"strings"
	"testing"
	"unicode/utf8"

	"fyne.io/fyne/v2/test"
)

func TestWrapKeepsEveryCharacterOrSaysThatItClipped(t *testing.T) {
	fits := func(s string) bool { return utf8.RuneCountInString(s) <= 5 }
	for _, c := range []struct {
		text     string
		maxLines int
		want     string
	}{
		{"one two three", 0, "one|two|three"},
		{"日本語日本語日", 0, "日本語日本|語日"},
		{"a\n\nb", 0, "a||b"},
		{"", 0, ""},
		{"one two three", 2, "one|two …"},
		{"a\nb", 1, "a…"},
		{"12345", 1, "12345"},
	} {
		if got := strings.Join(wrap(c.text, c.maxLines, fits), "|"); got != c.want {
			t.Errorf("%q in %d lines is %q, want %q", c.text, c.maxLines, got, c.want)
		}
	}
	if got := wrap("ab", 0, func(string) bool { return false }); len(got) != 2 {
		t.Errorf("with no room at all: %q", got)
	}
}

func TestTextStaysTextAndGrowsWithTheZoom(t *testing.T) {
	a := test.NewTempApp(t)
	a.Settings().SetTheme(Theme{Zoom: 1})
	text := Wrapped("![x](http://a.test/x.png) **b**\u202e", Body)
	if got := text.linesFor(900); len(got) != 1 || got[0] != "![x](http://a.test/x.png) **b**‹U+202E›" {
		t.Errorf("shown as %q", got)
	}
	normal := text.HeightFor(900)
	a.Settings().SetTheme(Theme{Zoom: 2})
	if got := text.HeightFor(900); got != 2*normal {
		t.Errorf("the height went from %v to %v", normal, got)
	}
}
