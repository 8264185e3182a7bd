// Package password keeps what is typed into password fields out of everything
// that is stored, sent on or printed. A stand-in takes each password's place.
package password

import (
	"fmt"
	"slices"
	"strings"
	"sync"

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
	h.known = append(h.known, scrub.Secret{Value: value, StandIn: standIn})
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

func (h *Hider) list(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = h.Text(text)
	}
	return texts
}

// address leaves the site and the path alone: a form puts its fields after them.
func (h *Hider) address(address string) string {
	if i := strings.IndexAny(address, "?#"); i >= 0 {
		return address[:i] + h.Text(address[i:])
	}
	return address
}

// Frame hides the known passwords in a frame's address.
func (h *Hider) Frame(frame *tool.Frame) *tool.Frame {
	if frame == nil || h.address(frame.URL) == frame.URL {
		return frame
	}
	copied := *frame
	copied.URL = h.address(frame.URL)
	return &copied
}

// Typing returns a call with stand-ins for what it enters into a password
// field, which it learns. Where the field is not known, as with a nil Target
// and for the calls in a script, the text is withheld.
func (h *Hider) Typing(call tool.Call, target *tool.Target) tool.Call {
	switch {
	case target == nil || isScript(call.Name):
		return retyped(call, func(string) string { return withheld })
	case target.Password:
		return retyped(call, h.Learn)
	}
	return call
}

// Call hides the known passwords in a call.
func (h *Hider) Call(call tool.Call) tool.Call {
	if h.Known() > 0 {
		call.Args, call.Fault = eachString(call.Args, h.Text), h.Text(call.Fault)
	}
	return call
}

// Target learns what a Target enters into a password field, and hides the known
// passwords. The element's role and name stay, as a replay finds it by them.
func (h *Hider) Target(t tool.Target) tool.Target {
	if t.Password {
		if t.Gesture == tool.Type {
			t.Text = eachField(t.Text, h.Learn)
		}
		if t.Gesture == tool.Press {
			eachWord(t.Keys, h.Learn)
			t.Keys = slices.DeleteFunc(slices.Clone(t.Keys), func(chord tool.Chord) bool { return chord.Character() != "" })
		}
	}
	t.Action, t.Text, t.Window, t.Destination = h.Text(t.Action), h.Text(t.Text), h.Text(t.Window), h.address(t.Destination)
	t.Warnings, t.Labels, t.Frame = h.list(t.Warnings), h.list(t.Labels), h.Frame(t.Frame)
	return t
}

// Result hides the known passwords in a result.
func (h *Hider) Result(result tool.Result) tool.Result {
	result.Text, result.Refused, result.Frame = h.Text(result.Text), h.list(result.Refused), h.Frame(result.Frame)
	result.Tabs = slices.Clone(result.Tabs)
	for i, tab := range result.Tabs {
		result.Tabs[i].Title, result.Tabs[i].URL = h.Text(tab.Title), h.address(tab.URL)
	}
	return result
}
