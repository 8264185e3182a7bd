package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/guard"
	"chaperone/browser/internal/page"
	"chaperone/internal/elements"
)

// A plan is what [Set.Inspect] found out about a call, and all that [Set.Act]
// needs to carry it out. It is the Target's Evidence.
type plan struct {
	*Set
	request
	browser *page.Browser
	tab     *page.Tab
	target  tool.Target

	// spot is the element that the input is for, if there is one.
	spot *page.Spot
	// what is the part of the Target's Action that the audit line repeats.
	what string
	// expectedPage is set in a plan that is only a forecast, and never run.
	expectedPage *expectedPage

	// checks each compare part of the page with what was measured.
	checks []func(context.Context) error
	// watch, if set, has the result wait for the page and say what is new in it.
	watch page.Scope
	// pageless marks a call that needs nothing of the tab's page, which may
	// therefore hang, have crashed or show a dialog.
	pageless bool

	contextPlan
	pointerPlan
	keyPlan
	formPlan
	addressPlan
	namedTab   *page.Tab
	openDialog *page.Dialog

	// reveal, cause and action are set by Act.
	cause  *cause
	reveal tool.Reveal
	action *page.Action
	// untouched, if set, is the page before the input, to tell whether that changed anything.
	untouched *tool.Frame
	// hovered are the parts of untouched that the pointer alone may have changed since.
	hovered []image.Rectangle
}

// Check implements tool.Evidence.
func (p *plan) Check(ctx context.Context) error {
	err := p.tab.Err()
	if p.pageless && !p.browser.Gone() {
		err = nil
	}
	for _, check := range p.checks {
		if err == nil {
			err = check(ctx)
		}
	}
	switch {
	case err == nil || ctx.Err() != nil || errors.Is(err, tool.ErrChanged):
		return cmp.Or(err, ctx.Err())
	case p.lookOnly:
		return err
	}
	return changed(p.explain(err).Error())
}

func changed(how string) error { return fmt.Errorf("%w: %s", tool.ErrChanged, how) }

// element resolves the call's ref. A ref says which tab it is in.
func (p *plan) element() (page.Element, error) {
	e, err := p.refs.Element(p.Ref)
	if errors.Is(err, elements.ErrGone) {
		return e, fmt.Errorf("%s is from a page that has been left; read the page again with %sread_page", strings.Trim(p.Ref, "[] "), prefix)
	} else if err != nil {
		return e, fmt.Errorf("there is no ref %.40q; get one from %sread_page or %[2]sfind", p.Ref, prefix)
	}
	if tab := e.Doc.Tab(); tab != p.tab && p.TabID != "" {
		return e, fmt.Errorf("%s is in tab %s, not in tab %s; leave out tab_id", p.refs.Of(e), tab.Info().ID, p.tab.Info().ID)
	}
	p.tab = e.Doc.Tab()
	return e, nil
}

// label names an element in a sentence, as in "button 'Place order'".
func (s *Set) label(facts page.Facts) string {
	switch {
	case facts.Name != "":
		return facts.Role + " " + s.quote(facts.Name)
	case facts.Role == "page":
		return "the page"
	}
	return "an unnamed " + facts.Role
}

// cited is label with the element's ref.
func (s *Set) cited(spot page.Spot) string {
	if spot.Facts.Role == "page" {
		return s.label(spot.Facts)
	}
	return fmt.Sprintf("%s [%s]", s.label(spot.Facts), s.refs.Of(spot.Element))
}

