package consent

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// afterAnswer returns the memory once a step that asked has had its yes or no.
// An address can do all that its link does, so a no holds for every way there.
func (m Memory) afterAnswer(report agent.Report) Memory {
	target := report.Target
	if report.Verdict.Decision != agent.Pause || !goesSomewhere(target) {
		return m
	}
	switch report.Fate {
	case agent.Allowed:
		m.declined = slices.DeleteFunc(slices.Clone(m.declined), func(d string) bool { return sameRequest(d, target.Destination) })
	case agent.Declined, agent.Skipped:
		address, _, _ := strings.Cut(target.Destination, "#")
		// Within a page, the part after # is all that a link changes.
		if target.Effect == tool.FollowLink && target.Frame != nil && strings.HasPrefix(target.Frame.URL+"#", address+"#") {
			address = target.Destination
		}
		m.declined = append(slices.Clip(m.declined), address)
	}
	return m
}

// wasDeclined reports whether a target leads where a step that got a no would have.
func (m Memory) wasDeclined(target tool.Target) bool {
	return goesSomewhere(target) && slices.ContainsFunc(m.declined, func(d string) bool { return sameRequest(d, target.Destination) })
}

func goesSomewhere(target tool.Target) bool {
	return slices.Contains([]tool.Effect{tool.Open, tool.FollowLink, tool.SubmitForm}, target.Effect) && tool.SiteOf(target.Destination) != ""
}

// sameRequest reports whether a server may well take an address for the declined
// one: it has that path and all its parameters, in any order and among any others.
func sameRequest(declined, address string) bool {
	a, errA := url.Parse(declined)
	b, errB := url.Parse(address)
	if errA != nil || errB != nil {
		return declined == address
	}
	if a.Host != b.Host || !strings.EqualFold(path.Clean("/"+a.Path), path.Clean("/"+b.Path)) || a.Fragment != "" && a.Fragment != b.Fragment {
		return false
	}
	given := b.Query()
	for name, values := range a.Query() {
		if slices.ContainsFunc(values, func(value string) bool { return !slices.Contains(given[name], value) }) {
			return false
		}
	}
	return true
}
