package card

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"chaperone/agent/tool"
	"chaperone/internal/plain"
)

// RiskOf words a verdict's reason as a badge.
func RiskOf(reason string) Fact {
	return Fact{Kind: Risk, Label: "Take care", Text: Capital(strings.TrimPrefix(reason, "it "))}
}

var contextLabels = map[tool.ContextKind]string{
	tool.InRow: "in the row", tool.InDialog: "in the dialog", tool.InForm: "in the form", tool.InSection: "beside", tool.InTerminal: "in a terminal that ends with",
}

// ContextOf returns the facts that say what a Target would act on, and with which values.
func ContextOf(t tool.Target) []Fact {
	c := t.Context
	where := Fact{Kind: Context, Label: contextLabels[c.Kind], Text: wordsOf(c)}
	if c.Kind == tool.InSection && c.Title != "" {
		where.Label = "under"
	} else if c.Kind == tool.InRow && 2*c.Box.Dy() > c.Box.Dx() {
		where.Label = "in" // a tile or a column
	}
	facts := []Fact{where, {Kind: Context, Label: "with the selection", Text: excerpt(c.Selected, "; ", false)}}
	if t.Replaces == "" {
		facts = append(facts, Fact{Kind: Context, Label: "with the selected text", Text: plain.Clip(c.Selection, shortWords)})
	}
	drop := Fact{Kind: Context, Label: "dropped " + cmp.Or(contextLabels[t.Drop.Kind], "under"), Text: cmp.Or(wordsOf(t.Drop), t.Drop.Title)}
	if drop.Text != where.Text && drop.Text != c.Title {
		facts = append(facts, drop)
	}
	facts = append(facts, valuesOf(t))
	if t.Replaces != "" && t.Replaces != t.Text && !t.Password {
		facts = append(facts, difference(strings.TrimSuffix(t.Replaces, "\n"), strings.TrimSuffix(t.Text, "\n")))
	}
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Text == "" })
}

func wordsOf(c tool.Context) string {
	switch c.Kind {
	case "":
		return ""
	case tool.InRow, tool.InTerminal:
		return excerpt(c.Words, tool.WordSeparator, false)
	}
	words := excerpt(c.Words, tool.WordSeparator, c.Kind != tool.InDialog)
	if c.Title == "" || words == "" {
		return c.Title + words
	}
	return c.Title + tool.WordSeparator + words
}

// shortWords is how many characters of a context a person will still read.
const shortWords = 240

// excerpt keeps the first parts of a long text. Of a form it keeps the sums with
// their labels, and then the last parts, which stand nearest to its button.
func excerpt(parts []string, separator string, form bool) string {
	order := make([]int, len(parts))
	for i := range order {
		order[i] = i
	}
	if form {
		isSum := func(i int) bool {
			return tool.StatesSum(parts[i]) || i+1 < len(parts) && tool.StatesSum(parts[i+1])
		}
		slices.Reverse(order)
		order = slices.Concat(slices.DeleteFunc(slices.Clone(order), func(i int) bool { return !isSum(i) }), slices.DeleteFunc(order, isSum))
	}
	kept, room := slices.Repeat([]string{"…"}, len(parts)), shortWords
	for _, i := range order {
		if room > 0 {
			kept[i] = plain.Clip(parts[i], max(room, shortWords/3))
			room -= utf8.RuneCountInString(kept[i] + separator)
		}
	}
	return strings.Join(slices.CompactFunc(kept, func(a, b string) bool { return a == "…" && b == "…" }), separator)
}

// dots stand for a value that may not be shown, and do not tell its length.
const dots = "••••••••"

// valuesOf lists the fields that hold something. The one that is worked counts only if it is sent as it is.
func valuesOf(t tool.Target) Fact {
	fact := Fact{Kind: Values, Label: "Its fields hold"}
	sends := t.Effect == tool.SubmitForm || t.Submit != ""
	if sends {
		fact.Label = "It would send"
	}
	var shown, hidden []string
	for _, f := range t.Context.Fields {
		value := strings.Join(strings.Fields(f.Value), " ")
		if f.Masked {
			value = dots
		} else if f.Ticked {
			value = "ticked"
		}
		switch name := cmp.Or(strings.Join(strings.Fields(f.Name), " "), "A field"); {
		case value == "", f.Chosen && value == name, f.Own && (!sends || t.Gesture == tool.Type), f.Hidden && (f.Masked || !sends):
		case f.Hidden:
			hidden = append(hidden, name+" (not shown on the page): "+value)
		default:
			shown = append(shown, strings.TrimRight(name, ": ")+": "+value)
		}
	}
	fact.Text = strings.Join(append(shown, hidden...), "\n")
	return fact
}
