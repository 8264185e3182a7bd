package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/browser/guard"
	"chaperone/browser/internal/page"
	"chaperone/internal/plain"
)

// An addressPlan is the part of a [plan] that says where a call goes.
type addressPlan struct {
	url      *url.URL
	referrer string
	// visit is the page of the tab's history, for back, forward and reload.
	visit page.Visit
}

// opens makes an address the Target. One that the rules refuse is a Target
// like any other, for the policy to judge.
func (p *plan) opens(ctx context.Context, verb, address string) (err error) {
	if p.url, err = guard.Parse(address); err != nil {
		return err
	}
	p.leadsTo(ctx, tool.Open, p.url.String())
	p.target.Site, p.pageless = tool.SiteOf(p.url.String()), true
	p.target.Action = verb + " " + cmp.Or(p.target.Site, quoteAsIs(p.url.String()))
	return nil
}

// permit checks the guard again, whatever the policy has said.
func (r *report) permit(u *url.URL) error {
	err := r.options.Guard.CheckDocument(u)
	if refusal, ok := errors.AsType[*guard.Refusal](err); ok {
		r.result.Refused = append(r.result.Refused, r.shownURL(refusal.URL)+": "+refusal.Reason)
	}
	return err
}

// mayRead keeps the agent out of a tab of the user's whose page it could not have opened.
func (p *plan) mayRead(tab *page.Tab) error {
	if tab.Info().Claimed || isBlank(tab) {
		return nil
	}
	u, err := guard.Parse(tab.Info().URL)
	if err != nil {
		return errors.New("the tab shows no web page; use another")
	}
	return p.options.Guard.CheckDocument(u)
}

// whyNot words the browser's name for a failure to load.
func (p *plan) whyNot(address, failure string) string {
	if u, err := guard.Parse(address); err == nil && p.browser.Chrome().Unreachable(u) != nil {
		return p.browser.Chrome().Unreachable(u).Error() + "; check the address, or try again later"
	}
	switch {
	case failure == blockedByGuard:
		return "the guard refused it"
	case failure == page.NeedsSignIn:
		return needsSignIn
	case strings.HasPrefix(failure, "net::ERR_CERT_"):
		return "the site's certificate cannot be trusted (" + plain.Line(failure) + "), so it may not be who it claims to be. " +
			"Trying again will not help; tell the user, who can take over the browser and decide"
	}
	return "the browser reports " + plain.Line(failure) + "; check the address, or try again later"
}

const (
	blockedByGuard = "net::ERR_BLOCKED_BY_CLIENT"
	needsSignIn    = "the site asks for a user name and a password in the browser's own dialog, which no tool reaches; " +
		"ask the user to take over the browser and sign in"
)

// loadFailure says why an address did not open.
func (r *report) loadFailure(u *url.URL, err error) error {
	failure, ok := errors.AsType[page.LoadError](err)
	if !ok {
		return err
	}
	var reasons []string
	for _, refusal := range r.takeRefusals() {
		r.result.Refused = append(r.result.Refused, r.shownURL(refusal.URL)+": "+refusal.Reason)
		reasons = append(reasons, plain.Line(refusal.Reason))
	}
	if failure == blockedByGuard && len(reasons) > 0 {
		return fmt.Errorf("the guard refused the address, or one that it redirects to: %s", reasons[len(reasons)-1])
	}
	return errors.New(r.whyNot(u.String(), string(failure)))
}

// load opens an address in a tab other than the one that Act watches, and waits for it.
func (r *report) load(ctx context.Context, tab *page.Tab, u *url.URL) error {
	action := tab.Begin(ctx, nil)
	defer action.End()
	if err := tab.Navigate(ctx, u.String(), ""); !answered(err) {
		return r.loadFailure(u, err)
	}
	action.Settle(ctx, nil)
	return nil
}

func isBlankURL(address string) bool {
	return address == "" || strings.EqualFold(strings.TrimSpace(address), page.Blank)
}

// historySteps reads a url of back, reload or forward.
func (p *plan) historySteps() (steps int, ok bool) {
	steps, ok = map[string]int{"back": -1, "reload": 0, "forward": 1}[strings.ToLower(strings.TrimSpace(p.URL))]
	return steps, ok
}

func (p *plan) measureNavigate(ctx context.Context) error {
	if p.tab.Info().Dialog != nil {
		return page.ErrDialog
	}
	p.watch, p.pageless = page.InView, true
	if steps, ok := p.historySteps(); ok {
		return p.measureRevisit(ctx, steps)
	}
	if isBlankURL(p.URL) {
		p.target.Action, p.target.Effect = "Open a blank page", tool.Revisit
		return nil
	}
	return p.opens(ctx, "Open", p.URL)
}

func (p *plan) doNavigate(ctx context.Context, out *report) error {
	if steps, ok := p.historySteps(); ok {
		return p.doRevisit(ctx, out, steps)
	}
	if p.url == nil {
		out.say("Opened a blank page.")
		return unlessAnswered(p.tab.Navigate(ctx, page.Blank, ""))
	}
	if err := out.permit(p.url); err != nil {
		return err
	}
	out.say("Opened " + p.shownURL(p.url.String()) + ".")
	// The next page of a site shares the process of this one, and would hang with it.
	if _, err := p.tab.Layout(ctx); errors.Is(err, page.ErrBusy) || p.tab.Info().Hung {
		return p.replaceTab(ctx, out, p.url)
	}
	if err := p.tab.Navigate(ctx, p.url.String(), ""); !answered(err) {
		return out.loadFailure(p.url, err)
	}
	return nil
}

