package browser

import (
	"context"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
)

// Picture implements [tool.Snapshotter], for the current tab.
func (s *Set) Picture(ctx context.Context) *tool.Frame {
	if tab := s.watchedTab(); tab != nil {
		if frame := quickPicture(ctx, tab); frame != nil {
			return s.addressed(frame, tab)
		}
	}
	return nil
}

// HTML implements [tool.Snapshotter], for the current tab's top document.
func (s *Set) HTML(ctx context.Context) (string, error) {
	tab := s.watchedTab()
	if tab == nil || tab.Info().Dialog != nil {
		return "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, quickPictureLimit)
	defer cancel()
	markup, err := tab.Markup(ctx)
	if err != nil {
		return "", err
	}
	s.secrets.addPasswords(markup.Passwords...)
	return markup.Scrubbed(s.secrets.hide)
}

// watchedTab returns the current tab if the agent may look at it, or nil.
func (s *Set) watchedTab() *page.Tab {
	if s.activeTakeOver() != nil {
		return nil
	}
	tab := s.memory.current
	if tab == nil || tab.Closed() || isBlank(tab) || !tab.Info().Claimed {
		return nil
	}
	return tab
}
