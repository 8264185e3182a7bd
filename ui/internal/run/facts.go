package run

import (
	"bytes"
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"

	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
)

// A cardLayout turns the facts of a [card.Card] into widgets. It words nothing.
type cardLayout struct {
	// root is laid out again when the user unfolds something.
	root fyne.CanvasObject
	// input holds what a single call would type, or the field that edits it.
	input *fyne.Container
}

// split returns the facts of the given kinds, and the others.
func split(facts []card.Fact, kinds ...card.Kind) (chosen, others []card.Fact) {
	for _, fact := range facts {
		if slices.Contains(kinds, fact.Kind) {
			chosen = append(chosen, fact)
		} else {
			others = append(others, fact)
		}
	}
	return chosen, others
}

// facts lays out all but the minor facts, which are left to [cardLayout.details].
func (l *cardLayout) facts(facts []card.Fact) (objects []fyne.CanvasObject) {
	for _, fact := range facts {
		if !fact.Minor {
			objects = append(objects, l.fact(fact))
		}
	}
	return objects
}

func (l *cardLayout) fact(fact card.Fact) fyne.CanvasObject {
	switch fact.Kind {
	case card.Risk:
		return kit.Row(0, kit.Pill(fact.Text, kit.Amber))
	case card.Headline:
		return kit.Clipped(fact.Text, kit.Title, 3)
	case card.Element:
		return kit.Clipped(fact.Text, kit.Strong, 2)
	case card.Context:
		return kit.Spans(kit.Span{Text: fact.Label + " "}, kit.Span{Text: fact.Text, Font: kit.Strong})
	case card.Values:
		return captioned(fact.Label, kit.Box(kit.Inset, l.valueLines(fact)))
	case card.Request:
		lines := kit.Column(4, kit.Wrapped(fact.Label, kit.Caption))
		if fact.Text != "" {
			lines.Add(l.valueLines(fact))
		}
		return kit.Box(kit.Inset, lines)
	case card.List:
		lines := kit.Column(2, kit.Label(fact.Label, kit.Caption))
		for line := range strings.SplitSeq(fact.Text, "\n") {
			number, words, _ := strings.Cut(line, " ")
			lines.Add(kit.TallRow(2, kit.Sized(22, 0, kit.Label(number, kit.Body)), kit.Grow(1, kit.Wrapped(words, kit.Body))))
		}
		return lines
	case card.Difference:
		return captioned(fact.Label, kit.Box(kit.Inset, l.differenceLines(fact)))
	case card.Place, card.Note:
		return kit.Wrapped(fact.Text, kit.Quiet)
	case card.Address:
		lines := kit.Column(4, addressLine(fact.Text))
		// The rest of an address is where a page's instructions would hide what they take.
		if _, _, rest := splitAddress(fact.Text); len(rest) > 16 {
			lines.Add(l.unfolding(fact.Text, kit.Caption))
		}
		return kit.Box(kit.Inset, lines)
	case card.Quote:
		if fact.Label == "" { // It is what the card is about, so it is shown whole.
			return kit.Box(kit.Inset, kit.Wrapped(fact.Text, kit.Body))
		}
		return captioned(fact.Label, kit.Box(kit.Inset, l.unfolding(fact.Text, kit.Body)))
	case card.Input:
		return kit.Box(kit.Inset, l.unfoldingAfter(inputLines, fact.Text, kit.Body))
	case card.Password:
		return kit.Box(kit.Inset, l.masked(fact.Text, kit.Body))
	case card.Warning:
		return kit.Notice(fact.Text, kit.Amber)
	case card.Problem:
		return kit.Notice(fact.Text, kit.Red)
	case card.Claim:
		return kit.Column(0, kit.Label(fact.Label, kit.Caption), l.unfolding(fact.Text, kit.Body))
	case card.Clause:
		return kit.Column(1, kit.Wrapped(fact.Label, kit.Strong), kit.Wrapped(fact.Text, kit.Quiet))
	default:
		return kit.Wrapped(fact.Text, kit.Body)
	}
}

// singleStep lays out the only step of a card. Its input goes into the slot for it, unless the user is editing there.
func (l *cardLayout) singleStep(step card.Step, editing bool) []fyne.CanvasObject {
	const oneLine, longHeadline = 32, 62
	risks, rest := split(step.Facts, card.Risk)
	heading, rest := split(rest, card.Headline, card.Element, card.Context, card.Place)
	input, rest := split(rest, card.Input, card.Password, card.Difference)
	lines, headline := l.facts(heading), heading[0].Text
	if utf8.RuneCountInString(headline) <= oneLine {
		_, heading = split(heading, card.Element)
		lines = l.facts(heading)
	} else if len(input) > 0 { // The headline makes room for the box.
		if element, _ := split(heading, card.Element); len(element) > 0 {
			headline = strings.TrimSuffix(headline, " "+element[0].Text)
		}
		lines[0] = kit.Clipped(headline, kit.Title, 1)
	} else if utf8.RuneCountInString(headline) > longHeadline { // Of a long run of keys, the last may matter most.
		input = []card.Fact{{Kind: card.Quote, Text: headline}}
	}
	if !editing {
		kit.Fill(l.input, l.facts(input)...)
	}
	return slices.Concat(l.facts(risks), []fyne.CanvasObject{kit.Column(2, lines...)}, l.facts(rest), []fyne.CanvasObject{l.input})
}

