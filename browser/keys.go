package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/toolarg"
)

// Text beyond longRun characters in a row is entered in pieces of that many,
// since a key for each would take most of a minute.
const longRun = 200

// A keyPlan is the part of a [plan] that the keyboard's tools fill in.
type keyPlan struct {
	// text is what is entered, with its secrets' placeholders.
	text string
	// chords are the keys that are pressed, or that type the text.
	chords   []tool.Chord
	expected keyEffects
	// onward ends the audit line if the keys go on to other elements.
	onward string
}

// onFocus makes the element that has the focus the Target.
func (p *plan) onFocus(ctx context.Context) error {
	if p.expectedPage != nil {
		return p.onExpectedFocus(ctx)
	}
	spot, err := p.tab.Focus(ctx)
	if err != nil {
		return err
	}
	if layout, err := p.tab.Layout(ctx); err == nil && spot.Facts.Kind != "" && !spot.Box.Pixels().Overlaps(layout.Frame().Area) {
		if err := spot.Element.ScrollTo(ctx); err != nil {
			return err
		}
	}
	p.setElement(spot, p.tab.Focus, "another element has the keyboard focus")
	return nil
}

// onField makes the field of the call's ref the Target. Keys need no hit, so
// what covers it is only a warning.
func (p *plan) onField(ctx context.Context, field page.Spot) error {
	spot, err := p.aim(ctx, field.Element)
	switch {
	case err != nil:
		return err
	case spot.Facts.Disabled:
		return fmt.Errorf("%s is disabled; do what the page asks for first, or wait", p.label(spot.Facts))
	case spot.Obstacle == page.Hidden && spot.Facts.Kind != page.Select:
		return fmt.Errorf("%s is not shown; open whatever holds it first", p.label(spot.Facts))
	case spot.Obstacle == page.Covered:
		p.warn("It is covered by " + p.coverOf(spot) + ".")
	}
	p.setElement(spot, spot.Element.Describe, "the field has been replaced")
	p.target.Password = spot.Facts.Password
	return nil
}

func (p *plan) field(ctx context.Context) (page.Spot, error) {
	e, err := p.element()
	if err != nil {
		return page.Spot{}, err
	}
	return e.Field(ctx)
}

// enter gives the Target's field the focus. With click it first clicks one that
// lacks the focus, as a person would, since many a list opens only then.
func (p *plan) enter(ctx context.Context, out *report, selectAll, click bool) (err error) {
	if click {
		if click, err = p.clickField(ctx, out); err != nil {
			return err
		}
	}
	took, err := p.spot.Element.Enter(ctx, selectAll, click)
	if err == nil && !took {
		return fmt.Errorf("%s did not take the focus; close what lies over it, or click it and type with no ref", p.label(p.spot.Facts))
	}
	return err
}

// clickField clicks the Target's field, unless that would do more than give it the focus.
func (p *plan) clickField(ctx context.Context, out *report) (clicked bool, err error) {
	field := *p.spot
	if field.Facts.Kind != page.TextField || field.Facts.Code || field.Facts.Link != "" {
		return false, nil
	}
	if now, err := field.Element.Holding(ctx); err != nil || now.Focused {
		return false, err
	}
	at, err := field.Element.AimInPlace(ctx)
	if err != nil || at.Obstacle != "" || at.Element != field.Element {
		return false, err
	}
	if err := p.clickOn(ctx, at, page.Left, 1, nil); err != nil {
		return false, err
	}
	focus, err := p.tab.Focus(ctx)
	if err == nil && focus.Element != field.Element && focus.Facts.Kind == page.TextField {
		out.partial = true
		err = fmt.Errorf("a click on %s moved the focus to %s, and nothing was typed; give that ref", p.label(field.Facts), p.cited(focus))
	}
	return true, err
}

// expect adds to the Target what keys will do.
func (p *plan) expect(ctx context.Context, chords []tool.Chord) error {
	f, err := follow(ctx, *p.spot, chords)
	if err != nil {
		return err
	}
	p.watch, p.chords, p.expected = page.Quick, chords, f
	p.target.Password = f.password() || p.spot.Facts.Password
	if o := f.leading(); o.effect != "" {
		p.leadsTo(ctx, o.effect, o.destination)
	}
	p.addLabels(f.buttons())
	if f.unmeasured || p.target.Effect == tool.SubmitForm || f.buttons() != p.spot.Facts.Name {
		p.target.Submit = p.secrets.hide(f.buttons())
	}
	if p.target.Submit != "" && !f.unmeasured && p.target.Submit != p.target.Name {
		p.warn("Enter stands for the button " + p.quote(f.buttons()) + ".")
	}
	if !f.unmeasured || p.spot.Facts.Role == "page" && f.buttons() == "" {
		return nil
	}
	p.target.Role, p.target.Name = "", ""
	p.warn("The focus may move, so keys may reach elements that have not been measured.")
	if f.buttons() != "" {
		p.warn("They are expected to press " + p.quote(f.buttons()) + ".")
	}
	p.onward = " and what follows it"
	return nil
}

