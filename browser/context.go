package browser

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/plain"
	"chaperone/internal/scrub"
)

// How many characters of a value a Target has. One that is replaced has more, for the difference.
const (
	maxValue       = 400
	maxHiddenValue = 40
	maxReplaced    = 20_000
)

// A contextPlan is the part of a [plan] that tells what stands around its element.
type contextPlan struct {
	// around and aroundDrop are as they were measured, with nothing hidden.
	around, aroundDrop surroundings
}

// surroundings are the context of one element, and how to measure it again.
type surroundings struct {
	tool.Context
	element page.Element
	query   page.ContextQuery
	// own is the whole value of the element, if that is a field and may be shown.
	own string
}

// contextQuery says how much of the page bears on the plan's input.
func (p *plan) contextQuery() page.ContextQuery {
	facts := p.spot.Facts
	enter := slices.ContainsFunc(p.chords, func(chord tool.Chord) bool { return has(chord, "enter") })
	query := page.ContextQuery{Reach: page.Everything, Keys: p.chords != nil}
	switch {
	case (p.target.Effect == tool.FollowLink || facts.Role == "tab") && p.target.Gesture != tool.Drag:
		query.Reach = page.PlaceOnly
	case facts.Kind != "" && p.target.Effect == "" && !enter && p.expected.buttons() == "":
		query.Reach = page.FieldOnly
	}
	return query
}

// measureContext gives the Target its Context, and has Check measure that again.
func (p *plan) measureContext(ctx context.Context) (err error) {
	if p.spot == nil || p.lookOnly {
		return nil
	}
	if p.around, err = p.surroundingsOf(ctx, p.spot.Element, p.contextQuery()); err != nil {
		return err
	}
	if p.dropAt.Element != (page.Element{}) && p.dropAt.Element != p.spot.Element {
		if p.aroundDrop, err = p.surroundingsOf(ctx, p.dropAt.Element, page.ContextQuery{Reach: page.FieldOnly}); err != nil {
			return err
		}
		if p.aroundDrop.Box.Empty() {
			p.aroundDrop.Box = p.dropAt.Box.Pixels()
		}
	}
	p.target.Context, p.target.Drop = p.withoutSecrets(p.around.Context), p.withoutSecrets(p.aroundDrop.Context)
	switch {
	case p.name == "form_input" && p.spot.Facts.Kind != page.Toggle:
		p.target.Replaces = plain.Clip(scrub.CardNumbers(p.secrets.hide(p.around.own)), maxReplaced)
	case p.target.Gesture == tool.Type:
		p.target.Replaces = plain.Clip(scrub.CardNumbers(p.secrets.hide(p.around.Selection)), maxReplaced)
	}
	p.checks = append(p.checks, func(ctx context.Context) error { return p.checkContext(ctx, p.around) })
	if p.aroundDrop.element != (page.Element{}) {
		p.checks = append(p.checks, func(ctx context.Context) error { return p.checkContext(ctx, p.aroundDrop) })
	}
	return nil
}

func (s *Set) surroundingsOf(ctx context.Context, e page.Element, query page.ContextQuery) (surroundings, error) {
	found, err := e.Context(ctx, query)
	around := surroundings{element: e, query: query, Context: tool.Context{
		Kind: found.Kind, Title: found.Title, Words: found.Words, Selected: found.Selected, Selection: found.Selection,
		Caret: tool.FingerprintOf([2]string{found.Caret, found.Selection}),
		Page:  found.Page, Address: found.Address, Box: found.Box.Pixels(), Measured: time.Now(),
	}}
	if e.Doc.InFrame() { // a frame's own address may say nothing of the record that the page is about
		top, _, _ := strings.Cut(e.Doc.Tab().Info().URL, "#")
		around.Address = top + " " + around.Address
	}
	if frame := e.Frame(); err == nil && frame.Doc != nil && query.Reach == page.Everything && found.Kind != tool.InRow {
		var outer surroundings
		outer, err = s.surroundingsOf(ctx, frame, query)
		around.addOuter(outer.Context)
	}
	for _, f := range found.Fields {
		field := tool.Field{
			Name: f.Name, Value: f.Value, Hidden: f.Hidden, Ticked: f.Ticked, Chosen: f.Chosen, Own: f.Own, Password: f.Password, Card: f.Card,
			ID: tool.FingerprintOf(f.ID), Exact: tool.FingerprintOf(page.Field{Value: f.Value, Ticked: f.Ticked}),
		}
		if f.Password {
			s.secrets.addPasswords(f.Value)
		}
		// A long hidden value is a token of some kind, which means nothing to the user.
		if f.Password || f.Secret || f.Card || f.Hidden && len(f.Value) > maxHiddenValue {
			if field.Value, field.Masked = "", f.Value != ""; f.Own {
				around.Selection = "" // Caret still covers it.
			}
		} else if f.Own {
			around.own = f.Value
		}
		around.Fields = append(around.Fields, field)
	}
	return around, err
}

// addOuter adds what bears on a frame from the page around it: the dialog that it is in, or any sum of money.
func (s *surroundings) addOuter(outer tool.Context) {
	if outer.Kind == tool.InDialog {
		s.Kind, s.Title, s.Box = outer.Kind, cmp.Or(outer.Title, s.Title), outer.Box
	} else {
		outer.Words = slices.DeleteFunc(outer.Words, func(word string) bool { return !tool.StatesSum(word) })
	}
	s.Words = slices.Concat(outer.Words, s.Words)
}

// withoutSecrets returns a context with no password, secret or card number, and with its long values cut short.
func (s *Set) withoutSecrets(c tool.Context) tool.Context {
	hideAll := func(texts []string) (hidden []string) {
		for _, text := range texts {
			hidden = append(hidden, scrub.CardNumbers(s.secrets.hide(text)))
		}
		return hidden
	}
	c.Title, c.Page, c.Address = s.secrets.hide(c.Title), plain.Clip(s.secrets.hide(c.Page), maxValue), s.secrets.hideInURL(c.Address)
	c.Words, c.Selected, c.Selection = hideAll(c.Words), hideAll(c.Selected), plain.Clip(scrub.CardNumbers(s.secrets.hide(c.Selection)), maxValue)
	c.Fields = slices.Clone(c.Fields)
	for i, field := range c.Fields {
		c.Fields[i].Name, c.Fields[i].Value = s.secrets.hide(field.Name), plain.Clip(scrub.CardNumbers(s.secrets.hide(field.Value)), maxValue)
	}
	return c
}

// checkContext quotes nothing of the page, as its error is no place for a page's words.
func (p *plan) checkContext(ctx context.Context, before surroundings) error {
	query := before.query
	query.Again = true
	now, err := p.surroundingsOf(ctx, before.element, query)
	if err != nil {
		return err
	}
	switch changes := tool.Compare(tool.Target{Context: before.Context}, tool.Target{Context: now.Context}); {
	case before.Address != now.Address:
		return changed("the tab shows another address")
	case changes != 0:
		return changed(changes.InContext(before.Kind))
	}
	return nil
}

// checkHovered is for the moment before a press, when the page has seen the pointer come.
func (p *plan) checkHovered(ctx context.Context) error {
	query := p.around.query
	query.Again, query.Unseen = true, true
	now, err := p.surroundingsOf(ctx, p.around.element, query)
	if err == nil && !p.around.SurvivesHover(now.Context) {
		return changed("what stands around it changed as the pointer came")
	}
	return nil // the page script tells of an element that has gone
}
