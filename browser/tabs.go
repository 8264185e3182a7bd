package browser

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/plain"
	"chaperone/internal/toolarg"
)

// maxTabs bounds the tabs that the agent opens itself.
const maxTabs = 50

// A memory is what the agent remembers of one running browser.
type memory struct {
	current *page.Tab
	// told are the claimed tabs that a result has listed.
	told []*page.Tab
	// seen are the ids of all the tabs that a result has listed.
	seen []string
	// pointer is where the agent last put the pointer, or nil.
	pointer *image.Point
	// clicked is the last button or link clicked, which may still wear its hover effect.
	clicked image.Rectangle
	held    *heldDrag
	// inspected is the context of a call that has been inspected and not acted on.
	inspected context.Context
	// shown is the page as the last result left it, unless the agent has looked since.
	shown page.Reading
	// downloading says that the last result told of a download that had not ended.
	downloading bool
}

func isBlank(tab *page.Tab) bool {
	info := tab.Info()
	return (info.URL == page.Blank || info.URL == "") && info.Opener == nil
}

// openTabFor returns a tab, or if that has closed, its opener, or else the newest
// that the agent may use, or else a blank one.
func openTabFor(ctx context.Context, b *page.Browser, tab *page.Tab) (*page.Tab, error) {
	tabs := b.Tabs()
	for tab != nil && tab.Closed() {
		tab = tab.Info().Opener
	}
	for _, other := range slices.Backward(tabs) {
		if tab == nil && other.Info().Claimed {
			tab = other
		}
	}
	if tab == nil {
		return b.NewTab(ctx, false)
	}
	return tab, nil
}

func (s *Set) currentTab(ctx context.Context, b *page.Browser) (*page.Tab, error) {
	tab, err := openTabFor(ctx, b, s.memory.current)
	if err == nil && tab != s.memory.current {
		s.makeCurrent(tab)
	}
	return tab, err
}

func (s *Set) makeCurrent(tab *page.Tab) {
	s.memory.current, s.memory.pointer = tab, nil
	if !slices.Contains(s.memory.told, tab) {
		s.memory.told = append(s.memory.told, tab)
	}
}

func tabNamed(b *page.Browser, id string) (*page.Tab, error) {
	for _, tab := range b.Tabs() {
		if tab.Info().ID == strings.TrimSpace(id) {
			return tab, nil
		}
	}
	return nil, fmt.Errorf("there is no tab %.40q; see which there are with %slist_tabs", id, prefix)
}

// chooseTab returns the tab that a call works in.
func (p *plan) chooseTab(ctx context.Context) (*page.Tab, error) {
	current, err := p.currentTab(ctx, p.browser)
	if err != nil || p.TabID == "" || slices.Contains([]string{"list_tabs", "switch_tab", "close_tab", "new_tab"}, p.name) {
		return current, err
	}
	tab, err := tabNamed(p.browser, p.TabID)
	if err == nil && !tab.Info().Claimed {
		return nil, fmt.Errorf("tab %s is the user's; switch to it with %sswitch_tab first", tab.Info().ID, prefix)
	}
	return tab, err
}

// listed returns the agent's tabs, or with all, the user's too.
func (p *plan) listed(all bool) (tabs []tool.Tab) {
	var seen []string
	for _, tab := range p.browser.Tabs() {
		info := tab.Info()
		known := slices.Contains(p.memory.seen, info.ID)
		if info.Claimed || all {
			tabs = append(tabs, tool.Tab{
				ID: info.ID, Title: plain.Line(plain.Clip(p.secrets.hide(info.Title), 200)), URL: p.shownURL(info.URL),
				Active: tab == p.memory.current, New: !known,
			})
		}
		if known || info.Claimed || all {
			seen = append(seen, info.ID)
		}
	}
	p.memory.seen = seen
	return tabs
}

// followTabs tells of tabs that have opened or closed by themselves, and
// returns the tab whose page the result describes.
func (r *report) followTabs(ctx context.Context) *page.Tab {
	shown := r.tab
	for _, tab := range r.browser.Tabs() {
		info := tab.Info()
		if !info.Claimed || slices.Contains(r.memory.told, tab) {
			continue
		}
		// A page that opens one while it is only being read does not get to take over.
		if r.watch == "" || info.Opener != r.tab {
			r.memory.told = append(r.memory.told, tab)
			r.say(fmt.Sprintf("A page has opened tab %s; use it with %sswitch_tab.", info.ID, prefix))
			continue
		}
		if tab.Arrive(ctx); tab.Closed() {
			r.say("A new tab opened, and closed again.")
			continue
		}
		r.makeCurrent(tab)
		_ = tab.Activate(ctx) // reading it shows what is wrong
		shown = tab
		r.say(fmt.Sprintf("Tab %s opened, and is now the current tab.", info.ID))
	}
	current, err := r.currentTab(ctx, r.browser)
	r.memory.told = slices.DeleteFunc(r.memory.told, func(tab *page.Tab) bool {
		if tab.Closed() && err == nil {
			r.say(fmt.Sprintf("Tab %s has closed; tab %s is the current tab.", tab.Info().ID, current.Info().ID))
		}
		return tab.Closed()
	})
	if shown.Closed() && err == nil {
		// A sign-in popup hands its result to its opener as it closes.
		action := current.Begin(ctx, nil)
		defer action.End()
		action.Settle(ctx, nil)
		return current
	}
	return shown
}

