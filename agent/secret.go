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

func (r *Run) revealFor(step Step) tool.Reveal {
	return func(text string) (string, error) {
		if r.cfg.Secrets == nil {
			return text, nil
		}
		return r.cfg.Secrets.Reveal(step, text)
	}
}

func (r *Run) scrub(text string) string {
	if r.cfg.Secrets == nil {
		return text
	}
	return r.cfg.Secrets.Scrub(text)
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
		call := *e.Call
		call.Args, call.Fault = []byte(r.scrub(string(call.Args))), r.scrub(call.Fault)
		if call.Find != nil {
			call.Find = &tool.Locator{Role: call.Find.Role, Name: r.scrub(call.Find.Name)}
		}
		e.Call = recordable(call)
	}
	return e
}
