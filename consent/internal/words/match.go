package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Text is a label or a sentence as lower-case words, with a space on each side
// and without the invisible characters that could hide a word.
type Text struct {
	accented, bare string
	asked          bool
}

// Of prepares a text.
func Of(text string) Text {
	folded := fold(text)
	return Text{accented: folded, bare: withoutAccents(folded)}
}

// Ends returns the first three words and the last, where a sentence that commands has its verb.
func (t Text) Ends() Text {
	ends := func(text string) string {
		if all := strings.Fields(text); len(all) > 5 {
			return " " + strings.Join(all[:3], " ") + " | " + all[len(all)-1] + " "
		}
		return text
	}
	return Text{accented: ends(t.accented), bare: ends(t.bare)}
}

// Asked returns the text as part of a question.
func (t Text) Asked() Text {
	t.asked = true
	return t
}

// variants are the letters that have a second form.
var variants = map[rune]rune{'ı': 'i', 'ς': 'σ', 'ي': 'ی', 'ى': 'ی', 'ك': 'ک'}

func fold(text string) string {
	letters := strings.Map(func(r rune) rune {
		switch {
		case unicode.In(r, unicode.Cf, unicode.Variation_Selector):
			return -1
		case variants[r] != 0:
			return variants[r]
		case unicode.In(r, unicode.L, unicode.M, unicode.Nd):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFKC.String(text))
	return " " + strings.Join(strings.Fields(letters), " ") + " "
}

// withoutAccents also drops the vowel signs of Hebrew and Arabic, and Hindi's dot, which writers leave out.
func withoutAccents(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) && (r < 0x900 || r == 0x93c) {
			return -1
		}
		return r
	}, norm.NFD.String(text)))
}

// A phrase is one entry of a list.
type phrase struct {
	groups                    [][]word
	begins, whole, inQuestion bool
}

// A word is one choice in a phrase. It has a space on each side where it must end.
type word struct {
	text string
	// accented marks one so short that it is another word without its accents, as "töm" is "Tom".
	accented bool
}

func parse(written string, whole bool) (p phrase) {
	written, p.inQuestion = strings.CutPrefix(written, "?")
	written, p.begins = strings.CutPrefix(written, "^")
	written, p.whole = strings.CutPrefix(written, "=")
	p.whole = p.whole || whole && !p.begins
	for group := range strings.SplitSeq(written, " + ") {
		var choices []word
		for choice := range strings.SplitSeq(group, "/") {
			choices = append(choices, wordOf(choice))
		}
		p.groups = append(p.groups, choices)
	}
	return p
}

func wordOf(written string) word {
	const short = 4
	t := Of(written)
	w := word{text: t.bare}
	first, _ := utf8.DecodeRuneInString(t.bare[1:])
	if unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Arabic, unicode.Hebrew) {
		return word{text: strings.TrimSpace(t.bare)} // these join their words to what stands beside them
	}
	if t.accented != t.bare && unicode.Is(unicode.Latin, first) && utf8.RuneCountInString(strings.TrimSpace(t.accented)) <= short {
		w = word{text: t.accented, accented: true}
	}
	if strings.HasSuffix(strings.TrimSpace(written), "*") {
		w.text = strings.TrimSuffix(w.text, " ")
	}
	return w
}

func (t Text) matches(p phrase) bool {
	has := func(w word) bool {
		text := t.bare
		if w.accented {
			text = t.accented
		}
		switch {
		case p.whole:
			return strings.TrimSpace(text) == strings.TrimSpace(w.text)
		case p.begins:
			return strings.HasPrefix(strings.TrimPrefix(text, " "), strings.TrimPrefix(w.text, " "))
		}
		return strings.Contains(text, w.text)
	}
	return (t.asked || !p.inQuestion) && !slices.ContainsFunc(p.groups, func(choices []word) bool { return !slices.ContainsFunc(choices, has) })
}
