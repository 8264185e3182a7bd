package plain

import "testing"

func TestHiddenCharactersAreShown(t *testing.T) {
	for text, want := range map[string]string{
		"Grüße 日本語 🙂 שלום":      "Grüße 日本語 🙂 שלום",
		"pay\u202egnp.exe":      "pay‹U+202E›gnp.exe",
		"a\u200bb\u3164\ufe01":  "a‹U+200B›b‹U+3164›‹U+FE01›",
		"\x1b[2J\r\u009b\u2028": "‹U+001B›[2J‹U+000D›‹U+009B›‹U+2028›",
		"one\ntwo\t\U000e0041.": "one¶two‹tab›‹U+E0041›.",
	} {
		if got := Line(text); got != want {
			t.Errorf("%q is shown as %q, want %q", text, got, want)
		}
	}
	if got := Data("a\tb\u200c\u00a0\n\x1b"); got != "a\tb\u200c\u00a0\n‹U+001B›" {
		t.Errorf("as data: %q", got)
	}
	if got := Text("a\nb") + Clip("日本語です", 3) + Clip("abc", 3); got != "a\nb日本…abc" {
		t.Errorf("got %q", got)
	}
}
