package browser

import (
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

// optionsLimit is how long a custom select may take to show its options.
const optionsLimit = 2 * time.Second

func (p *plan) formInput(ctx context.Context) error {
	value, err := toolarg.Typeable(p.Value)
	if err != nil {
		return err
	}
	field, err := p.field(ctx)
	if err != nil {
		return err
	}
	p.watch = page.Quick
	switch field.Facts.Kind {
	case page.TextField:
		return p.fill(ctx, field, value)
	case page.Toggle:
		return p.toggle(ctx, field, value)
	case page.Select, page.ValueField:
		return p.assign(ctx, field, value)
	case page.CustomList:
		return p.pick(ctx, field, value)
	case page.FileField:
		return fmt.Errorf("%s takes files, which only %sfile_upload gives", p.label(field.Facts), prefix)
	}
	return fmt.Errorf("%s takes no value; give the ref of a field that can be changed, or click this one", p.label(field.Facts))
}

// sets words the Target of a field that gets a value, and returns the audit line.
func (p *plan) sets(value string) func() string {
	to := " to " + quoteAsIs(value)
	if p.target.Password && value != "" {
		to = " to a password"
	}
	if facts := p.spot.Facts; facts.Role == "combobox" || facts.Kind == page.Select || facts.Kind == page.CustomList {
		p.works(value) // it is an option, which may be a command
	}
	p.target.Action, p.target.Text = "Set "+p.label(p.spot.Facts)+to, value
	return func() string { return "Set " + p.cited(*p.spot) + to + "." }
}

func (p *plan) fill(ctx context.Context, field page.Spot, value string) error {
	if !field.Facts.Multiline && strings.Contains(value, "\n") {
		return fmt.Errorf("%s holds one line; leave out the newline, and press Enter with %skey if you mean to", p.label(field.Facts), prefix)
	}
	if err := p.onField(ctx, field); err != nil {
		return err
	}
	audit := p.sets(value)
	p.target.Gesture = tool.Type
	p.run = func(ctx context.Context, out *report) error {
		out.say(audit())
		revealed, err := p.secrets.reveal(value, p.reveal)
		if err != nil {
			return err
		}
		if p.target.Password {
			p.secrets.addPasswords(revealed)
		}
		if err := p.enter(ctx, true); err != nil {
			return err
		}
		// Editors keep a selection of their own, which follows the page's a moment later.
		if field.Facts.Multiline {
			if _, err := field.Element.Doc.Breathe(ctx); err != nil {
				return err
			}
		}
		err = checked(ctx, *p.spot, true, func(*page.Check) error {
			if revealed == "" {
				return p.tab.Press(ctx, tool.Chord{"backspace"}, 0)
			}
			if revealed != value {
				return p.spot.Element.Confide(ctx, revealed)
			}
			return p.tab.Insert(ctx, revealed)
		})
		if err != nil || field.Facts.Role != "combobox" || revealed == "" {
			return err
		}
		out.partial = true
		chosen, _, err := p.choose(ctx, field.Element, revealed, false)
		if chosen {
			out.say("Chose the option of that name.")
		}
		return err
	}
	return nil
}

func (p *plan) toggle(ctx context.Context, field page.Spot, value string) error {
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
	p.target.Action = verb + " " + p.label(at.Facts)
	p.activates(ctx, at.Facts)
	p.run = func(ctx context.Context, out *report) error {
		if at.Facts.Checked == want {
			out.say(fmt.Sprintf("Left %s %sed, as it was.", p.cited(at.Spot), strings.ToLower(verb)))
			return nil
		}
		out.say(verb + "ed " + p.cited(at.Spot) + ".")
		return p.clickOn(ctx, *p.spot, page.Left, 1, nil)
	}
	return nil
}

func (p *plan) assign(ctx context.Context, field page.Spot, value string) error {
	refusal := func(trial page.Assignment) error {
		if field.Facts.Kind == page.Select {
			return fmt.Errorf("%s has no option %s; give one of %s", p.label(field.Facts), quoteAsIs(value), p.wrap(trial.Wanted))
		}
		return fmt.Errorf("%s cannot be set to %s; give a value such as %s", p.label(field.Facts), quoteAsIs(value), p.quote(trial.Wanted))
	}
	trial, err := field.Element.Assign(ctx, value, true)
	if err != nil {
		return err
	}
	// What a placeholder stands for is known only in Act.
	if !trial.OK && !strings.Contains(value, "{{") {
		return refusal(trial)
	}
	if err := p.onField(ctx, field); err != nil {
		return err
	}
	// An option may be given by its hidden value, but it is approved by its label.
	audit := p.sets(value)
	if trial.OK && trial.Wanted != "" {
		audit = p.sets(p.secrets.Scrub(trial.Wanted))
	}
	p.run = func(ctx context.Context, out *report) error {
		out.say(audit())
		revealed, err := p.secrets.reveal(value, p.reveal)
		if err != nil {
			return err
		}
		now, err := field.Element.Assign(ctx, revealed, true)
		switch {
		case err != nil:
			return err
		case trial.OK && now != trial:
			return changed("its options are different")
		case !now.OK:
			return refusal(now)
		}
		// A select that opens a page may be gone before it answers.
		if _, err = field.Element.Assign(ctx, revealed, false); answered(err) || field.Element.Doc.Gone() {
			return nil
		}
		return err
	}
	return nil
}

// pick works a select that the page has built itself, as a user would.
func (p *plan) pick(ctx context.Context, field page.Spot, value string) error {
	shown, err := field.Element.Offered(ctx)
	if err != nil {
		return err
	}
	open := len(shown) > 0 && (field.Facts.Role == "listbox" || field.Facts.Expanded)
	if open {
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
	audit := p.sets(value)
	p.run = func(ctx context.Context, out *report) error {
		out.say(audit())
		revealed, err := p.secrets.reveal(value, p.reveal)
		if err == nil && !open {
			err = p.clickOn(ctx, *p.spot, page.Left, 1, nil)
			out.partial = err == nil
		}
		if err != nil {
			return err
		}
		chosen, options, err := p.choose(ctx, field.Element, revealed, true)
		if chosen || err != nil {
			return err
		}
		var lines []string
		for _, option := range options {
			lines = append(lines, p.format(option, maxQuoted, p.refs.of))
		}
		return fmt.Errorf("it was opened, and shows no option %s; click one that it shows, or press Escape: %s",
			quoteAsIs(value), p.wrap(plain.Clip(strings.Join(lines, "\n"), changeBudget)))
	}
	return nil
}

// choose clicks the option with a label, once a list shows it. Unless the list
// is sure to come, it waits only for what the page is busy with.
func (p *plan) choose(ctx context.Context, list page.Element, label string, sure bool) (chosen bool, options []page.Line, err error) {
	p.action.Settle(ctx, list.Doc)
	for start := time.Now(); ; {
		if options, err = list.Offered(ctx); err != nil {
			if !sure && (answered(err) || errors.Is(err, page.ErrStale)) {
				err = nil
			}
			return false, nil, err
		}
		if len(options) > 0 || !sure || time.Since(start) > optionsLimit {
			break
		}
		if err := p.tab.AwaitChange(ctx); err != nil {
			return false, nil, err
		}
	}
	i := slices.IndexFunc(options, func(option page.Line) bool { return option.Name == label })
	if i < 0 {
		i = slices.IndexFunc(options, func(option page.Line) bool { return strings.EqualFold(option.Name, strings.TrimSpace(label)) })
	}
	if i < 0 {
		return false, options, nil
	}
	spot, err := p.reach(ctx, options[i].Element)
	if err != nil {
		return false, options, err
	}
	if spot.Facts.Link != "" || spot.Facts.Submits {
		return false, options, fmt.Errorf("%s leads to another page, so it has to be clicked in a call of its own", p.cited(spot))
	}
	return true, options, p.clickOn(ctx, spot, page.Left, 1, nil)
}
