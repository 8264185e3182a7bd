package consent

import (
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
	"chaperone/browser/guard"
)

// Memory is what the policy knows of the run so far.
type Memory struct {
	// Tainted says that the model has read words that were not the user's, which
	// may have told it to carry something to another site.
	Tainted bool
	// Sites are those that the run has been allowed to go to, as tool.SiteOf writes them.
	Sites []string
	// declined are the addresses that steps would have led to, had they been approved.
	declined []string
	// written are the sites whose frames the run has been allowed to type in.
	written []string
}

// After returns the memory once a call has had its result.
func (m Memory) After(target tool.Target, result tool.Result) Memory {
	m.Tainted = m.Tainted || result.Untrusted || result.Frame != nil
	// A link within a site was never judged as a visit, and a redirect may have led there.
	visited := target.Effect == tool.Open || leaves(target)
	if site := tool.SiteOf(target.Destination); visited && !result.IsError && !slices.Contains(m.Sites, site) {
		m.Sites = append(slices.Clip(m.Sites), site)
	}
	if m.typesInNewSite(target) && !result.IsError {
		m.written = append(slices.Clip(m.written), target.Site)
	}
	m.Sites = slices.Concat(m.Sites, result.Reached)
	return m
}

// typesInNewSite reports whether keys go to a frame of a site that the run has not been allowed to go to.
func (m Memory) typesInNewSite(t tool.Target) bool {
	framed := t.Frame != nil && t.Frame.URL != "" && t.Site != "" && t.Site != tool.SiteOf(t.Frame.URL)
	return framed && (t.Text != "" || t.Gesture == tool.Press) && !slices.Contains(m.Sites, t.Site) && !slices.Contains(m.written, t.Site)
}

func (p Policy) listsSites() bool { return p.URLs != nil && p.URLs.HasAllowList() }

func newSite(site string) string {
	return site + " is a new site, and what the agent has read may have sent it there"
}

// refuseURL applies the URL rules before anyone is asked, so that the user is
// not put to a question whose yes the guard would refuse.
func (p Policy) refuseURL(target tool.Target) error {
	// A link may be javascript: or mailto:, which is no request of the browser's.
	web := strings.HasPrefix(target.Destination, "http:") || strings.HasPrefix(target.Destination, "https:")
	if p.URLs == nil || target.Effect != tool.Open && (!web || !leaves(target)) {
		return nil
	}
	address, err := guard.Parse(target.Destination)
	if err != nil {
		return err
	}
	return p.URLs.CheckDocument(address)
}

// leaves reports whether a link or a form leads away from its own site.
func leaves(target tool.Target) bool {
	site := tool.SiteOf(target.Destination)
	return (target.Effect == tool.FollowLink || target.Effect == tool.SubmitForm) && site != "" && site != target.Site
}

// judgeVisit has the rules on going somewhere. It leaves a link or a form that
// they do not object to for the rule on any other action.
func (p Policy) judgeVisit(target tool.Target, memory Memory) (verdict agent.Verdict, decided bool) {
	if target.Effect == tool.Revisit {
		return allow("it opens nothing new"), true
	}
	if target.Effect != tool.Open && !leaves(target) {
		return agent.Verdict{}, false
	}
	site := tool.SiteOf(target.Destination)
	known, listed := slices.Contains(memory.Sites, site), p.listsSites()
	switch {
	case !known && !listed && memory.Tainted:
		return ask(agent.Unknown, newSite(site)), true
	case !known && target.Private:
		return ask(agent.Routine, site+" is a private address"), true
	case target.Effect != tool.Open:
		return agent.Verdict{}, false
	case listed:
		return allow(site + " is on the list of allowed sites"), true
	case known:
		return allow(site + " was allowed before"), true
	default:
		return allow("the agent has read nothing untrusted yet"), true
	}
}
