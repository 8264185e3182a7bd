package consent

import (
	"fmt"
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// A Grant lets one kind of action run unasked on one site or in one application.
type Grant struct {
	// Kind is "clicks", "typing" or "scrolling".
	Kind    string       `json:"kind"`
	Surface tool.Surface `json:"surface"`
	// Place is the site or the application.
	Place string `json:"place"`
	// Always says that it outlasts the run.
	Always bool `json:"-"`
}

// GrantFor returns the one Grant that would cover a judged step, if any can.
func GrantFor(step agent.Step) (Grant, bool) {
	t := step.Target
	g := Grant{Kind: kindOf(t), Surface: step.Spec.Surface, Place: t.App}
	if g.Surface.IsBrowser() {
		if g.Place = t.Site; t.Insecure { // anyone on the network can pass for such a site
			g.Place = "http://" + t.Site
		}
	}
	// A text area often has no name, and nor has most of what scrolls.
	nameless := t.Name == "" && (takesText(t) || g.Kind == "scrolling")
	switch {
	case g.Kind == "" || g.Surface == "" || g.Place == "":
	case step.Verdict.Decision != agent.Pause || step.Verdict.Concern == agent.Risky:
	case !nameless && (t.Name == "" || step.Verdict.Concern != agent.Routine):
	case t.Shell || t.Pastes || t.Password || len(t.Warnings) > 0 || placeholder.MatchString(t.Text):
	case t.Effect != "" && (t.Effect != tool.FollowLink || tool.SiteOf(t.Destination) != t.Site):
	default:
		return g, true
	}
	return Grant{}, false
}

// editingKeys move about a form, and work none of its buttons.
var editingKeys = []string{"shift", "tab", "backspace", "left", "right", "up", "down", "home", "end"}

func kindOf(t tool.Target) string {
	keys := slices.Concat(t.Keys...)
	switch {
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

// Covers reports whether the step may run under the Grant.
func (g Grant) Covers(step agent.Step) bool {
	needed, ok := GrantFor(step)
	needed.Always = g.Always
	return ok && needed == g
}

// Scope says what is granted, as in "typing on example.com".
func (g Grant) Scope() string {
	format, ok := map[tool.Surface]string{
		tool.Browser:     "%s on %s",
		tool.UserBrowser: "%s on %s in your Chrome",
		tool.Virtual:     "%s in %s on the separate desktop",
	}[g.Surface]
	if !ok {
		format = "%s in %s"
	}
	return fmt.Sprintf(format, g.Kind, g.Place)
}

// String is the Scope and how long it lasts.
func (g Grant) String() string {
	if g.Always {
		return g.Scope() + ", always"
	}
	return g.Scope() + ", for this run"
}
