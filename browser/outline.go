package browser

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"chaperone/browser/internal/page"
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
	text := strings.Repeat("  ", line.Depth) + line.Role
	if line.Name != "" {
		text += " " + strconv.Quote(plain.Clip(s.secrets.hide(line.Name), longest))
	}
	if line.Element.Doc != nil {
		text += " [" + ref(line.Element) + "]"
	}
	if line.States != "" {
		text += " " + s.secrets.hide(line.States)
	}
	return text
}

// list cites as many lines as a budget allows, and says how to get the rest.
func (r *report) list(heading string, lines []page.Line, budget int, remedy string) {
	// Only an element that is shown gets a ref.
	widest := "ref_" + strconv.Itoa(r.refs.last+len(lines))
	size := func(line page.Line, longest int) int {
		return utf8.RuneCountInString(plain.Text(r.format(line, longest, func(page.Element) string { return widest }))) + 1
	}
	kept, longest := fit(lines, budget-utf8.RuneCountInString(heading), size)
	var text []string
	if heading != "" {
		text = append(text, heading)
	}
	cut := false
	for _, line := range kept {
		text = append(text, r.format(line, longest, r.refs.of))
		cut = cut || utf8.RuneCountInString(line.Name) > longest
	}
	r.cite(strings.Join(text, "\n"))
	if left := len(lines) - len(kept); left > 0 {
		r.say(fmt.Sprintf("Left out: %d of %d lines; %s.", left, len(lines), remedy))
	} else if cut {
		r.say("Long text is cut short; " + prefix + "get_page_text has all of it.")
	}
}

// fit chooses the lines that stay within a budget, and how long a name may be.
func fit(lines []page.Line, budget int, size func(page.Line, int) int) (kept []page.Line, longest int) {
	total := func(lines []page.Line, longest int) (sum int) {
		for _, line := range lines {
			if sum += size(line, longest); sum > budget {
				break
			}
		}
		return sum
	}
	for _, longest = range []int{2000, 300} {
		if total(lines, longest) <= budget {
			return lines, longest
		}
	}
	// What is in view comes first, and its controls before its text. Then comes what follows it.
	start := max(0, slices.IndexFunc(lines, func(l page.Line) bool { return l.InView }))
	chosen := make([]bool, len(lines))
	for _, wanted := range []func(page.Line) bool{
		func(l page.Line) bool { return l.InView && l.Role != "text" },
		func(l page.Line) bool { return l.InView },
		func(page.Line) bool { return true },
	} {
		for n := range lines {
			if i := (start + n) % len(lines); !chosen[i] && wanted(lines[i]) {
				if size(lines[i], longest) > budget {
					break
				}
				chosen[i], budget = true, budget-size(lines[i], longest)
			}
		}
	}
	for i, line := range lines {
		if chosen[i] {
			kept = append(kept, line)
		}
	}
	return kept, longest
}

// difference returns the lines that are new or changed, and counts those that are gone.
func difference(before, after []page.Line) (added []page.Line, removed int) {
	type identity struct {
		element            page.Element
		role, name, states string
	}
	had := map[identity]int{}
	for _, l := range before {
		had[identity{l.Element, l.Role, l.Name, l.States}]++
	}
	// depths holds the depth of each new line around the present one.
	var depths []int
	for _, l := range after {
		for len(depths) > 0 && depths[len(depths)-1] >= l.Depth {
			depths = depths[:len(depths)-1]
		}
		if id := (identity{l.Element, l.Role, l.Name, l.States}); had[id] > 0 {
			had[id]--
			continue
		}
		depths, l.Depth = append(depths, l.Depth), len(depths)
		added = append(added, l)
	}
	return added, len(before) - (len(after) - len(added))
}

func position(reading page.Reading) string {
	if reading.Above == 0 && reading.Below == 0 {
		return "The page itself does not scroll."
	}
	return fmt.Sprintf("%d pixels of the page are above the view, and %d below.", reading.Above, reading.Below)
}
