package consent

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// A Grant lets actions run unasked on one site or in one application.
type Grant struct {
	// Kind is [Work], or the Kind of a [tool.Write]. A saved one may also be
	// "clicks", "typing" or "scrolling", each of which is a part of Work.
	Kind    string       `json:"kind"`
	Surface tool.Surface `json:"surface"`
	// Place is the site or the application.
	Place string `json:"place"`
	// Always says that it outlasts the run.
	Always bool `json:"-"`
	// Planned says that it came with a plan, which names its places in the agent's words.
	Planned bool `json:"-"`
}

// Work is the kind of grant that covers all routine steps, as approval.ask: risky does everywhere.
const Work = "work"

// insecure begins the Place of a site that came unencrypted, since anyone on the network can pass for one.
const insecure = "http://"

// grantsFor returns the grants that a judged step needs, all of them, to run unasked. None will do if it is empty.
func grantsFor(step agent.Step) (needed []Grant) {
	t, surface, concern := step.Target, step.Spec.Surface, step.Verdict.Concern
	need := func(kind, place string) { needed = append(needed, Grant{Kind: kind, Surface: surface, Place: place}) }
	visits := t.Effect == tool.Open || leaves(t) && (concern == agent.Unknown || t.Private)
	switch {
	case step.Verdict.Decision != agent.Pause || concern == agent.Risky || surface == "" || t.Foreign:
		return nil
	case t.Effect == tool.Open:
	case t.Effect == tool.Launch:
		need(Work, t.App)
	case t.Write != nil:
		need(t.Write.Kind, tool.SiteOf(t.Destination))
	case doubtAbout(surface, t) != "" || concern == agent.Unknown && t.Name != "" && !visits:
		return nil
	case !surface.IsBrowser():
		need(Work, t.App)
	case t.Insecure:
		need(Work, insecure+t.Site)
	default:
		need(Work, t.Site)
	}
	if visits {
		need(Work, tool.SiteOf(t.Destination))
	}
	if slices.ContainsFunc(needed, func(g Grant) bool { return g.Place == "" }) {
		return nil
	}
	return needed
}

// meets reports whether a held grant is the one that a step needs.
func (g Grant) meets(needed Grant, t tool.Target) bool {
	kind := g.Kind == needed.Kind || needed.Kind == Work && g.Kind == partOfWork(t)
	switch site := strings.TrimPrefix(needed.Place, insecure); {
	case !kind || g.Surface != needed.Surface:
		return false
	case !g.Surface.IsBrowser():
		return g.Place == needed.Place || g.Place == t.Program || g.Planned && namesApp(g.Place, needed.Place)
	case site != needed.Place && !strings.HasPrefix(g.Place, insecure):
		return false
	case g.Planned:
		return strings.TrimPrefix(strings.TrimPrefix(g.Place, insecure), "www.") == strings.TrimPrefix(site, "www.")
	default:
		return strings.TrimPrefix(g.Place, insecure) == site
	}
}

// namesApp reports whether a plan's name for an application is whole words of the real one, as "Calc" is, or the other way round.
func namesApp(planned, actual string) bool {
	spaced := func(name string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ") + " "
	}
	a, b := spaced(planned), spaced(actual)
	return strings.Contains(b, a) || strings.Contains(a, b) || strings.ReplaceAll(a, " ", "") == strings.ReplaceAll(b, " ", "")
}

// editingKeys move about a form, and work none of its buttons.
var editingKeys = []string{"shift", "tab", "backspace", "left", "right", "up", "down", "home", "end"}

// partOfWork returns the narrow kind of grant that covers a routine step, or "".
func partOfWork(t tool.Target) string {
	keys := slices.Concat(t.Keys...)
	switch {
	case len(t.Warnings) > 0 || t.Effect != "" && (t.Effect != tool.FollowLink || leaves(t)):
		return ""
	case t.Gesture == tool.Press && takesText(t) && !slices.ContainsFunc(keys, func(key string) bool { return !slices.Contains(editingKeys, key) }):
		return "typing"
	case len(keys) > 0:
		return ""
	case t.Gesture == tool.Type && (takesText(t) || t.Role == "cell") && !strings.ContainsAny(t.Text, leavesField):
		return "typing"
	case t.Gesture == tool.Click || t.Gesture == tool.Move:
		return "clicks"
	case t.Gesture == tool.Scroll:
		return "scrolling"
	}
	return ""
}

// leavesField has the characters that are typed as Tab or Enter, after which
// the text goes on somewhere that was not inspected.
const leavesField = "\t\r\n"

func takesText(t tool.Target) bool { return t.Role == "textbox" || t.Role == "searchbox" }

// Where says where it holds, as in "on example.com".
func (g Grant) Where() string {
	switch g.Surface {
	case tool.Browser:
		return "on " + g.Place
	case tool.UserBrowser:
		return "on " + g.Place + " in your Chrome"
	case tool.Virtual:
		return "in " + g.Place + " on the separate desktop"
	}
	return "in " + g.Place
}

// Scope says what is granted, as in "work on example.com".
func (g Grant) Scope() string { return g.Kind + " " + g.Where() }

// ForRequests reports whether it covers a kind of request. Such a grant is never saved.
func (g Grant) ForRequests() bool { return strings.Contains(g.Kind, " /") }

// Offer words it as a choice on a card.
func (g Grant) Offer() string {
	lasts := map[bool]string{false: "for this run", true: "from now on"}[g.Always]
	if g.ForRequests() {
		return "Allow this kind of request for this run"
	}
	return fmt.Sprintf("Work %s %s, and ask before anything that looks like saving over, sending or deleting", g.Where(), lasts)
}

// String is the Scope and how long it lasts.
func (g Grant) String() string {
	if g.Always {
		return g.Scope() + ", always"
	} else if g.Planned {
		return g.Scope() + ", by the plan"
	}
	return g.Scope() + ", for this run"
}
