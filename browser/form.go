package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/plain"
	"chaperone/internal/toolarg"
)

// How long a custom select may take to show its options, and a field to suggest the one that was typed.
const (
	optionsLimit     = 2 * time.Second
	suggestionsLimit = 600 * time.Millisecond
)

// A formPlan is the part of a [plan] that form_input and file_upload fill in.
type formPlan struct {
	formField page.Spot
	// check is the state that a checkbox is to have.
	check bool
	// trial is what a select or a date made of the value, without being changed.
	trial    page.Assignment
	listOpen bool
	files    []string
}

func (p *plan) measureFormInput(ctx context.Context) error {
	value, err := toolarg.Typeable(p.Value)
	if err != nil {
		return err
	}
	field, err := p.field(ctx)
	if err != nil {
		return err
	}
	p.formField, p.text, p.watch = field, value, page.Quick
	switch field.Facts.Kind {
	case page.TextField:
		return p.measureFill(ctx, field, value)
	case page.Toggle:
		return p.measureToggle(ctx, field, value)
	case page.Select, page.ValueField:
		return p.measureAssign(ctx, field, value)
	case page.CustomList:
		return p.measurePick(ctx, field, value)
	case page.FileField:
		return fmt.Errorf("%s takes files, which only %sfile_upload gives", p.label(field.Facts), prefix)
	}
	return fmt.Errorf("%s takes no value; give the ref of a field that can be changed, or click this one", p.label(field.Facts))
}

func (p *plan) doFormInput(ctx context.Context, out *report) error {
	switch p.formField.Facts.Kind {
	case page.TextField:
		return p.doFill(ctx, out)
	case page.Toggle:
		return p.doToggle(ctx, out)
	case page.CustomList:
		return p.doPick(ctx, out)
	}
	return p.doAssign(ctx, out)
}

// sets words the Target of a field that gets a value.
func (p *plan) sets(value string) {
	p.what = " to " + quoteAsIs(value)
	if p.target.Password && value != "" {
		p.what = " to a password"
	}
	if facts := p.spot.Facts; facts.Suggests || facts.Kind == page.Select || facts.Kind == page.CustomList {
		p.addLabels(value) // it is an option, which may be a command
	}
	p.target.Action, p.target.Text = "Set "+p.label(p.spot.Facts)+p.what, value
}

func (p *plan) didSet() string { return "Set " + p.cited(*p.spot) + p.what + "." }

func (p *plan) measureFill(ctx context.Context, field page.Spot, value string) error {
	if !field.Facts.Multiline && strings.Contains(value, "\n") {
		return fmt.Errorf("%s holds one line; leave out the newline, and press Enter with %skey if you mean to", p.label(field.Facts), prefix)
	}
	if err := p.suits(field.Facts, value); err != nil {
		return err
	}
	if err := p.onField(ctx, field); err != nil {
		return err
	}
	p.sets(value)
	p.target.Gesture = tool.Type
	return nil
}

func (p *plan) doFill(ctx context.Context, out *report) error {
	out.say(p.didSet())
	revealed, err := p.secrets.reveal(p.text, p.reveal)
	if err != nil {
		return err
	}
	if p.target.Password {
		p.secrets.addPasswords(revealed)
	}
	suggests := p.spot.Facts.Suggests && revealed != ""
	if err := p.enter(ctx, out, true, suggests); err != nil {
		return err
	}
	// A list that has the option already would only open again, once it has caught up with the keys.
	var chosen bool
	if suggests {
		p.action.Settle(ctx, p.spot.Element.Doc)
		if now, _ := p.spot.Element.Describe(ctx); now.Facts.Expanded { // what follows fails likewise
			chosen, _, err = p.choose(ctx, p.spot.Element, revealed, 0)
		}
	}
	if err == nil && !chosen {
		out.wanted = &wanted{text: revealed}
		if err = p.fill(ctx, out, revealed); err == nil && suggests {
			out.partial = true
			chosen, _, err = p.choose(ctx, p.spot.Element, revealed, suggestionsLimit)
			if answered(err) || errors.Is(err, page.ErrStale) {
				err = nil
			}
		}
	}
	if chosen {
		out.wanted = nil
		out.say("Chose the option of that name.")
	}
	return err
}

func (p *plan) measureToggle(ctx context.Context, field page.Spot, value string) error {
	want, err := strconv.ParseBool(strings.ToLower(strings.TrimSpace(value)))
	if err != nil {
		return fmt.Errorf("%s takes true or false", p.label(field.Facts))
	}
	if !want && field.Facts.Checked && field.Facts.Role == "radio" {
		return errors.New("a radio button cannot be cleared; set another of its group to true")
	}
	at, err := p.placeOn(ctx, field.Element)
	if err != nil {
		return err
	}
	p.aimAt(at, tool.Click)
	verb := "Uncheck"
	if want {
		verb = "Check"
	}
	p.check, p.what, p.target.Action = want, verb, verb+" "+p.label(at.Facts)
	p.activates(ctx, at.Facts)
	return nil
}

