package card

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// ofWrite is the card of a request that is held. It has no Steps, as nothing is marked.
func ofWrite(step agent.Step) Card {
	t := step.Target
	site := tool.SiteOf(t.Destination)
	c := Card{Badge: "Held: nothing has been sent", Title: "Let the page send this to " + site + "?", Yes: "Send it", No: "Decline"}
	if step.Verdict.Concern == agent.Risky {
		c.Facts = append(c.Facts, RiskOf(step.Verdict.Reason))
	}
	c.Facts = slices.Concat(c.Facts, []Fact{{Kind: Context, Label: "After the step", Text: t.Write.After}}, ContextOf(t))
	if t.Effect == tool.Open {
		c.Title, c.Yes = "Let the page go on to "+site+"?", "Go there"
		c.Facts = append(c.Facts, Fact{Kind: Address, Label: "Address", Text: t.Destination})
	} else {
		c.Facts = append(c.Facts, RequestOf(t))
	}
	if step.Verdict.Concern != agent.Risky && t.Effect != tool.Send {
		c.Facts = append(c.Facts, Fact{Kind: Note, Text: "You are asked because " + step.Verdict.Reason + "."})
	}
	return c
}

// RequestOf returns a Write's method, path and fields. Those that its form does not show come last.
func RequestOf(t tool.Target) Fact {
	fact := Fact{Kind: Request, Label: t.Write.Method + " " + t.Destination}
	if u, err := url.Parse(t.Destination); err == nil {
		fact.Label = t.Write.Method + " " + cmp.Or(u.Path, "/")
	}
	var shown, empty, hidden, rest []string
	for _, f := range t.Write.Fields {
		name, value := cmp.Or(strings.TrimRight(strings.Join(strings.Fields(f.Name), " "), ": "), "text"), strings.Join(strings.Fields(f.Value), " ")
		if f.Masked {
			value = dots
		}
		switch line := name + ": " + cmp.Or(value, "(empty)"); {
		case slices.Contains(shown, line) || slices.Contains(hidden, line): // the address and the body both have it
		case f.Hidden && (f.Masked || value == ""):
			rest = append(rest, line)
		case f.Hidden:
			hidden = append(hidden, line)
		case value == "":
			empty = append(empty, name)
		default:
			shown = append(shown, line)
		}
	}
	if empty != nil {
		shown = append(shown, strings.Join(empty, ", ")+": (empty)")
	}
	fact.Text = strings.Join(slices.Concat(shown, hidden, rest), "\n")
	return fact
}
