package agent

import (
	"slices"
	"strings"

	"chaperone/agent/tool"
)

// Secrets are values that a call names by placeholder. Their methods may be
// called concurrently.
type Secrets interface {
	// Reveal fills in a text's placeholders, or fails if the step may not have them.
	Reveal(step Step, text string) (string, error)
	// Scrub returns the text with each value replaced by its placeholder.
	Scrub(text string) string
	// Guide tells the model which placeholders there are.
	Guide() string
}

// An inheritor can take over the scrubbing of earlier Secrets. One pass over a text
// hides all of a value that holds another, where two passes may hide only part.
type inheritor interface {
	Inherit(earlier Secrets) (joint Secrets, ok bool)
}

// Secrets returns those that the run now reveals, or nil.
func (r *Run) Secrets() Secrets {
	if all := r.allSecrets(); len(all) > 0 {
		return all[0]
	}
	return nil
}

// SetSecrets replaces the secrets that calls may have, and tells the model of
// them. All earlier values stay hidden. To leave none, give an empty set: nil
// changes nothing.
func (r *Run) SetSecrets(secrets Secrets) {
	if secrets == nil {
		return
	}
	r.useSecrets(secrets)
	guide := "The secrets have changed. " + secrets.Guide()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.guide = guide
}

func (r *Run) useSecrets(secrets Secrets) {
	r.secretsMu.Lock()
	defer r.secretsMu.Unlock()
	earlier := r.allSecrets()
	first := len(earlier) == 0
	if h, ok := secrets.(inheritor); ok && !first {
		if joint, ok := h.Inherit(earlier[0]); ok {
			secrets, earlier = joint, earlier[1:]
		}
	}
	r.secrets.Store(new(append([]Secrets{secrets}, earlier...)))
	for _, set := range r.cfg.Tools {
		if hider, ok := set.(tool.SecretHider); ok && first {
			hider.HideSecrets(r.scrub)
		}
	}
}

func (r *Run) allSecrets() []Secrets {
	if all := r.secrets.Load(); all != nil {
		return *all
	}
	return nil
}

func (r *Run) revealFor(step Step) tool.Reveal {
	return func(text string) (string, error) {
		if secrets := r.Secrets(); secrets != nil {
			return secrets.Reveal(step, text)
		}
		return text, nil
	}
}

func (r *Run) scrub(text string) string {
	for _, secrets := range r.allSecrets() {
		text = secrets.Scrub(text)
	}
	return text
}

func (r *Run) scrubEach(texts ...*string) {
	for _, text := range texts {
		*text = r.scrub(*text)
	}
}

func (r *Run) scrubList(texts []string) []string {
	texts = slices.Clone(texts)
	for i := range texts {
		r.scrubEach(&texts[i])
	}
	return texts
}

func (r *Run) scrubFrame(frame *tool.Frame) *tool.Frame {
	if frame == nil || r.scrub(frame.URL) == frame.URL {
		return frame
	}
	copied := *frame
	r.scrubEach(&copied.URL)
	return &copied
}

// scrubAddress scrubs the site by itself, as in a Target's Site.
func (r *Run) scrubAddress(address string) string {
	site := tool.SiteOf(address)
	if scheme, rest, ok := strings.Cut(address, "://"+site); ok && site != "" && r.scrub(site) == site && r.scrub(site+"/") != site+"/" {
		return r.scrub(scheme) + "://" + site + r.scrub(rest)
	}
	return r.scrub(address)
}

func (r *Run) scrubTarget(t tool.Target) tool.Target {
	r.scrubEach(&t.Action, &t.Text, &t.Role, &t.Name, &t.App, &t.Window, &t.Site, &t.Submit, &t.Clipboard)
	t.Destination = r.scrubAddress(t.Destination)
	t.Labels, t.Warnings = r.scrubList(t.Labels), r.scrubList(t.Warnings)
	t.Frame, t.Detail = r.scrubFrame(t.Frame), r.scrubFrame(t.Detail)
	return t
}

func (r *Run) scrubResult(result tool.Result) tool.Result {
	result.Text, result.Frame, result.Tabs = r.scrub(result.Text), r.scrubFrame(result.Frame), slices.Clone(result.Tabs)
	result.Files, result.Refused = r.scrubList(result.Files), r.scrubList(result.Refused)
	for i := range result.Tabs {
		r.scrubEach(&result.Tabs[i].Title, &result.Tabs[i].URL)
	}
	return result
}

// scrubEntry covers the words of users, models and hooks. Targets and Results
// are scrubbed where they arise.
func (r *Run) scrubEntry(e Entry) Entry {
	r.scrubEach(&e.Text, &e.Thinking)
	if e.Call != nil {
		e.Call = r.scrubCall(*e.Call)
	}
	return e
}

func (r *Run) scrubCall(call tool.Call) *tool.Call {
	call.Args, call.Fault = []byte(r.scrub(string(call.Args))), r.scrub(call.Fault)
	if call.Find != nil {
		call.Find = &tool.Locator{Role: call.Find.Role, Name: r.scrub(call.Find.Name)}
	}
	return recordable(call)
}