func (p *plan) measureListTabs(context.Context) error {
	p.target.Action, p.pageless = "List the tabs", true
	return nil
}

func (p *plan) doListTabs(_ context.Context, out *report) error {
	var lines []string
	for _, tab := range p.browser.Tabs() {
		info := tab.Info()
		line := fmt.Sprintf("tab %s: %s", info.ID, p.heading(info))
		if tab == p.memory.current {
			line += " (current)"
		} else if !info.Claimed {
			line += " (the user's)"
		}
		lines = append(lines, line)
		out.result.Untrusted = out.result.Untrusted || !isBlank(tab)
	}
	out.all = true
	out.say("Listed " + toolarg.Count(len(lines), "tab", "tabs") + ".")
	out.say(p.wrap(strings.Join(lines, "\n")))
	return nil
}

// otherTab makes the tab that a call names its Target.
func (p *plan) otherTab(verb string, effect tool.Effect) error {
	tab, err := tabNamed(p.browser, p.TabID)
	if err != nil {
		return err
	}
	info := tab.Info()
	p.namedTab, p.pageless = tab, true
	p.target = tool.Target{
		Action: verb + " tab " + p.quote(info.Title), Effect: effect, Role: "tab", Name: plain.Clip(p.secrets.hide(info.Title), 200),
		Site: tool.SiteOf(info.URL), Foreign: !info.Claimed || effect == tool.CloseTab && !info.Own,
	}
	p.checks = append(p.checks, func(context.Context) error {
		if tab.Closed() || !info.Claimed && tool.SiteOf(tab.Info().URL) != p.target.Site {
			return changed("the tab has closed, or shows another site")
		}
		return nil
	})
	return nil
}

func (p *plan) measureSwitchTab(context.Context) error {
	return p.otherTab("Switch to", tool.SwitchTab)
}

func (p *plan) doSwitchTab(ctx context.Context, out *report) error {
	tab := p.namedTab
	if err := p.mayRead(tab); err != nil {
		return err
	}
	if err := tab.Activate(ctx); err != nil && !errors.Is(err, page.ErrCrashed) {
		return err
	}
	p.makeCurrent(tab)
	p.tab = tab
	out.say(fmt.Sprintf("Switched to tab %s, %s.", tab.Info().ID, p.quote(tab.Info().Title)))
	return nil
}

func (p *plan) measureCloseTab(context.Context) error {
	if err := p.otherTab("Close", tool.CloseTab); err != nil {
		return err
	}
	// A page that shows a dialog cannot say whether it has unsaved work, so the user decides.
	if p.target.Discards = p.namedTab.Info().Dialog != nil; p.target.Discards {
		p.warn("Its page waits for the answer to a dialog, and may hold changes that are not saved.")
	}
	return nil
}

func (p *plan) doCloseTab(ctx context.Context, out *report) error {
	tab := p.namedTab
	info := tab.Info()
	if !info.Own {
		return errors.New("the tab is the user's, and only tabs that you opened can be closed; leave it open")
	}
	// A browser ends with its last tab.
	if len(p.browser.Tabs()) == 1 {
		if _, err := p.browser.NewTab(ctx, false); err != nil {
			return err
		}
	}
	closing := tab.AskToClose
	if p.target.Discards {
		closing = tab.Close
	}
	if err := closing(ctx); errors.Is(err, page.ErrDialog) {
		p.makeCurrent(tab)
		p.tab = tab
		return fmt.Errorf("tab %s stays open, and is the current tab: %w", info.ID, err)
	} else if err != nil {
		return err
	}
	p.memory.told = slices.DeleteFunc(p.memory.told, (*page.Tab).Closed)
	current, err := p.currentTab(ctx, p.browser)
	if err != nil {
		return err
	}
	p.tab, out.result.Untrusted = current, !isBlank(tab)
	out.say(fmt.Sprintf("Closed tab %s, %s.", info.ID, p.quote(info.Title)))
	out.say(fmt.Sprintf("Tab %s is the current tab.", current.Info().ID))
	return nil
}
