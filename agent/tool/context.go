package tool

import (
	"cmp"
	"image"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Context is what stands around a [Target]'s element. Twenty rows may each have
// a button 'Delete', and a person tells them apart by this. The one measurement is
// shown on the card, judged by the policy and checked before the action.
type Context struct {
	Kind ContextKind `json:"kind,omitempty"`
	// Title is the dialog's, or else the heading that the element stands under.
	Title string `json:"title,omitempty"`
	// Words are the text of the row, dialog or form, in reading order. The labels
	// of buttons and fields are not among them.
	Words  []string `json:"words,omitempty"`
	Fields []Field  `json:"fields,omitempty"`
	// Selected has the text of each selected row or file, which a toolbar acts on.
	Selected []string `json:"selected,omitempty"`
	// Selection is the selected text, and Caret stands for where it or the caret is.
	Selection string      `json:"selection,omitempty"`
	Caret     Fingerprint `json:"-"`

	// Page and Address are those of a browser's document. A page's title is not
	// checked, as many count their unread messages there.
	Page    string `json:"page,omitempty"`
	Address string `json:"address,omitempty" scrub:"address"`
	// Box is the row, dialog or form, in the pixels of the Target's Frame.
	Box image.Rectangle `json:"box,omitzero"`
	// Measured tells how far a clock among the Words may have run.
	Measured time.Time `json:"-"`
}

// A ContextKind says what holds an element.
type ContextKind string

// The kinds. A Section is whatever else stands nearest.
const (
	InRow      ContextKind = "row"
	InDialog   ContextKind = "dialog"
	InForm     ContextKind = "form"
	InSection  ContextKind = "section"
	InTerminal ContextKind = "terminal"
)

// A Field is one value in a [Context].
type Field struct {
	Name string `json:"name,omitempty"`
	// Value is empty if it is Masked, and a long one is cut short.
	Value string `json:"value,omitempty"`
	// Masked marks a value that may not be shown, such as a password.
	Masked bool `json:"masked,omitempty"`
	// Hidden marks a value that a form sends and does not show.
	Hidden bool `json:"hidden,omitempty"`
	// Ticked marks a box that is ticked. It has no Value.
	Ticked bool `json:"ticked,omitempty"`
	// Chosen marks a Value that is the label of an option or a radio button.
	Chosen bool `json:"chosen,omitempty"`
	// Own marks the field that is the Target's element.
	Own bool `json:"own,omitempty"`
	// Password and Card mark the fields for a password and for a payment card.
	Password bool `json:"password,omitempty"`
	Card     bool `json:"card,omitempty"`

	// ID tells the field from all others, and Exact stands for its whole value.
	ID, Exact Fingerprint `json:"-"`
}

// WordSeparator stands between the parts of a [Context] on one line.
const WordSeparator = " · "

// Text returns the Words on one line.
func (c Context) Text() string { return strings.Join(c.Words, WordSeparator) }

// StatesSum reports whether a text has a sum of money in it.
func StatesSum(text string) bool { return sum.MatchString(text) }

var (
	sum          = regexp.MustCompile(`\p{Sc}\s?\d|\d\s?(\p{Sc}|[A-Z]{3}\b)|\d[.,]\d\d($|[^\d.,])`)
	countInTitle = regexp.MustCompile(`\s*[(\[]\d+\+?[)\]]`)
	anyNumber    = regexp.MustCompile(`\d+`)
)

// changesTo says how another measurement of the same element's context differs.
func (c Context) changesTo(now Context) (changes Changes) {
	same := func(a, b string) bool { return sameWords(a, b, c.elapsed(now)) }
	count := countInTitle
	if c.Kind == InRow {
		count = anyNumber // the heading over a list may count its other rows
	}
	if c.Address != now.Address || !same(count.ReplaceAllString(c.Title, ""), count.ReplaceAllString(now.Title, "")) ||
		!slices.EqualFunc(withoutSpinners(c.Words), withoutSpinners(now.Words), same) || !slices.EqualFunc(c.Selected, now.Selected, same) {
		changes |= OtherContext
	}
	if !slices.EqualFunc(c.Fields, now.Fields, func(a, b Field) bool { return a.Exact == b.Exact && same(a.Name, b.Name) }) {
		changes |= OtherValues
	}
	if c.Selection != now.Selection || c.Caret != now.Caret {
		changes |= OtherSelection
	}
	return changes
}

// InContext words the changes to a context of some kind, and quotes nothing of it.
func (c Changes) InContext(kind ContextKind) string {
	switch {
	case c.Has(OtherContext) && (kind == "" || kind == InSection):
		return "what stands around it, or what is selected, is different"
	case c.Has(OtherContext):
		return "the " + string(kind) + " that it is in reads differently, or the selection has changed"
	case c.Has(OtherValues):
		return "a field holds another value"
	}
	return "the selection or the caret has moved"
}

func (c Context) elapsed(now Context) time.Duration {
	if c.Measured.IsZero() || now.Measured.IsZero() {
		return 0
	}
	return now.Measured.Sub(c.Measured)
}

// SurvivesHover reports whether all that the context had is still there in a later
// measurement. It allows for the labels and fields that the pointer brings out.
func (c Context) SurvivesHover(now Context) bool {
	hovered := now
	hovered.Words, hovered.Fields = nil, nil
	later := withoutSpinners(now.Words)
	all := strings.Join(later, " ")
	for _, word := range withoutSpinners(c.Words) {
		same := func(other string) bool { return sameWords(word, other, c.elapsed(now)) }
		if slices.ContainsFunc(later, same) || strings.Contains(" "+all+" ", " "+word+" ") {
			hovered.Words = append(hovered.Words, word)
		}
	}
	// A mail's row may show its size under the pointer, and its date otherwise.
	stillSelected := func(row string) bool {
		return slices.ContainsFunc(now.Selected, func(other string) bool {
			return Context{Words: strings.Split(row, WordSeparator), Measured: c.Measured}.SurvivesHover(Context{Words: strings.Split(other, WordSeparator), Measured: now.Measured})
		})
	}
	if len(c.Selected) == len(now.Selected) && !slices.ContainsFunc(c.Selected, func(row string) bool { return !stillSelected(row) }) {
		hovered.Selected = c.Selected
	}
	for _, field := range now.Fields {
		if slices.ContainsFunc(c.Fields, func(had Field) bool { return had.ID == field.ID }) {
			hovered.Fields = append(hovered.Fields, field)
		}
	}
	return c.changesTo(hovered) == 0
}

// Key returns the words by which a replay knows the place again, for a [Locator].
// A page's other words may differ from day to day, so they count only for a risky step.
func (c Context) Key(risky bool) string {
	switch {
	case c.Kind == InRow:
		return c.Text()
	case c.Kind == InDialog || risky && c.Kind != InTerminal:
		return strings.Join(slices.DeleteFunc(slices.Concat([]string{c.Title}, c.Words, c.Selected), func(s string) bool { return s == "" }), WordSeparator)
	}
	return ""
}

// Has reports whether the context has each part of a Key, whatever its times now say.
func (c Context) Has(key string) bool {
	var have []string
	for _, part := range slices.Concat([]string{c.Title}, c.Words, c.Selected) {
		for piece := range strings.SplitSeq(part, WordSeparator) {
			have = append(have, withoutMoments(piece))
		}
	}
	return !slices.ContainsFunc(withoutSpinners(strings.Split(key, WordSeparator)), func(part string) bool {
		// A record has stand-ins for passwords and secrets, and the page has not.
		return !slices.Contains(have, withoutMoments(part)) && !strings.Contains(part, "{{")
	})
}

// Surroundings returns the part of the Frame that shows what the Target would
// touch, with its context. It is empty if nothing is marked.
func (t Target) Surroundings() image.Rectangle {
	const margin, nearby, width, height = 14, 220, 300, 96
	touched := t.Box.Union(t.Drop.Box)
	for _, p := range t.Path {
		near := image.Pt(margin, margin)
		if t.Box.Empty() {
			near.X = width / 3 // only the picture says what is there
		}
		touched = touched.Union(image.Rectangle{Min: p.Sub(near), Max: p.Add(near)})
	}
	if touched.Empty() || t.Frame == nil {
		return image.Rectangle{}
	}
	around := t.Context.Box.Intersect(image.Rect(0, touched.Min.Y-nearby, t.Frame.Size.X, touched.Max.Y+nearby/2))
	area := cmp.Or(around, touched).Union(touched).Inset(-margin)
	lacking := image.Pt(max(0, width-area.Dx()), max(0, height-area.Dy())).Div(2)
	area = image.Rectangle{Min: area.Min.Sub(lacking), Max: area.Max.Add(lacking)}
	// At the screen's edge it moves inwards, and keeps its size.
	area = area.Add(image.Pt(max(0, -area.Min.X)+min(0, t.Frame.Size.X-area.Max.X), max(0, -area.Min.Y)+min(0, t.Frame.Size.Y-area.Max.Y)))
	return area.Union(touched).Intersect(image.Rectangle{Max: t.Frame.Size})
}
