package computer

import (
	"cmp"
	"context"
	"image"
	"regexp"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/internal/plain"
	"chaperone/internal/scrub"
)

const (
	// maxValue and maxReplaced are how many characters of a value and of replaced text a Target has.
	maxValue, maxReplaced = 400, 20_000
	// labelsAbove is how many labels over a button count for it, outside a dialog.
	labelsAbove = 6
)

// smallWindow is the size up to which a window is read as a dialog, in logical pixels.
var smallWindow = image.Pt(560, 220)

// A surroundings is the context of one spot.
type surroundings struct {
	// Context has its Box on the surface. It has nothing private and no secret.
	tool.Context
	replaces string
	// read says that the application told it.
	read bool
	// input counts the user's own clicks and keys in the window.
	input uint64
}

// findContext measures what stands around each spot whose element is known.
func (s *Set) findContext(ctx context.Context, p plan, seen *scene) {
	if p.worksNothing() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	for i := range seen.spots {
		at := &seen.spots[i]
		w, e := at.window, at.element
		if seen.inMenu() { // its items act on what is selected in the window that it came from
			w, _ = s.driver.Focus()
			e = screen.Element{}
		}
		at.around = surroundings{}
		if reader, ok := s.driver.(screen.ContextReader); ok && !at.unread && !s.secrets.fills(w) {
			if around, err := reader.Around(ctx, w, e); err == nil {
				at.around = reading{s, seen, p, w, e, around}.surroundings()
			}
		}
		if counter, ok := s.driver.(screen.InputCounter); ok {
			at.around.input = counter.UserInput(w)
		}
	}
}

// worksNothing reports whether a plan only moves the pointer or the view, which must be possible over a video.
func (p plan) worksNothing() bool {
	return p.target.Gesture == tool.Move || p.target.Gesture == tool.Scroll || p.heldBack
}

// dependsOnInput reports whether the user's own input could change what a spot means, and the tree not show it.
func (at spot) dependsOnInput() bool {
	return !at.around.read || at.element.ID == "" || at.around.Kind == "" && !at.element.TakesText()
}

func (s *Set) isDialog(w screen.Window) bool {
	size := smallWindow.Mul(s.scale())
	return w.Dialog || w.ID != 0 && !w.Popup && !w.Unplaced && w.Content.Dx() <= size.X && w.Content.Dy() <= size.Y
}

// A reading picks an element's context from all that its window shows.
type reading struct {
	set     *Set
	seen    *scene
	plan    plan
	window  screen.Window
	element screen.Element
	screen.Around
}

func (r reading) surroundings() surroundings {
	hidden := func(p screen.Part) bool { return r.seen.isPrivate(cmp.Or(p.Box, r.window.Area)) }
	r.Parts, r.Row, r.Selected = slices.DeleteFunc(r.Parts, hidden), slices.DeleteFunc(r.Row, hidden), slices.DeleteFunc(r.Selected, hidden)
	slices.SortStableFunc(r.Parts, func(a, b screen.Part) int {
		if screen.InLine(a.Box, b.Box) {
			return cmp.Compare(a.Box.Min.X, b.Box.Min.X)
		}
		return cmp.Compare(centre(a.Box).Y, centre(b.Box).Y)
	})
	c := surroundings{read: true, Context: tool.Context{Measured: time.Now()}}
	i := slices.IndexFunc(r.Parts, func(p screen.Part) bool { return p.ID == r.element.ID && p.ID != "" })
	// Filling in a field sends none of the others.
	fills := isField(r.element) && r.seen.keyEffects.presses.ID == "" && r.seen.keyEffects.maybe == nil && !r.seen.keyEffects.beyond
	switch {
	case r.element.Role == screen.RoleCell || r.element.Role == screen.RoleRowHeader:
		r.cell(&c)
	case i >= 0 && r.isListed(r.Parts[i]):
		c.Kind = tool.InRow
		r.add(&c, func(p screen.Part) bool { return screen.InLine(p.Box, r.element.Box) })
	case fills:
		r.add(&c, func(p screen.Part) bool { return p.ID == r.element.ID })
	case r.set.isDialog(r.window):
		if c.Kind = tool.InDialog; !r.seen.isPrivate(r.set.titlePlace(r.window)) {
			c.Title = r.set.shorten(strings.Trim(r.window.Title, unsavedSigns))
		}
		r.add(&c, func(p screen.Part) bool { return p.Role != screen.RoleText || !r.isInList(p) })
		c.Box = r.window.Area
		r.addSelected(&c)
	case i >= 0 && !r.Parts[i].InBar && !r.element.Multiline:
		r.form(&c, i)
		r.addSelected(&c)
	default:
		r.add(&c, func(p screen.Part) bool { return p.ID == r.element.ID && isField(p.Element) })
		r.addSelected(&c)
	}
	if !r.plan.usesPointer() || c.Kind == "" && !fills {
		r.addCaret(&c)
	}
	return c
}

func isField(e screen.Element) bool {
	return e.TakesText() || slices.Contains([]string{"checkbox", "radio", "combobox"}, e.Role)
}

// isListed reports whether a control has a twin straight above or below it.
func (r reading) isListed(own screen.Part) bool {
	first := func(name string) string { word, _, _ := strings.Cut(name, " "); return word }
	return own.Role != screen.RoleText && (own.Name != "" || !own.TakesText()) && slices.ContainsFunc(r.Parts, func(p screen.Part) bool {
		alike := p.Name == own.Name || own.Role == screen.RoleButton && first(p.Name) == first(own.Name)
		return p.Role == own.Role && alike && !p.Box.Empty() && !screen.InLine(p.Box, own.Box) && p.Box.Min.X < own.Box.Max.X && own.Box.Min.X < p.Box.Max.X
	})
}

