package agent

import (
	"strings"

	"chaperone/agent/tool"
	"chaperone/internal/scrub"
)

// Secrets are values that a call names by placeholder. Their methods may be
// called concurrently.
type Secrets interface {
	// Reveal fills in a text's placeholders, or fails if the step may not have them.
	Reveal(step Step, text string) (string, error)
	// Scrub returns the text with each value replaced by its placeholder. A text
	// may pass through it twice.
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

// scrubbed returns a value with no secret in any of its fields.
func scrubbed[T Entry | Step | Report | tool.Call | tool.Target | tool.Result | *tool.Frame | *tool.Plan](r *Run, value T) T {
	if len(r.allSecrets()) == 0 {
		return value
	}
	return scrub.Fields(value, func(kind scrub.Kind, text string) string {
		if kind == scrub.Address {
			return r.scrubAddress(text)
		}
		return r.scrub(text)
	})
}

// scrubAddress scrubs the site by itself, as in a Target's Site.
func (r *Run) scrubAddress(address string) string {
	site := tool.SiteOf(address)
	if scheme, rest, ok := strings.Cut(address, "://"+site); ok && site != "" && r.scrub(site) == site && r.scrub(site+"/") != site+"/" {
		return r.scrub(scheme) + "://" + site + r.scrub(rest)
	}
	return r.scrub(address)
}
