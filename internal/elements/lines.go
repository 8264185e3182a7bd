package elements

import (
	"slices"
	"strconv"
	"strings"

	"chaperone/internal/plain"
)

// A Line is one element, or one run of text.
type Line[E Element] struct {
	// Element is zero for text and headings, except in matches.
	Element            E `json:"-"`
	Depth              int
	Role, Name, States string
	InView             bool
	Control, Password  bool
	// Near has the words beside it, for [Search].
	Near string `json:"-"`
	// Score says how well it fits a search.
	Score float64
}

// Format writes a line as in `checkbox "Gift wrap" [ref_4] checked`, with a name
// of at most longest characters.
func (l Line[E]) Format(longest int, ref func(E) string) string {
	var none E
	text := strings.Repeat("  ", l.Depth) + l.Role
	if l.Name != "" {
		text += " " + strconv.Quote(plain.Clip(l.Name, longest))
	}
	if l.Element != none {
		text += " [" + ref(l.Element) + "]"
	}
	if l.States != "" {
		text += " " + l.States
	}
	return strings.ReplaceAll(text, `\u00a0`, " ")
}

// Fit chooses the lines that stay within a budget, and how long a name may be.
func Fit[E Element](lines []Line[E], budget int, size func(Line[E], int) int) (kept []Line[E], longest int) {
	total := func(lines []Line[E], longest int) (sum int) {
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
	start := max(0, slices.IndexFunc(lines, func(l Line[E]) bool { return l.InView }))
	chosen := make([]bool, len(lines))
	for _, wanted := range []func(Line[E]) bool{
		func(l Line[E]) bool { return l.InView && l.Role != "text" },
		func(l Line[E]) bool { return l.InView },
		func(Line[E]) bool { return true },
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

type identity[E Element] struct {
	element            E
	role, name, states string
}

func (l Line[E]) identity() identity[E] { return identity[E]{l.Element, l.Role, l.Name, l.States} }

func tally[E Element](lines []Line[E]) map[identity[E]]int {
	counts := map[identity[E]]int{}
	for _, l := range lines {
		counts[l.identity()]++
	}
	return counts
}

// Reordered returns the stretch in which lines have changed places, with the line before it.
// It goes by those that are there once, before and after.
func Reordered[E Element](before, after []Line[E]) []Line[E] {
	had, has := tally(before), tally(after)
	isKept := func(l Line[E]) bool { return had[l.identity()] == 1 && has[l.identity()] == 1 }
	was := slices.DeleteFunc(slices.Clone(before), func(l Line[E]) bool { return !isKept(l) })
	first, last := -1, -1
	for i, l := range after {
		if !isKept(l) {
			continue
		} else if l.identity() != was[0].identity() {
			if last = i; first < 0 {
				first = i
			}
		}
		was = was[1:]
	}
	return after[max(0, first-1) : last+1]
}

// Difference returns the lines that are new or changed, and counts those that are gone.
func Difference[E Element](before, after []Line[E]) (added []Line[E], removed int) {
	had := tally(before)
	// depths holds the depth of each new line around the present one.
	var depths []int
	for _, l := range after {
		for len(depths) > 0 && depths[len(depths)-1] >= l.Depth {
			depths = depths[:len(depths)-1]
		}
		if id := l.identity(); had[id] > 0 {
			had[id]--
			continue
		}
		depths, l.Depth = append(depths, l.Depth), len(depths)
		added = append(added, l)
	}
	return added, len(before) - (len(after) - len(added))
}

// Controls keeps the controls, and the forms, dialogs and frames that hold any.
func Controls[E Element](lines []Line[E]) (kept []Line[E]) {
	for _, line := range slices.Backward(lines) {
		holdsOne := len(kept) > 0 && kept[len(kept)-1].Depth > line.Depth && line.Role != "text"
		if line.Control || holdsOne {
			kept = append(kept, line)
		}
	}
	slices.Reverse(kept)
	return kept
}

// Named returns the lines with a name: exactly that, else in any case, else holding it, else of the same words.
// With an empty role, any will do.
func Named[E Element](lines []Line[E], role, name string) (matches []Line[E]) {
	name = strings.Join(strings.Fields(name), " ")
	for _, agrees := range []func(string) bool{
		func(have string) bool { return have == name },
		func(have string) bool { return strings.EqualFold(have, name) },
		func(have string) bool { return strings.Contains(strings.ToLower(have), strings.ToLower(name)) },
		func(have string) bool { return slices.Equal(distinctWords(have), distinctWords(name)) && have != "" },
	} {
		for _, line := range lines {
			twice := slices.ContainsFunc(matches, func(m Line[E]) bool { return m.Element == line.Element })
			if agrees(line.Name) && (role == "" || strings.EqualFold(role, line.Role)) && !twice {
				matches = append(matches, line)
			}
		}
		// A button often shares its name with a heading.
		if slices.ContainsFunc(matches, func(l Line[E]) bool { return l.Control }) {
			return slices.DeleteFunc(matches, func(l Line[E]) bool { return !l.Control })
		} else if len(matches) > 0 {
			break
		}
	}
	return matches
}

func distinctWords(text string) []string {
	return slices.Compact(slices.Sorted(slices.Values(strings.Fields(text))))
}
