package browser

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/guard"
	"chaperone/browser/internal/page"
)

// lookLimit bounds what is asked of a page besides the user's input, which waits meanwhile.
const lookLimit = time.Second

var errTakenOver = errors.New("the user has the browser; wait until they hand it back")

// A takeOver is the browser while the user works it through the live view. It is
// the [tool.Controls].
type takeOver struct {
	set     *Set
	release func()
	// refusals are those from before, which the agent has yet to hear of.
	refusals []guard.Refusal

	// mu guards the fields below, and the Set's memory.
	mu      sync.Mutex
	ended   bool
	browser *page.Browser
	// tab is the one in front, and known are all that have been.
	tab   *page.Tab
	known []*page.Tab
	// picture is the latest of tab.
	picture *tool.Frame
	overlay *overlay
	// challenge is the last that the user was asked about.
	challenge  *page.Challenge
	inputState inputState
}

// BeginTakeOver implements [tool.TakeOverHandler], and starts the browser if it has to. The guard
// stays in force, and the browser does not count as idle.
func (s *Set) BeginTakeOver(ctx context.Context) (tool.Controls, error) {
	l := &takeOver{set: s, release: s.hold()}
	l.mu.Lock()
	defer l.mu.Unlock()
	s.mu.Lock()
	twice := s.takeOver != nil
	if !twice {
		s.takeOver, l.refusals = l, s.takeRefusals()
	}
	s.mu.Unlock()
	if twice {
		l.release()
		return nil, errTakenOver
	}
	if err := l.begin(ctx); err != nil {
		l.end()
		return nil, err
	}
	return l, nil
}

func (s *Set) activeTakeOver() *takeOver {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.takeOver
}

// begin takes up the running browser, or a new one.
func (l *takeOver) begin(ctx context.Context) error {
	b, err := l.set.running(ctx)
	if err != nil {
		return err
	}
	tab, err := l.set.currentTab(ctx, b)
	if err != nil {
		return err
	}
	b.BeginTakeOver()
	l.set.gate.handOver()
	l.browser, l.tab, l.known, l.picture, l.overlay, l.inputState = b, tab, b.Tabs(), tab.LastFrame(), nil, inputState{}
	l.set.memory.held, l.set.memory.pointer, l.set.memory.shown = nil, nil, page.Reading{}
	return nil
}

// resume takes up a new browser after SignIn, at the address that was opened.
func (l *takeOver) resume(ctx context.Context, address string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return nil
	}
	if err := l.begin(ctx); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, l.set.silenceLimit())
	defer cancel()
	if l.tab.Ready(ctx) == nil {
		_ = l.tab.Navigate(ctx, address, "") // the live view shows what came of it
	}
	return nil
}

// address returns that of the tab in front.
func (l *takeOver) address() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.tab == nil {
		return ""
	}
	return l.tab.Info().URL
}

// follow brings a new popup to the front, and its opener when it closes.
func (l *takeOver) follow(ctx context.Context) error {
	switch {
	case l.ended:
		return errors.New("the browser has been handed back")
	case l.browser.Gone():
		return errors.New("the browser is not running")
	}
	tab := l.tab
	for _, other := range l.browser.Tabs() {
		if other.Info().Claimed && !slices.Contains(l.known, other) {
			l.known, tab = append(l.known, other), other
		}
	}
	tab, err := openTabFor(ctx, l.browser, tab)
	if err == nil {
		l.switchTo(ctx, tab)
	}
	return err
}

// front returns the tab that the user sees and works: an overlay, or else the page.
func (l *takeOver) front(ctx context.Context) (*page.Tab, error) {
	if err := l.follow(ctx); err != nil {
		return nil, err
	}
	if err := l.updateOverlay(ctx); err != nil {
		return nil, err
	}
	if l.overlay != nil {
		return l.overlay.tab, nil
	}
	return l.tab, nil
}

func (l *takeOver) switchTo(ctx context.Context, tab *page.Tab) {
	if tab != l.tab {
		l.closeOverlay(ctx)
		l.tab, l.picture = tab, nil
		_ = tab.Activate(ctx) // what is sent to it fails likewise
	}
}

// view is View during a take-over.
func (l *takeOver) view(ctx context.Context) (*tool.Frame, error) {
	ctx, cancel := context.WithTimeout(page.Patiently(ctx), l.set.silenceLimit())
	defer cancel()
	l.mu.Lock()
	front, err := l.front(ctx)
	tab := l.tab
	l.mu.Unlock()
	if err != nil {
		return nil, err
	}
	ctx, cancel = context.WithTimeout(ctx, quickPictureLimit)
	defer cancel()
	shot, err := front.Peek(ctx)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if front == l.tab {
		l.picture = shot.Frame
	}
	return l.set.addressed(shot.Frame, tab), nil
}

// Close implements [tool.Controls]. The tab in front becomes the current one.
func (l *takeOver) Close() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return nil
	}
	ctx, cancel := context.WithTimeout(page.Patiently(context.Background()), 3*lookLimit)
	defer cancel()
	l.inputState.drop()
	l.closeOverlay(ctx)
	if l.follow(ctx) == nil {
		l.learnPasswords(ctx)
		l.set.makeCurrent(l.tab)
		l.set.show(l.tab)
	}
	l.end()
	return nil
}

func (l *takeOver) end() {
	if l.ended = true; l.browser != nil {
		l.browser.EndTakeOver()
	}
	l.set.mu.Lock()
	l.set.takeOver = nil
	l.set.refusalsMu.Lock()
	l.set.refusals = l.refusals
	l.set.refusalsMu.Unlock()
	l.set.mu.Unlock()
	l.release()
}