// send delivers chords in groups, each checked against the element
// that it goes to. It stops before one that would do what was not expected.
func (p *plan) send(ctx context.Context, out *report, chords []tool.Chord, press func(spot page.Spot, from int) (int, error)) error {
	spot := *p.spot
	for sent := 0; sent < len(chords); {
		var err error
		if sent > 0 {
			spot, err = p.tab.Focus(ctx)
		}
		end := sent + sameFocus(spot.Facts, chords[sent:])
		if err == nil && sent > 0 && (!p.expected.covers(keyEffectOf(spot.Facts, chords[sent:end])) || spot.Facts.Site != p.spot.Facts.Site) {
			err = fmt.Errorf("the focus is now on %s, which was not foreseen; send the rest in a call of its own", p.cited(spot))
		}
		if err == nil {
			err = sendGuarded(ctx, spot, true, func(check *page.Check) error {
				for sent < end && check.Err() == nil {
					n, err := press(spot, sent)
					if answered(err) && check.Err() == nil {
						sent += n
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		}
		if err == nil && sent < len(chords) {
			err = p.tab.Err()
		}
		if held, mismatch := errors.AsType[page.Mismatch](err); held.After == page.KeyDown && len(chords) == 1 {
			out.partial = true
			return fmt.Errorf("the key went down, and the page may have acted on that. What else it would do was held back, as %w; look before you press it again", err)
		} else if err != nil && held.After == "" && (sent == 0 || mismatch && sent == 1 && !out.partial) {
			return err
		} else if err != nil {
			// A count would give away the length of a secret.
			out.partial = true
			return fmt.Errorf("it stopped part of the way through, so look at what arrived: %w", err)
		}
		out.partial = true
	}
	return nil
}

func (p *plan) measureTypeText(ctx context.Context) error {
	text, err := toolarg.Typeable(p.Text)
	if err != nil {
		return err
	}
	if p.Ref == "" {
		err = p.onFocus(ctx)
	} else if field, fieldErr := p.field(ctx); fieldErr != nil {
		err = fieldErr
	} else if kind := field.Facts.Kind; kind == "" || kind == page.Toggle || kind == page.FileField {
		err = fmt.Errorf("%s takes no text; give the ref of a field, or click it and type with no ref", p.label(field.Facts))
	} else {
		err = p.onField(ctx, field)
	}
	if err != nil {
		return err
	}
	own, _, _ := strings.Cut(strings.ReplaceAll(text, "\t", "\n"), "\n")
	if err := p.suits(p.spot.Facts, own); err != nil {
		return err
	}
	if err := p.expect(ctx, toolarg.Chords(text)); err != nil {
		return err
	}
	p.text, p.what = text, quoteAsIs(text)
	if p.target.Password {
		p.what = "a password"
	}
	p.target.Action = "Type " + p.what + " into " + p.label(p.spot.Facts) + p.onward
	p.target.Gesture, p.target.Text = tool.Type, text
	if strings.Contains(text, "\n") {
		p.warn("A newline presses Enter.")
	}
	if p.spot.Facts.Kind == "" {
		p.warn("No field has the focus, so the page may take the keys as shortcuts.")
	}
	return nil
}

func (p *plan) doTypeText(ctx context.Context, out *report) error {
	out.say("Typed " + p.what + " into " + p.cited(*p.spot) + p.onward + ".")
	revealed, err := p.secrets.reveal(p.text, p.reveal)
	if err != nil {
		return err
	}
	if p.Ref != "" {
		if err := p.enter(ctx, out, false, true); err != nil {
			return err
		}
	}
	if revealed == p.text { // a secret is blanked, so the picture would not tell
		p.untouched = p.target.Frame
	}
	if !strings.ContainsAny(revealed, "\n\t") && p.spot.Facts.Kind != "" && !p.spot.Facts.Shell {
		out.wanted = &wanted{text: revealed, added: true}
	}
	runes, secret := []rune(revealed), secretStarts(p.text, revealed)
	return p.send(ctx, out, toolarg.Chords(revealed), func(spot page.Spot, from int) (int, error) {
		rest := runes[from:]
		if i := slices.IndexFunc(rest, func(r rune) bool { return r == '\n' || r == '\t' }); i >= 0 {
			rest = rest[:i]
		}
		// The form may be sent, and the field gone, before the page is next read.
		if spot.Facts.Password && (from == 0 || runes[from-1] == '\t' || runes[from-1] == '\n') {
			p.secrets.addPasswords(string(rest))
		}
		if secret[from] {
			return len(rest), p.enterSecret(ctx, spot, string(rest))
		}
		if n := min(len(rest)-1, longRun); len(runes) > longRun && n > 1 && spot.Facts.Kind == page.TextField {
			return n, p.tab.Insert(ctx, string(rest[:n]))
		}
		return 1, p.tab.Type(ctx, runes[from])
	})
}

// secretStarts marks where the parts of a revealed text begin that hold a
// secret, in runes. A part reaches from one tab or newline to the next.
func secretStarts(text, revealed string) map[int]bool {
	parts := func(s string) []string { return strings.Split(strings.ReplaceAll(s, "\t", "\n"), "\n") }
	starts, written, at := map[int]bool{}, parts(text), 0
	for i, part := range parts(revealed) {
		starts[at] = part != written[i] && part != ""
		at += utf8.RuneCountInString(part) + 1
	}
	return starts
}

// enterSecret enters text that holds a secret, which only a text field of the Target's own document may have.
func (p *plan) enterSecret(ctx context.Context, spot page.Spot, text string) error {
	if spot.Facts.Kind != page.TextField || spot.Element.Doc != p.spot.Element.Doc {
		return fmt.Errorf("a secret cannot be typed into %s; give it to its field with %sform_input", p.label(spot.Facts), prefix)
	}
	return spot.Element.EnterSecret(ctx, text)
}

func (p *plan) measurePressKeys(ctx context.Context) error {
	once, err := tool.ParseChords(p.Text)
	if err != nil {
		return err
	}
	if p.name == "hold_key" && len(once) > 1 {
		return errors.New("only one key or chord can be held; join its keys with +")
	}
	if err := p.onFocus(ctx); err != nil {
		return err
	}
	if err := p.expect(ctx, slices.Repeat(once, max(p.Repeat, 1))); err != nil {
		return err
	}
	verb, what := "Press ", p.spellKeys(once)
	if p.name == "hold_key" {
		verb, what = "Hold ", what+" for "+toolarg.Count(p.Duration, "second", "seconds")
	} else if p.Repeat > 1 {
		what += fmt.Sprintf(" %d times", p.Repeat)
	}
	p.what, p.target.Action = what, verb+what+" on "+p.label(p.spot.Facts)+p.onward
	p.target.Gesture, p.target.Keys = tool.Press, once
	for _, chord := range once {
		switch command := has(chord, "ctrl", "super"); {
		case command && has(chord, "v") || has(chord, "shift") && has(chord, "insert"):
			p.target.Pastes = true
			p.warn("This pastes the clipboard into the page, and the clipboard may hold something of yours.")
		case command && has(chord, "c", "x", "insert") || has(chord, "shift") && has(chord, "delete"):
			p.warn("This may replace what is on the clipboard.")
		}
	}
	return nil
}

func (p *plan) doPressKeys(ctx context.Context, out *report) error {
	did := "Pressed "
	if p.name == "hold_key" {
		did = "Held "
	}
	out.say(did + p.what + " on " + p.cited(*p.spot) + p.onward + ".")
	p.untouched = p.target.Frame
	return p.send(ctx, out, p.chords, func(_ page.Spot, from int) (int, error) {
		return 1, p.tab.Press(ctx, p.chords[from], p.Length())
	})
}

// spellKeys names chords, but not the characters of a password.
func (p *plan) spellKeys(chords []tool.Chord) string {
	const most = 8
	var names []string
	for _, chord := range chords[:min(len(chords), most)] {
		if p.target.Password && isCharacter(chord) && !has(chord, "ctrl", "super") {
			return toolarg.Count(len(chords), "key", "keys")
		}
		names = append(names, chord.String())
	}
	if len(chords) > most {
		names = append(names, fmt.Sprintf("and %d more", len(chords)-most))
	}
	return strings.Join(names, ", ")
}
