package browser

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/plain"
)

// wanted is the text that a field was given.
type wanted struct {
	text string
	// added says that the field keeps what it had.
	added bool
	// copied is all that a code editor holds, if it has told. It draws only a part of a long text.
	copied *string
}

var (
	numberText       = regexp.MustCompile(`^[-+]?\d*\.?\d*([eE][-+]?\d*)?$`)
	signedOrFraction = regexp.MustCompile(`^(-\d+|-?\d*[.,]\d+)$`)
	notOfFigure      = regexp.MustCompile(`[^\d.,-]`)
	groupsOfThree    = regexp.MustCompile(`^-?\d*([.,]\d{3})*$`)
	dateText         = regexp.MustCompile(`^\s*\d{4}-`)
)

// suits refuses a text that a field would turn into another value without a word.
func (p *plan) suits(field page.Facts, text string) error {
	switch {
	case strings.Contains(text, "{{"): // what a placeholder stands for is known only in Act
	case field.Number && !numberText.MatchString(strings.TrimSpace(text)):
		return fmt.Errorf("%s takes a plain number, and would drop a part of %s; write it as in 1234.50", p.label(field), quoteAsIs(text))
	case field.Kind == page.ValueField && dateText.MatchString(text):
		return fmt.Errorf("%s takes keys in the order of the browser's language; set it with %sform_input", p.label(field), prefix)
	}
	return nil
}

// fill replaces what the Target's field holds. The field has the focus.
func (p *plan) fill(ctx context.Context, out *report, text string) error {
	field, secret := *p.spot, text != p.text
	if field.Facts.Code {
		if err := p.pressOnField(ctx, selectAll()); err != nil {
			return err
		}
	}
	// Editors keep a selection of their own, which follows the page's a moment later.
	if field.Facts.Multiline {
		if _, err := field.Element.Doc.AwaitDraw(ctx); err != nil {
			return err
		}
	}
	if field.Facts.Code && text != "" && !secret {
		if pasted, err := field.Element.Paste(ctx, text); err != nil || pasted {
			out.partial = pasted
			return p.copyBack(ctx, out, err)
		}
	}
	err := sendGuarded(ctx, field, true, func(*page.Check) error {
		switch {
		case text == "":
			return p.tab.Press(ctx, tool.Chord{"backspace"}, 0)
		case secret:
			return field.Element.EnterSecret(ctx, text)
		}
		return p.tab.Insert(ctx, text)
	})
	if err != nil || secret || field.Facts.Multiline || len(text) > longRun {
		return err
	}
	// A mask that counts keys has drawn itself again. A field that is empty may have made a tag of the text.
	if now, err := field.Element.Holding(ctx); err == nil && now.Focused && now.Value != "" && !resembles(now.Value, text) {
		out.partial = true
		return p.fillByKeys(ctx, out, text)
	}
	return nil
}

func (p *plan) fillByKeys(ctx context.Context, out *report, text string) error {
	if err := p.enter(ctx, out, true, false); err != nil {
		return err
	}
	return sendGuarded(ctx, *p.spot, true, func(check *page.Check) error {
		err := p.tab.Press(ctx, tool.Chord{"backspace"}, 0)
		for _, r := range strings.ReplaceAll(text, "\t", " ") {
			if err == nil && check.Err() == nil {
				err = p.tab.Type(ctx, r)
			}
		}
		return err
	})
}

func selectAll() tool.Chord {
	if runtime.GOOS == "darwin" {
		return tool.Chord{"super", "a"}
	}
	return tool.Chord{"ctrl", "a"}
}

func (p *plan) pressOnField(ctx context.Context, chord tool.Chord) error {
	return sendGuarded(ctx, *p.spot, true, func(*page.Check) error { return p.tab.Press(ctx, chord, 0) })
}

// copyBack asks a code editor for all its text after a paste that ended with err, and leaves the caret at the end.
func (p *plan) copyBack(ctx context.Context, out *report, err error) error {
	if err == nil {
		p.action.Settle(ctx, p.spot.Element.Doc)
		err = p.pressOnField(ctx, selectAll())
	}
	if err == nil {
		out.wanted.copied, err = p.spot.Element.Copy(ctx)
	}
	if err == nil {
		err = p.pressOnField(ctx, tool.Chord{"right"})
	}
	return unlessAnswered(err)
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// resembles reports whether a value has a text's letters and digits, as it does when a page only lays them out.
func resembles(value, text string) bool {
	if signedOrFraction.MatchString(text) {
		return slices.ContainsFunc(readings(value), func(n float64) bool { return slices.Contains(readings(text), n) })
	}
	bare := func(s string) string { return strings.ToLower(strings.Join(strings.FieldsFunc(s, isSeparator), "")) }
	return strings.Contains(bare(value), bare(text)) && (text != "" || bare(value) == "")
}

// readings returns what a figure comes to with a decimal point, and with a decimal comma.
func readings(figure string) (numbers []float64) {
	figure = notOfFigure.ReplaceAllString(strings.ReplaceAll(figure, "−", "-"), "")
	for _, marks := range []string{".,", ",."} {
		if whole, fraction, _ := strings.Cut(figure, marks[:1]); groupsOfThree.MatchString(whole) {
			if n, err := strconv.ParseFloat(strings.ReplaceAll(whole, marks[1:], "")+"."+fraction, 64); err == nil {
				numbers = append(numbers, n)
			}
		}
	}
	return numbers
}

// readBack says what the Target's field holds, if that is not what it was given.
func (r *report) readBack(ctx context.Context) {
	if r.wanted == nil {
		return
	}
	now, err := r.spot.Element.Holding(ctx)
	if err != nil {
		return // the page has moved on, as the rest of the result says
	}
	facts, want, spaced := r.spot.Facts, r.wanted.text, func(s string) string { return strings.Join(strings.Fields(s), " ") }
	same := spaced(now.Value) == spaced(want) || r.wanted.added && strings.Contains(spaced(now.Value), spaced(want))
	if copied := r.wanted.copied; copied != nil {
		now.Value, same = *copied, *copied == want
	}
	switch {
	case facts.Kind == page.Toggle && now.Checked != r.check:
		r.lines[0], r.result.IsError = fmt.Sprintf("Clicked %s, but it is still not %sed.", r.cited(*r.spot), strings.ToLower(r.what)), true
		return
	case facts.Kind == page.Toggle || same:
		return
	}
	// A select may be a menu of commands, and a row of boxes passes the text on.
	taken := r.wanted.added || facts.Kind == page.Select || facts.Kind == page.TextField && !now.Focused || !facts.Code && resembles(now.Value, want)
	if r.result.IsError = !taken; !taken {
		r.lines[0] = "Tried to set " + r.cited(*r.spot) + r.what + ", but the page did not keep that."
	}
	switch {
	case now.Value == "":
		r.say("It is now empty.")
	case now.Hidden || want != r.text && facts.Kind == page.TextField:
		r.say("It holds something else.")
	default:
		r.say("It now holds:")
		r.cite(plain.Clip(r.secrets.hide(now.Value), changeBudget))
	}
}
