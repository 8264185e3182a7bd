package card

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"chaperone/agent"
	"chaperone/agent/tool"
)

// A Step is one numbered action on a [Card].
type Step struct {
	// Of is the step that the marker shows.
	Of agent.Step
	// Facts are in order of importance, and one is the [Headline].
	Facts []Fact
}

// shortText is the most characters of input that a headline is sure to show well.
const shortText = 20

func stepsOf(all []agent.Step) (steps []Step) {
	for i, step := range all {
		if t := &step.Target; len(all) > 1 {
			t.Path = nil // the numbered marker shows the point
			// The steps before would change a form, and they are on the card themselves.
			if t.Context.Fields = nil; t.Context.Kind == tool.InForm || t.Context.Kind == tool.InSection {
				t.Context = tool.Context{Title: t.Context.Title, Selected: t.Context.Selected}
			}
		}
		steps = append(steps, Step{Of: all[i], Facts: factsOf(step)})
	}
	return steps
}

// Compact returns the card for a layout with little room. A click into a field
// and the typing there make one Step, so that a whole form fits.
func (c Card) Compact() Card {
	var steps []Step
	for i, step := range c.Steps {
		if i+1 == len(c.Steps) || !entersField(step.Of, c.Steps[i+1].Of.Target) {
			steps = append(steps, step)
		}
	}
	if len(steps) < 2 { // it would pass for the card of a single call
		return c
	}
	return c.with(steps)
}

func (c Card) with(steps []Step) Card {
	if c.Steps = steps; len(steps) > 1 {
		c.Title, c.Yes = fmt.Sprintf("Do these %d steps", len(steps)), fmt.Sprintf("Approve all %d", len(steps))
	}
	return c
}

// entersField reports whether a step is a plain click into the field that the next one types in.
func entersField(step agent.Step, typing tool.Target) bool {
	click := step.Target
	return isPlainClick(step) && click.Role == "textbox" && click.Name != "" &&
		len(click.Warnings)+len(click.Keys) == 0 && typing.Gesture == tool.Type && typing.Name == click.Name && typing.Box == click.Box
}

func isPlainClick(step agent.Step) bool { return strings.HasSuffix(step.Call.Name, "_left_click") }

func factsOf(step agent.Step) (facts []Fact) {
	target, verdict := step.Target, step.Verdict
	add := func(fact Fact) {
		if fact.Text != "" {
			facts = append(facts, fact)
		}
	}
	if verdict.Concern == agent.Risky {
		add(RiskOf(verdict.Reason))
	}
	add(Fact{Kind: Headline, Text: target.Action})
	quoted := utf8.RuneCountInString(target.Text) > shortText || !strings.Contains(target.Action, target.Text)
	if quoted && target.Name != "" && target.Effect != tool.Upload {
		add(Fact{Kind: Element, Text: fmt.Sprintf("into %s '%s'", target.Role, target.Name)})
	}
	context := ContextOf(target)
	facts = append(facts, context...)
	unmarked := target
	if unmarked.Path = nil; target.Site != "" && target.Context.Kind == tool.InRow {
		unmarked.Window = target.Context.Title // a page's heading serves as a window's title does
	}
	add(Fact{Kind: Place, Text: unmarked.Place()})
	add(Fact{Kind: Place, Text: target.Coordinates(), Minor: true})

	site := tool.SiteOf(target.Destination)
	add(Fact{Kind: Address, Label: "Address", Text: target.Destination, Minor: target.Effect != tool.Open && (site == "" || site == target.Site)})
	if verdict.Concern != agent.Risky && verdict.Reason != "" {
		surprising := target.Effect == tool.Open || target.Effect != "" && verdict.Concern == agent.Unknown
		add(Fact{Kind: Note, Text: "You are asked because " + verdict.Reason + ".", Minor: !surprising})
	}
	ticked := slices.ContainsFunc(target.Context.Fields, func(f tool.Field) bool { return f.Own && f.Ticked })
	if ticked && target.Role == "checkbox" && isPlainClick(step) {
		add(Fact{Kind: Warning, Text: "It is ticked now, so this takes the tick away."})
	}
	for _, warning := range target.Warnings {
		add(Fact{Kind: Warning, Text: warning})
	}
	if target.Pastes && target.Site == "" { // a browser does not tell its clipboard
		add(Fact{Kind: Quote, Label: "On the clipboard", Text: cmp.Or(target.Clipboard, "(nothing that can be shown as text)")})
	}
	switch {
	case target.NeedsFile:
		add(Fact{Kind: Claim, Label: "The agent would like", Text: target.Text})
	case target.Password:
		add(Fact{Kind: Password, Label: "Text", Text: target.Text})
	case quoted && step.Spec.InputSchema != nil:
		add(Fact{Kind: Input, Label: "Arguments", Text: target.Text})
	case quoted:
		differs := slices.ContainsFunc(context, func(f Fact) bool { return f.Kind == Difference })
		add(Fact{Kind: Input, Label: "Text", Text: target.Text, Minor: differs})
	}
	return facts
}
