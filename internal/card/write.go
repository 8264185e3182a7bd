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

// RequestOf returns a Write's method, path and fields. Those that say least come last.
func RequestOf(t tool.Target) Fact {
	fact := Fact{Kind: Request, Label: t.Write.Method + " " + t.Destination}
	if u, err := url.Parse(t.Destination); err == nil {
		fact.Label = t.Write.Method + " " + cmp.Or(u.Path, "/")
	}
	var filled, empty, tokens []string
	for _, f := range t.Write.Fields {
		name, value := cmp.Or(strings.Join(strings.Fields(f.Name), " "), "text")+": ", strings.Join(strings.Fields(f.Value), " ")
		switch {
		case f.Hidden:
			tokens = append(tokens, name+dots)
		case f.Masked:
			filled = append(filled, name+dots)
		case value == "":
			empty = append(empty, name+"(empty)")
		default:
			filled = append(filled, name+value)
		}
	}
	fact.Text = strings.Join(slices.Concat(filled, empty, tokens), "\n")
	return fact
}
