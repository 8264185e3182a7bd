package browser

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"chaperone/browser/internal/page"
	"chaperone/internal/elements"
	"chaperone/internal/plain"
)

// How many characters a list may have. viewBudget leaves room for the rest of
// a result within 8,000.
const (
	changeBudget = 3_000
	viewBudget   = 7_400
	pageBudget   = 49_000
	textBudget   = 20_000
)

// outline reads a page, and learns the passwords in it.
func (s *Set) outline(ctx context.Context, tab *page.Tab, root page.Element, scope page.Scope) (page.Reading, error) {
	reading, err := tab.Read(ctx, root, scope)
	s.secrets.addPasswords(reading.Passwords...)
	return reading, err
}

func (s *Set) format(line page.Line, longest int, ref func(page.Element) string) string {
	line.Name, line.States = s.secrets.hide(line.Name), s.secrets.hide(line.States)
	return line.Format(longest, ref)
}

// list cites as many lines as a budget allows, and says how to get the rest.
func (r *report) list(heading string, lines []page.Line, budget int, remedy string) {
	// Only an element that is shown gets a ref.
	widest := r.refs.Longest(len(lines))
	size := func(line page.Line, longest int) int {
		return utf8.RuneCountInString(plain.Text(r.format(line, longest, func(page.Element) string { return widest }))) + 1
	}
	kept, longest := elements.Fit(lines, budget-utf8.RuneCountInString(heading), size)
	var text []string
	if heading != "" {
		text = append(text, heading)
	}
	cut := false
	for _, line := range kept {
		text = append(text, r.format(line, longest, r.refs.Of))
		cut = cut || utf8.RuneCountInString(line.Name) > longest
	}
	r.cite(strings.Join(text, "\n"))
	if left := len(lines) - len(kept); left > 0 {
		r.say(fmt.Sprintf("Left out: %d of %d lines; %s.", left, len(lines), remedy))
	} else if cut {
		r.say("Long text is cut short; " + prefix + "get_page_text has all of it.")
	}
}

func position(reading page.Reading) string {
	if reading.Above == 0 && reading.Below == 0 {
		return "The page itself does not scroll."
	}
	return fmt.Sprintf("%d pixels of the page are above the view, and %d below.", reading.Above, reading.Below)
}
