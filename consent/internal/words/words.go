// Package words knows what the words on a control suggest, in 29 languages. A
// desktop does not say which language it speaks, so all are tried at once.
//
// Each file in lists has lines of the form "kind: phrase, phrase". Case,
// punctuation and, but in very short words, accents do not matter. A phrase is
// whole words anywhere in the text, with these signs:
//
//	word*        any ending
//	^word        at the beginning of the text
//	=word        the whole text, as every phrase of the kinds yes, no, cancel and save is
//	?word        only in a question, where "deleted" means what "Delete" does on a button
//	a/b + c/d    one of each group, in any order
package words

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// A Kind is what a list of words suggests.
type Kind string

// The kinds that name a consequence.
const (
	CloseAccount Kind = "close account"
	Purchase     Kind = "purchase"
	Delete       Kind = "delete"
	Overwrite    Kind = "overwrite"
	Discard      Kind = "discard"
	Send         Kind = "send"
	Publish      Kind = "publish"
	Terms        Kind = "terms"
	Access       Kind = "access"
	SignUp       Kind = "sign up"
	Run          Kind = "run"
	// Commit confirms something that it does not name, or that no list has.
	Commit Kind = "commit"
)

// The kinds that tell how to read a control's context.
const (
	// Yes, No and Save are answers that say nothing by themselves. Cancel backs out of any question.
	Yes    Kind = "yes"
	No     Kind = "no"
	Cancel Kind = "cancel"
	Save   Kind = "save"
	// Question marks one that has no question mark, and AsksToSave one where No loses work.
	Question   Kind = "question"
	AsksToSave Kind = "asks to save"
	// Announces marks what is yet to happen, which in a dialog asks for a yes as a question does.
	Announces Kind = "announces"
	// Loss warns that something cannot be undone.
	Loss Kind = "loss"
	// Trash names the place. Checkout and Account name a page, and Details one whose form takes the user's details.
	Trash    Kind = "trash"
	Checkout Kind = "checkout"
	Account  Kind = "account"
	Details  Kind = "details"

	// harmless phrases only look like a consequence, as "Purchase history" does.
	harmless Kind = "harmless"
)

//go:embed lists/*.txt icons.txt requests.txt
var files embed.FS

var (
	languages = sync.OnceValue(func() map[Kind][]phrase { return load("lists/*.txt") })
	icons     = sync.OnceValue(func() map[Kind][]phrase { return load("icons.txt") })
	requests  = sync.OnceValue(func() map[Kind][]phrase { return load("requests.txt") })
)

func load(pattern string) map[Kind][]phrase {
	lists := map[Kind][]phrase{}
	names, _ := fs.Glob(files, pattern) // they are embedded
	for _, name := range names {
		data, _ := files.ReadFile(name)
		for line := range strings.Lines(string(data)) {
			if name, list, ok := strings.Cut(line, ":"); ok && line[0] != '#' {
				kind := Kind(name)
				for written := range strings.SplitSeq(list, ",") {
					lists[kind] = append(lists[kind], parse(strings.TrimSpace(written), slices.Contains([]Kind{Yes, No, Cancel, Save}, kind)))
				}
			}
		}
	}
	return lists
}

// Has reports whether the text has a phrase of some kind.
func (t Text) Has(kind Kind) bool { return slices.ContainsFunc(languages()[kind], t.matches) }

// HasIcon is Has for the names that pages give their icons.
func (t Text) HasIcon(kind Kind) bool { return slices.ContainsFunc(icons()[kind], t.matches) }

// HasInRequest is Has for the words of a request's path and operation.
func (t Text) HasInRequest(kind Kind) bool { return slices.ContainsFunc(requests()[kind], t.matches) }

// Mentions reports whether the text has a user's own phrase, whose only sign is a closing *.
func (t Text) Mentions(written string) bool {
	w := wordOf(written)
	return strings.TrimSpace(w.text) != "" && t.matches(phrase{groups: [][]word{{w}}})
}

// WithoutHarmless returns the text without the phrases that only look like a consequence.
func (t Text) WithoutHarmless() Text {
	for _, p := range languages()[harmless] {
		if !t.matches(p) {
			continue
		} else if p.begins {
			return Text{}
		}
		for _, w := range slices.Concat(p.groups...) {
			t.bare = strings.ReplaceAll(t.bare, withoutAccents(w.text), " ")
			t.accented = strings.ReplaceAll(t.accented, w.text, " ")
		}
	}
	return t
}
