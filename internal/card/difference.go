package card

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// aroundChange is how many characters of unchanged text stand on each side of a change.
const aroundChange = 28

var token = regexp.MustCompile(`[\p{Han}\p{Hiragana}\p{Katakana}]|\d+(?:[.,:]\d+)*|[\pL\pM]+|(?s:.)`)

// diffWords compares whole words and figures, since half a figure misleads.
func diffWords(before, after string) []diffmatchpatch.Diff {
	const firstCode = 0x10000 // above the codes that a string cannot hold
	var tokens []string
	codes := map[string]rune{}
	encode := func(text string) (encoded []rune) {
		for _, word := range token.FindAllString(text, -1) {
			if codes[word] == 0 {
				codes[word], tokens = firstCode+rune(len(tokens)), append(tokens, word)
			}
			encoded = append(encoded, codes[word])
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	diffs := differ.DiffCleanupSemantic(differ.DiffMainRunes(encode(before), encode(after), false))
	for i, diff := range diffs {
		var text strings.Builder
		for _, code := range diff.Text {
			text.WriteString(tokens[code-firstCode])
		}
		diffs[i].Text = text.String()
	}
	return diffs
}

// difference shows each place that changes, as it is and as it would be.
func difference(before, after string) Fact {
	fact := Fact{Kind: Difference, Label: "The change"}
	var place []diffmatchpatch.Diff
	equal := func(text string) {
		place = append(place, diffmatchpatch.Diff{Type: diffmatchpatch.DiffEqual, Text: text})
	}
	diffs := diffWords(before, after)
	for i, diff := range diffs {
		runes := []rune(diff.Text)
		if diff.Type != diffmatchpatch.DiffEqual || len(runes) <= 2*aroundChange {
			place = append(place, diff)
			continue
		}
		if i > 0 {
			equal(string(runes[:aroundChange]) + "…")
			fact.addPlace(place)
		}
		if place = nil; i < len(diffs)-1 {
			equal("…" + string(runes[len(runes)-aroundChange:]))
		}
	}
	fact.addPlace(place)
	fact.Text = strings.TrimSuffix(fact.Text, "\n")
	return fact
}

func (f *Fact) addPlace(place []diffmatchpatch.Diff) {
	for i, side := range []diffmatchpatch.Operation{diffmatchpatch.DiffDelete, diffmatchpatch.DiffInsert} {
		if len(place) == 0 {
			return
		}
		f.Text += []string{"− ", "+ "}[i]
		for _, diff := range place {
			text := strings.ReplaceAll(strings.ToValidUTF8(diff.Text, string(utf8.RuneError)), "\n", "⏎")
			if diff.Type == side {
				f.Stressed = append(f.Stressed, [2]int{len(f.Text), len(f.Text) + len(text)})
			}
			if diff.Type == side || diff.Type == diffmatchpatch.DiffEqual {
				f.Text += text
			}
		}
		f.Text += "\n"
	}
}
