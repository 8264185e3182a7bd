package words

import (
	"io/fs"
	"slices"
	"strings"
	"testing"
)

func TestEveryLanguageHasTheMainKindsAndNoUnknownOne(t *testing.T) {
	needed := []Kind{CloseAccount, Purchase, Delete, Overwrite, Discard, Send, Publish, Terms, Access, SignUp, Run, Yes, No, Cancel, Save, AsksToSave, Loss, Question, Trash}
	names, _ := fs.Glob(files, "lists/*.txt")
	if len(names) != 29 {
		t.Errorf("there are %d languages", len(names))
	}
	for _, name := range names {
		lists := load(name)
		for _, kind := range needed {
			if len(lists[kind]) == 0 {
				t.Errorf("%s has no words for %q", name, kind)
			}
		}
		for kind, phrases := range lists {
			if !slices.Contains(needed, kind) && !slices.Contains([]Kind{Commit, Announces, Checkout, Account, Details, harmless}, kind) {
				t.Errorf("%s has the unknown kind %q", name, kind)
			}
			for _, p := range phrases {
				if slices.ContainsFunc(slices.Concat(p.groups...), func(w word) bool { return strings.TrimSpace(w.text) == "" }) {
					t.Errorf("%s has an empty phrase for %q, which would match all", name, kind)
				}
			}
		}
	}
}