// numberedSteps lays out several steps in small, numbered as their markers are.
// The first one's place stands under the title, and is not repeated.
func (l *cardLayout) numberedSteps(c card.Card) []fyne.CanvasObject {
	const shortInput = 80
	place, _ := split(c.Steps[0].Facts, card.Place)
	rows := kit.Column(3)
	for i, step := range c.Steps {
		lines, headline := kit.Column(1), ""
		for _, fact := range step.Facts {
			switch {
			case fact.Kind == card.Headline:
				headline = fact.Text
				lines.Add(kit.Wrapped(headline, kit.Font{Size: 13}))
			case fact.Minor, fact.Kind == card.Place && len(place) > 0 && fact.Text == place[0].Text:
			case fact.Kind == card.Element: // No headline is cut here, so it names the element.
			case fact.Kind == card.Input && utf8.RuneCountInString(fact.Text) <= shortInput && strings.Contains(headline, fact.Text):
			case fact.Kind == card.Context:
				lines.Add(kit.Spans(kit.Span{Text: fact.Label + " ", Font: kit.Caption}, kit.Span{Text: fact.Text, Font: kit.Font{Size: 12, Bold: true}}))
			case fact.Kind == card.Place:
				lines.Add(kit.Wrapped(fact.Text, kit.Caption))
			case fact.Kind == card.Warning:
				lines.Add(kit.Wrapped(fact.Text, kit.Font{Size: 12, Color: kit.Amber}))
			default:
				lines.Add(l.fact(fact))
			}
		}
		rows.Add(kit.TallRow(4, kit.Sized(20, 0, kit.Label(strconv.Itoa(i+1), kit.Font{Size: 13, Bold: true, Color: kit.Amber})), kit.Grow(1, lines)))
	}
	return []fyne.CanvasObject{kit.Column(2, kit.Wrapped(c.Title, kit.Title), kit.Column(0, l.facts(place)...)), rows}
}

// details shows the minor facts, those that the card may have cut short, and the calls themselves.
func (l *cardLayout) details(steps []card.Step) fyne.CanvasObject {
	lines := kit.Column(0)
	for _, step := range steps {
		for _, fact := range step.Facts {
			if fact.Minor || fact.Kind == card.Headline || fact.Kind == card.Risk {
				lines.Add(kit.Wrapped(fact.Text, kit.Code))
			}
		}
		call, target := step.Of.Call, step.Of.Target
		var args bytes.Buffer
		_ = json.Indent(&args, call.Args, "", "  ") // They were normalised, so they are JSON.
		if text := strings.TrimSpace(target.Window + "\n" + call.Name + " " + args.String()); target.Password && target.Gesture != tool.Click {
			lines.Add(l.masked(text, kit.Code))
		} else {
			lines.Add(kit.Wrapped(text, kit.Code))
		}
	}
	return lines
}

// masked hides a text until the user asks for it. The dots do not tell its length.
func (l *cardLayout) masked(text string, font kit.Font) fyne.CanvasObject {
	const dots = "••••••••"
	shown, revealed := kit.Wrapped(dots, font), false
	var toggle *kit.Button
	toggle = kit.NewButton("Show", kit.Link, func() {
		revealed = !revealed
		shown.Set(map[bool]string{false: dots, true: text}[revealed])
		toggle.SetLabel(map[bool]string{false: "Show", true: "Hide"}[revealed])
		kit.Relayout(l.root)
	})
	return kit.Row(8, kit.Grow(1, shown), toggle)
}

// unfolding shows a short text whole, and a long one whole on request.
func (l *cardLayout) unfolding(text string, font kit.Font) fyne.CanvasObject {
	return l.unfoldingAfter(3, text, font)
}

// inputLines is how many lines of what would be entered are shown unasked.
const inputLines = 12

func (l *cardLayout) unfoldingAfter(lines int, text string, font kit.Font) fyne.CanvasObject {
	const lineLength = 50
	if utf8.RuneCountInString(text) <= lines*lineLength && strings.Count(text, "\n") < lines {
		return kit.Wrapped(text, font)
	}
	return l.folded(kit.Clipped(text, font, lines), "Show all", func() fyne.CanvasObject { return kit.Wrapped(text, font) })
}

// folded shows a part, with a link that puts the whole in its place.
func (l *cardLayout) folded(part fyne.CanvasObject, link string, whole func() fyne.CanvasObject) fyne.CanvasObject {
	slot := kit.Layers()
	kit.Fill(slot, kit.Column(2, part, kit.Row(0, kit.NewButton(link, kit.Link, func() { kit.Refill(l.root, slot, whole()) }))))
	return slot
}

func captioned(caption string, content fyne.CanvasObject) fyne.CanvasObject {
	return kit.Column(2, kit.Label(caption, kit.Caption), content)
}

// splitAddress returns what stands before a URL's real host, the host, and what
// follows it. A user name is left out, as it is there only to pass for a host.
func splitAddress(address string) (before, host, after string) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return "", "", address
	}
	before, host = u.Scheme+"://", u.Host
	u.Scheme, u.User, u.Host = "", nil, ""
	// It is the end of a long host that says whose it is.
	const longest = 44
	if runes := []rune(host); len(runes) > longest {
		host = "…" + string(runes[len(runes)-longest+1:])
	}
	return before, host, strings.TrimSuffix(u.String(), "/")
}

// addressLine shows a URL on one line, with its host stressed.
func addressLine(address string) fyne.CanvasObject {
	before, host, after := splitAddress(address)
	quiet := kit.Font{Size: 13, Color: kit.Muted}
	return kit.Row(0, kit.Label(before, quiet), kit.Label(host, kit.Font{Size: 13, Bold: true}), kit.Grow(1, kit.Clipped(after, quiet, 1)))
}