func (p *plan) doToggle(ctx context.Context, out *report) error {
	if p.at.Facts.Checked == p.check && !p.at.Facts.Mixed {
		out.say(fmt.Sprintf("Left %s %sed, as it was.", p.cited(p.at.Spot), strings.ToLower(p.what)))
		return nil
	}
	out.say(p.what + "ed " + p.cited(p.at.Spot) + ".")
	out.wanted = &wanted{}
	return p.clickOn(ctx, *p.spot, page.Left, 1, nil)
}

func (p *plan) measureAssign(ctx context.Context, field page.Spot, value string) error {
	trial, err := field.Element.Assign(ctx, value, true)
	if err != nil {
		return err
	}
	// What a placeholder stands for is known only in Act.
	if !trial.OK && !strings.Contains(value, "{{") {
		return p.refuseValue(field.Facts, trial)
	}
	if err := p.onField(ctx, field); err != nil {
		return err
	}
	// An option may be given by its hidden value, but it is approved by its label.
	p.sets(value)
	if p.trial = trial; trial.OK && trial.Wanted != "" {
		p.sets(p.secrets.Scrub(trial.Wanted))
	}
	return nil
}

func (p *plan) refuseValue(field page.Facts, trial page.Assignment) error {
	if field.Kind == page.Select {
		return fmt.Errorf("%s has no option %s; give one of %s", p.label(field), quoteAsIs(p.text), p.wrap(trial.Wanted))
	}
	return fmt.Errorf("%s cannot be set to %s; give a value such as %s", p.label(field), quoteAsIs(p.text), p.quote(trial.Wanted))
}

func (p *plan) doAssign(ctx context.Context, out *report) error {
	out.say(p.didSet())
	revealed, err := p.secrets.reveal(p.text, p.reveal)
	if err != nil {
		return err
	}
	now, err := p.spot.Element.Assign(ctx, revealed, true)
	switch {
	case err != nil:
		return err
	case p.trial.OK && now != p.trial:
		return changed("its options are different")
	case !now.OK:
		return p.refuseValue(p.spot.Facts, now)
	}
	out.wanted = &wanted{text: cmp.Or(now.Wanted, revealed)}
	// A select that opens a page may be gone before it answers.
	if _, err = p.spot.Element.Assign(ctx, revealed, false); answered(err) || p.spot.Element.Doc.Gone() {
		return nil
	}
	return err
}

// measurePick works a select that the page has built itself, as a user would.
func (p *plan) measurePick(ctx context.Context, field page.Spot, value string) error {
	shown, err := field.Element.Offered(ctx)
	if err != nil {
		return err
	}
	p.listOpen = len(shown) > 0 && (field.Facts.Role == "listbox" || field.Facts.Expanded)
	if p.listOpen {
		err = p.onField(ctx, field)
		p.target.Warnings = nil // its own list may lie over it
	} else {
		var at place
		if at, err = p.placeOn(ctx, field.Element); err == nil {
			p.aimAt(at, tool.Click)
			p.activates(ctx, at.Facts)
		}
	}
	if err != nil {
		return err
	}
	p.sets(value)
	return nil
}

func (p *plan) doPick(ctx context.Context, out *report) error {
	out.say(p.didSet())
	revealed, err := p.secrets.reveal(p.text, p.reveal)
	if err == nil && !p.listOpen {
		err = p.clickOn(ctx, *p.spot, page.Left, 1, nil)
		out.partial = err == nil
	}
	if err != nil {
		return err
	}
	chosen, options, err := p.choose(ctx, p.formField.Element, revealed, optionsLimit)
	if chosen || err != nil {
		return err
	}
	var lines []string
	for _, option := range options {
		lines = append(lines, p.format(option, maxQuoted, p.refs.Of))
	}
	return fmt.Errorf("it was opened, and shows no option %s; click one that it shows, or press Escape: %s",
		quoteAsIs(p.text), p.wrap(plain.Clip(strings.Join(lines, "\n"), changeBudget)))
}

// choose clicks the option with a label, if a list shows it within a time.
func (p *plan) choose(ctx context.Context, list page.Element, label string, limit time.Duration) (chosen bool, options []page.Line, err error) {
	p.action.Settle(ctx, list.Doc)
	i := -1
	_, err = p.waitUntil(ctx, limit, func() (done bool, err error) {
		options, err = list.Offered(ctx)
		if i = slices.IndexFunc(options, func(option page.Line) bool { return option.Name == label }); i < 0 {
			i = slices.IndexFunc(options, func(option page.Line) bool { return strings.EqualFold(option.Name, strings.TrimSpace(label)) })
		}
		return i >= 0 || len(options) > 0 && limit == optionsLimit, err
	})
	if err != nil || i < 0 {
		return false, options, err
	}
	spot, err := p.clickPoint(ctx, options[i].Element)
	if err != nil {
		return false, options, err
	}
	if spot.Facts.Link != "" || spot.Facts.Submits {
		return false, options, fmt.Errorf("%s leads to another page, so it has to be clicked in a call of its own", p.cited(spot))
	}
	return true, options, p.clickOn(ctx, spot, page.Left, 1, nil)
}
