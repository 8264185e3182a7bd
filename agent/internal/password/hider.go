// Package password keeps what is typed into password fields out of everything
// that is stored, sent on or printed. A stand-in takes each password's place.
package password

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"chaperone/agent/tool"
	"chaperone/internal/scrub"
)

const (
	// short stands for any password that could not be told from other text.
	short = "{{password:short}}"
	// withheld stands for a text whose field is not known.
	withheld = "{{withheld}}"
)

// A Hider knows the passwords that it has been shown. Its zero value knows
// none. It is safe for concurrent use.
type Hider struct {
	mu       sync.Mutex
	known    []scrub.Secret
	replacer *scrub.Replacer
}

// Learn returns the stand-in for a password, which Text hides from now on.
func (h *Hider) Learn(value string) (standIn string) {
	if len(strings.TrimSpace(value)) < scrub.Shortest {
		return short
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if i := slices.IndexFunc(h.known, func(s scrub.Secret) bool { return s.Value == value }); i >= 0 {
		return h.known[i].StandIn
	}
	standIn = fmt.Sprintf("{{password:%d}}", len(h.known)+1)
	h.known = append(h.known, scrub.Secret{Value: value, StandIn: standIn, Password: true})
	forms := slices.Clone(h.known)
	for _, s := range h.known {
		forms = append(forms, scrub.Secret{Value: spell(s.Value), StandIn: s.StandIn})
	}
	h.replacer = scrub.NewWhole(forms)
	return standIn
}

// Known counts the passwords that Text hides.
func (h *Hider) Known() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.known)
}

// Text returns a text with stand-ins for the known passwords.
func (h *Hider) Text(text string) string {
	h.mu.Lock()
	replacer := h.replacer
	h.mu.Unlock()
	if replacer == nil {
		return text
	}
	// A password such as "password" must not be found in a placeholder.
	return outside(placeholder, text, replacer.Replace)
}

// Hide returns a value with stand-ins for the known passwords in its fields. What
// a replay finds a place by stays, as a password may be a word such as "Password".
func Hide[T any](h *Hider, value T) T {
	if h.Known() == 0 {
		return value
	}
	return scrub.Fields(value, func(kind scrub.Kind, text string) string {
		switch kind {
		case scrub.Locator:
			return text
		case scrub.JSON:
			return string(eachString([]byte(text), h.Text))
		case scrub.Address: // a form puts its fields after the site and the path
			fields := strings.IndexAny(text+"?", "?#")
			return inAddress.ReplaceAllStringFunc(text[:fields], h.Text) + h.Text(text[fields:])
		}
		return h.Text(text)
	})
}

// Typing returns a call with stand-ins for what it enters into a password
// field, which it learns. Where the field is not known, as with a nil Target
// and for the calls in a script, the text is withheld.
func (h *Hider) Typing(call tool.Call, target *tool.Target) tool.Call {
	for _, found := range inAddress.FindAllSubmatch(call.Args, -1) {
		h.Learn(string(found[1]))
	}
	switch {
	case target == nil || isScript(call.Name):
		return retyped(call, func(string) string { return withheld })
	case target.Password:
		return retyped(call, h.Learn)
	}
	return call
}

// Target returns a Target without what it enters into a password field, which it learns.
func (h *Hider) Target(t tool.Target) tool.Target {
	switch {
	case t.Password && t.Gesture == tool.Type:
		t.Text = eachField(t.Text, h.Learn)
	case t.Password && t.Gesture == tool.Press:
		eachWord(t.Keys, h.Learn)
		t.Keys = slices.DeleteFunc(slices.Clone(t.Keys), func(chord tool.Chord) bool { return chord.Character() != "" })
	}
	return t
}

// Withhold returns a text without what calls would type, for as long as their
// fields are not known. With only given, it leaves what that does not accept.
func Withhold(text string, calls []tool.Call, only func(typed string) bool) string {
	var values []scrub.Secret
	for _, call := range calls {
		retyped(call, func(typed string) string {
			if only == nil || only(typed) {
				values = append(values, scrub.Secret{Value: typed, StandIn: withheld, Password: true})
			}
			return typed
		})
	}
	if len(values) == 0 {
		return text
	}
	return outside(placeholder, text, scrub.NewWhole(values).Replace)
}

// Likely reports whether a text looks more like a password than like words.
func Likely(typed string) bool {
	return !strings.ContainsFunc(typed, unicode.IsSpace) && strings.ContainsFunc(typed, func(r rune) bool { return !unicode.IsLetter(r) })
}