// isInList reports whether a part stands in one of a list's rows.
func (r reading) isInList(part screen.Part) bool {
	return slices.ContainsFunc(r.Parts, func(p screen.Part) bool {
		return p.Role == screen.RoleButton && screen.InLine(p.Box, part.Box) && r.isListed(p)
	})
}

var loneClock = regexp.MustCompile(`^\d\d?(:\d\d){1,2}( ?[AaPp][Mm])?$`)

// form takes the fields, the labels beside and above the part at an index, and any sum of money.
func (r reading) form(c *surroundings, index int) {
	near := map[string]bool{}
	for _, p := range slices.Backward(r.Parts[:index]) {
		if p.Role == screen.RoleText && p.Name != "" && len(near) < labelsAbove {
			near[p.ID] = true
		}
	}
	r.add(c, func(p screen.Part) bool {
		isLabel := near[p.ID] || screen.InLine(p.Box, r.element.Box) || tool.StatesSum(p.Name)
		return !p.InBar && !r.isInList(p) && (isField(p.Element) || p.Role == screen.RoleText && isLabel && !loneClock.MatchString(p.Name))
	})
	if c.Kind = tool.InSection; len(c.Fields) > 0 {
		c.Kind = tool.InForm
	}
}

func (r reading) cell(c *surroundings) {
	c.Kind = tool.InRow
	for _, p := range r.Row {
		if p.ID == r.element.ID && p.InSheet {
			c.Fields = []tool.Field{r.field(p)}
			if r.plan.target.Gesture == tool.Type && !c.Fields[0].Masked && !slices.ContainsFunc(r.Parts, func(edited screen.Part) bool { return edited.ID == p.ID }) {
				c.replaces = plain.Clip(scrub.CardNumbers(r.set.secrets.scrub(p.Value)), maxReplaced)
			}
		}
		if p.Value != "" && !r.set.secrets.wasIn(r.window, p.ID) {
			c.Words, c.Box = append(c.Words, r.set.shorten(scrub.CardNumbers(p.Value))), c.Box.Union(p.Box)
		}
	}
	// A plain click makes a selection of its own, and all else acts on the one that is there.
	own := func(p screen.Part) bool { return p.Box.Overlaps(r.element.Box) }
	many := len(r.Selected) > 1 && !r.element.InSheet || len(r.Selected) == 1 && r.Selected[0].Box != r.element.Box && r.element.InSheet
	if many && slices.ContainsFunc(r.Selected, own) && (!r.plan.clicks(screen.Left) || r.plan.stroke.Clicks > 1) {
		r.addSelected(c)
	}
}

// add takes the labels and the fields that are wanted.
func (r reading) add(c *surroundings, wanted func(screen.Part) bool) {
	var labels []string
	for i, p := range r.Parts {
		if !wanted(p) || !isField(p.Element) && p.Role != screen.RoleText {
			continue
		}
		if c.Box = c.Box.Union(p.Box); p.Role == screen.RoleText {
			labels = append(labels, r.set.shorten(scrub.CardNumbers(strings.TrimRight(p.Name, ":： "))))
			continue
		}
		if before := r.Parts[max(0, i-1)]; p.Name == "" && before.Role == screen.RoleText && screen.InLine(before.Box, p.Box) {
			p.Name = strings.TrimRight(before.Name, ":： ")
		}
		if unticked := !p.TakesText() && p.Role != "combobox" && !p.Checked; !unticked || p.ID == r.element.ID {
			c.Fields = append(c.Fields, r.field(p))
		}
	}
	c.Words = slices.DeleteFunc(labels, func(label string) bool {
		return label == "" || slices.ContainsFunc(c.Fields, func(f tool.Field) bool { return f.Name == label })
	})
}

func (r reading) field(p screen.Part) tool.Field {
	f := tool.Field{
		Name: r.set.shorten(p.Name), Value: plain.Clip(scrub.CardNumbers(r.set.secrets.scrub(p.Value)), maxValue), Ticked: p.Checked,
		Own: p.ID == r.element.ID, Password: p.Password, ID: tool.FingerprintOf(p.ID),
	}
	if f.Exact = tool.FingerprintOf(tool.Field{Value: p.Value, Ticked: p.Checked}); p.Password || r.set.secrets.wasIn(r.window, p.ID) {
		f.Value, f.Masked = "", p.Value != ""
	}
	return f
}

func (r reading) addSelected(c *surroundings) {
	hadSecret, _ := r.set.secrets.recall(r.window) // What is selected has no ID by which to tell where.
	for _, p := range r.Selected {
		if p.Value != "" && !hadSecret {
			p.Name += ": " + p.Value
		}
		if p.Name != "" {
			c.Selected = append(c.Selected, r.set.shorten(scrub.CardNumbers(p.Name)))
		}
		if c.Kind != tool.InForm {
			c.Box = c.Box.Union(p.Box)
		}
	}
	slices.Sort(c.Selected) // the order of a list is no part of what is selected in it
}

func (r reading) addCaret(c *surroundings) {
	for _, p := range r.Parts {
		if p.Selection == "" && (p.ID != r.element.ID || r.plan.usesPointer()) {
			continue
		}
		c.Caret = tool.FingerprintOf(struct {
			at              int
			selected, value string
		}{p.Caret, p.Selection, p.Value})
		if r.set.secrets.wasIn(r.window, p.ID) || r.set.secrets.holdsOne(p.Value) {
			continue // a part of a secret is not recognised as one
		}
		selection := scrub.CardNumbers(p.Selection)
		if c.Selection = plain.Clip(selection, maxValue); p.ID == r.element.ID && r.plan.target.Gesture == tool.Type {
			c.replaces = selection
		}
	}
}