func (p *plan) replaceTab(ctx context.Context, out *report, u *url.URL) error {
	old := p.tab
	if err := p.openTab(ctx); err != nil {
		return err
	}
	out.say(fmt.Sprintf("The page in tab %s had stopped responding, so this is a new tab.", old.Info().ID))
	if old.Info().Own {
		if err := old.Close(ctx); err != nil {
			return err
		}
	}
	return out.load(ctx, p.tab, u)
}

func (p *plan) openTab(ctx context.Context) error {
	tab, err := p.browser.NewTab(ctx, false)
	if err == nil {
		p.makeCurrent(tab)
		p.tab = tab
	}
	return err
}

const resendWarning = "This page came from a form. Reloading sends the form again, which may repeat an order or a payment."

func (p *plan) measureRevisit(ctx context.Context, steps int) error {
	if err := p.tab.Ready(ctx); err != nil && !errors.Is(err, page.ErrCrashed) {
		return err
	}
	visit, err := p.tab.History(ctx, steps)
	if err != nil {
		return err
	}
	words := map[int][2]string{-1: {"Go back", "Went back to"}, 0: {"Reload the page", "Reloaded"}, 1: {"Go forward", "Went forward to"}}[steps]
	p.visit, p.what, p.target.Action, p.target.Effect = visit, words[1], words[0], tool.Revisit
	if !isBlankURL(visit.URL) {
		p.leadsTo(ctx, tool.Revisit, visit.URL)
	}
	if visit.Posted {
		p.target.Action, p.target.Effect = "Reload the page and send its form again", tool.Resend
		p.warn(resendWarning)
	}
	p.checks = append(p.checks, func(ctx context.Context) error {
		if now, err := p.tab.History(ctx, steps); err != nil || now != visit {
			return changed("the tab shows another page")
		}
		return nil
	})
	return nil
}

func (p *plan) doRevisit(ctx context.Context, out *report, steps int) error {
	// A page from the browser's memory makes no request for the guard to see.
	if u, err := guard.Parse(p.visit.URL); err == nil && !isBlankURL(p.visit.URL) && out.permit(u) != nil {
		return p.options.Guard.CheckDocument(u)
	}
	address, _, _ := strings.Cut(p.shownURL(p.visit.URL), "?")
	out.say(p.what + " " + plain.Clip(address, maxQuoted) + ".")
	if steps == 0 {
		return unlessAnswered(p.tab.Reload(ctx))
	}
	return unlessAnswered(p.tab.Revisit(ctx, p.visit))
}

func (p *plan) measureNewTab(ctx context.Context) (err error) {
	if len(slices.DeleteFunc(p.browser.Tabs(), func(t *page.Tab) bool { return !t.Info().Own })) >= maxTabs {
		return fmt.Errorf("you have %d tabs open, which is the most; close one with %sclose_tab", maxTabs, prefix)
	}
	p.target.Action, p.target.Effect, p.pageless, p.watch = "Open a blank tab", tool.Revisit, true, page.InView
	if !isBlankURL(p.URL) {
		err = p.opens(ctx, "Open", p.URL)
		p.target.Action += " in a new tab"
	}
	return err
}

func (p *plan) doNewTab(ctx context.Context, out *report) error {
	if p.url != nil {
		if err := out.permit(p.url); err != nil {
			return err
		}
	}
	if err := p.openTab(ctx); err != nil {
		return err
	}
	if p.url == nil {
		out.say(fmt.Sprintf("Opened a blank tab, tab %s.", p.tab.Info().ID))
		return nil
	}
	out.say(fmt.Sprintf("Opened %s in a new tab, tab %s.", p.shownURL(p.url.String()), p.tab.Info().ID))
	return out.load(ctx, p.tab, p.url)
}

func (p *plan) measureFetch(ctx context.Context) error {
	return p.opens(ctx, "Fetch a page from", p.URL)
}

func (p *plan) doFetch(ctx context.Context, out *report) error {
	if err := out.permit(p.url); err != nil {
		return err
	}
	tab, err := p.browser.NewTab(ctx, true)
	if err != nil {
		return err
	}
	defer tab.Close(context.WithoutCancel(ctx))
	if err := out.load(ctx, tab, p.url); err != nil {
		return err
	}
	text, err := p.readText(ctx, tab)
	if errors.Is(err, page.ErrDialog) {
		return fmt.Errorf("the page opens a dialog; open it with %snavigate instead", prefix)
	} else if err != nil {
		return err
	}
	out.say("Fetched " + p.shownURL(p.url.String()) + ".")
	if status := tab.Info().Status; status >= 400 {
		out.say(fmt.Sprintf("The server answered with status %d.", status))
	}
	out.cite(p.heading(tab.Info()) + "\n" + string(text[:min(len(text), textBudget)]))
	if len(text) > textBudget {
		out.say(fmt.Sprintf("Left out: %d of %d characters; open the page, and use %sget_page_text with offset %d.",
			len(text)-textBudget, len(text), prefix, textBudget))
	}
	return nil
}