// setElement makes an element the Target's, and has Check measure it again.
func (p *plan) setElement(spot page.Spot, again func(context.Context) (page.Spot, error), otherElement string) {
	p.spot = &spot
	facts := spot.Facts
	p.target.Role, p.target.Name, p.target.Site = facts.Role, p.secrets.hide(facts.Name), facts.Site
	element := elementTarget(spot)
	p.target.Insecure, p.target.Identity, p.target.State, p.target.Traits = facts.Insecure, element.Identity, element.State, element.Traits
	if facts.Role != "textbox" && facts.Role != "searchbox" {
		p.addLabels(facts.Name, facts.Shown)
	}
	p.target.Shell, p.target.Icon = facts.Shell, facts.Icon
	if p.target.Name != facts.Name {
		p.warn("Part of its name is hidden, because a page has had those words in a password field.")
	}
	if facts.Shown != "" {
		p.warn("It shows the words " + p.quote(facts.Shown) + ", which differ from its name.")
	}
	p.checks = append(p.checks, func(ctx context.Context) error {
		now, err := again(ctx)
		if err == nil {
			err = p.compare(*p.spot, now, otherElement)
		}
		if err == nil {
			*p.spot = now // the same element may have moved
		}
		return err
	})
}

// addLabels gives the policy labels as they really are. Those that the user sees
// have passwords taken out, and a page chooses what counts as one.
func (p *plan) addLabels(labels ...string) {
	for _, label := range labels {
		if label != "" && !slices.Contains(p.target.Labels, label) {
			p.target.Labels = append(p.target.Labels, label)
		}
	}
}

// elementTarget returns all that is measured of an element, for [tool.Compare].
func elementTarget(spot page.Spot) tool.Target {
	facts, traits := spot.Facts, spot.Facts
	traits.Checked, traits.Expanded, traits.Name, traits.Icon = false, false, "", "" // a name may have a clock, and an icon a class for its hover
	return tool.Target{
		Role: facts.Role, Name: facts.Name, Destination: cmp.Or(facts.Link, facts.Form), Submit: facts.Submit,
		Identity: tool.FingerprintOf(spot.Element), State: tool.FingerprintOf([2]bool{facts.Checked, facts.Expanded}), Traits: tool.FingerprintOf(traits),
	}
}

func (p *plan) compare(before, now page.Spot, otherElement string) error {
	then, later := elementTarget(before), elementTarget(now)
	then.Context.Measured, later.Context.Measured = p.around.Measured, time.Now()
	switch changes, label := tool.Compare(then, later), p.label(before.Facts); {
	case changes.Has(tool.OtherElement):
		return changed(otherElement)
	case changes.Has(tool.Renamed):
		return changed(label + " is now " + p.label(now.Facts))
	case changes.Has(tool.OtherEffect):
		return changed(label + " now leads somewhere else")
	case changes != 0:
		return changed(label + " is in another state")
	}
	return nil
}

// samePage has Check fail once the tab shows another document or address.
func (p *plan) samePage(ctx context.Context) error {
	doc, err := p.tab.Main(ctx)
	address := p.tab.Info().URL
	p.checks = append(p.checks, func(context.Context) error {
		if doc.Gone() || p.tab.Info().URL != address {
			return changed("the tab shows another page")
		}
		return nil
	})
	return err
}

func (p *plan) warn(sentence string) {
	if !slices.Contains(p.target.Warnings, sentence) {
		p.target.Warnings = append(p.target.Warnings, sentence)
	}
}

// leadsTo sets the Target's Effect and Destination. It looks up no name that the rules refuse.
func (p *plan) leadsTo(ctx context.Context, effect tool.Effect, address string) {
	p.target.Effect, p.target.Destination = effect, p.secrets.hideInURL(address)
	if u, err := guard.Parse(address); err == nil {
		p.target.Destination = p.secrets.hideInURL(u.String())
		p.target.Private = p.options.Guard.CheckDocument(u) == nil && p.options.Guard.AdmitsPrivate(ctx, u)
	}
}

// activates sets what a click on an element sets going.
func (p *plan) activates(ctx context.Context, facts page.Facts) {
	switch {
	case facts.Submits && facts.Form != "":
		p.leadsTo(ctx, tool.SubmitForm, facts.Form)
		p.target.Submit = p.secrets.hide(facts.Submit)
		p.addLabels(facts.Submit)
	case facts.Link != "":
		p.leadsTo(ctx, tool.FollowLink, facts.Link)
	}
}
