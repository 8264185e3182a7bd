package card

import (
	"fmt"
	"slices"
	"strings"
)

// Lines lays a card out as text, for where there is no window. screenshot is the
// path of its picture, if it has one.
//
// A [Password] is written as it is, so make the card from steps that have none.
//
// Text scrolls upwards, so what was measured comes last, where no long claim
// and no long input can push it out of view.
func (c Card) Lines(screenshot string) (lines []string) {
	if c.Badge != "" {
		lines = append(lines, c.Badge)
	}
	if c.Title != "" {
		lines = append(lines, strings.Repeat("  ", len(lines))+c.Title)
	}
	for _, fact := range c.Facts {
		lines = append(lines, fact.Line())
	}
	if screenshot != "" {
		lines = append(lines, "  Screenshot: "+screenshot)
	}
	for i, step := range c.Steps {
		var headline, long, short []string
		for _, fact := range step.Facts {
			switch fact.Kind {
			case Headline, Place:
				headline = append(headline, fact.Text)
			case Element: // no headline is cut here, so it names the element
			case Quote, Input, Password, Address, Values, Difference:
				long = append(long, fact.Line())
			default:
				short = append(short, fact.Line())
			}
		}
		if len(c.Steps) == 1 {
			lines = slices.Concat(lines, long, []string{strings.Join(headline, " ")}, short)
		} else {
			lines = slices.Concat(lines, []string{fmt.Sprintf("%d. %s", i+1, strings.Join(headline, " "))}, long, short)
		}
	}
	return lines
}

// Line lays a fact out as indented text.
func (f Fact) Line() string {
	switch {
	case f.Kind == Clause:
		return "  - " + f.Label + ". " + f.Text
	case f.Kind == Warning:
		return "  Note: " + f.Text
	case f.Label == "" || f.Text == "":
		return "  " + f.Label + f.Text
	case f.Kind == Request:
		return "  " + f.Label + "\n" + f.Text
	case f.Kind == Context:
		return "  " + Capital(f.Label) + ": " + f.Text
	case strings.Contains(f.Text, "\n"):
		return "  " + f.Label + ":\n" + f.Text
	}
	return "  " + f.Label + ": " + f.Text
}
