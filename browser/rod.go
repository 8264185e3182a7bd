package browser

import (
	"context"
	"fmt"

	"github.com/go-rod/rod"

	"chaperone/browser/internal/page"
)

// Rod returns the browser, which it starts if it has to. It is for hooks, and
// for the time before a run: it must not be called during Inspect or Act.
//
// What is done through rod is neither judged, recorded nor scrubbed. The guard
// has sessions that rod never hears of, so it goes on judging every request of
// a browser that was launched, and of the agent's tabs in the user's own. Close
// the Set, and never the rod browser.
func (s *Set) Rod(ctx context.Context) (*rod.Browser, error) {
	defer s.hold()()
	b, err := s.runningForAgent(ctx)
	if err != nil {
		return nil, err
	}
	return b.Chrome().Rod, nil
}

// Page is Rod for one of the agent's tabs, named as in a Result, or with an empty
// id for the current one. The page outlasts ctx, so that what listens to it can.
func (s *Set) Page(ctx context.Context, id string) (*rod.Page, error) {
	defer s.hold()()
	b, err := s.runningForAgent(ctx)
	if err != nil {
		return nil, err
	}
	var tab *page.Tab
	if id == "" {
		tab, err = s.currentTab(ctx, b)
	} else {
		tab, err = tabNamed(b, id)
	}
	if err != nil {
		return nil, err
	}
	if !tab.Info().Claimed {
		return nil, fmt.Errorf("tab %s is the user's own, and is not guarded until %sswitch_tab has gone there", id, prefix)
	}
	return tab.Rod(ctx)
}

func (s *Set) runningForAgent(ctx context.Context) (*page.Browser, error) {
	if s.activeTakeOver() != nil {
		return nil, errTakenOver
	}
	return s.running(ctx)
}
