package elements

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"chaperone/internal/plain"
)

var (
	word    = regexp.MustCompile(`[\pL\pN]+`)
	fillers = strings.Fields("a an the of for to in on at with and or that this which is it its my labelled labeled named called all any")
	// roleWords are those that people use for each role, besides its own name.
	roleWords = map[string]string{
		"button": "btn icon", "textbox": "input field box bar entry editor", "searchbox": "search input field box bar",
		"combobox": "select dropdown list box", "checkbox": "check tick toggle box switch", "radio": "option choice button",
		"menu": "item", "menuitem": "menu item command", "cell": "row file folder item", "icon": "file folder item",
		"option": "item row choice file", "treeitem": "item row folder", "table": "list sheet", "text": "label message",
	}
)

func wordsOf(text string) []string { return word.FindAllString(strings.ToLower(text), -1) }

// Search returns the lines that fit a description in plain words, the best first, and whether any has all its words.
// It is for a surface that gives all its lines; a page ranks its own.
func Search[E Element](lines []Line[E], query string, limit int) (matches []Line[E], whole bool) {
	terms := wordsOf(query)
	if kept := slices.DeleteFunc(slices.Clone(terms), func(term string) bool { return slices.Contains(fillers, term) }); len(kept) > 0 {
		terms = kept
	}
	namesRole := func(role, term string) bool {
		return role == term || slices.Contains(strings.Fields(roleWords[role]), term)
	}
	onlyRoles := !slices.ContainsFunc(terms, func(term string) bool {
		return !slices.ContainsFunc(lines, func(l Line[E]) bool { return namesRole(l.Role, term) })
	})
	phrase := " " + strings.Join(wordsOf(query), " ") + " "
	for _, l := range lines {
		name, near, fits := wordsOf(l.Name), wordsOf(l.Near), false
		lacksNone := true
		for _, term := range terms {
			ofRole := namesRole(l.Role, term)
			switch {
			case slices.Contains(name, term):
				l.Score, fits = l.Score+3, true
			case slices.Contains(near, term), (len(term) > 3 || term[0] > 0x7f) && strings.Contains(strings.ToLower(l.Name), term):
				l.Score, fits = l.Score+1.5, true
			default:
				lacksNone = lacksNone && ofRole
			}
			if ofRole {
				l.Score, fits = l.Score+2, fits || onlyRoles
			}
		}
		if len(name) > 0 && strings.Contains(phrase, " "+strings.Join(name, " ")+" ") {
			l.Score += 2
		}
		if l.Score -= float64(min(len(name), 40)) / 40; l.Control {
			l.Score++
		}
		if fits {
			matches, whole = append(matches, l), whole || lacksNone
		}
	}
	slices.SortStableFunc(matches, func(a, b Line[E]) int { return cmp.Compare(b.Score, a.Score) })
	matches = matches[:min(len(matches), limit)]
	for i, m := range matches {
		hasTwin := slices.ContainsFunc(matches, func(other Line[E]) bool { return other.Element != m.Element && other.Name == m.Name })
		if (hasTwin || m.Name == "") && m.Near != "" && !strings.Contains(m.States, "row=") {
			matches[i].States = strings.TrimSpace(m.States + " near=" + strconv.Quote(plain.Clip(m.Near, 80)))
		}
	}
	return matches, whole
}
