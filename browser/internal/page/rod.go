package page

import (
	"context"

	"github.com/go-rod/rod"
)

// Rod returns a claimed tab as rod's page, once it is guarded. That has a
// session of its own, so nothing that it enables or disables reaches ours.
func (t *Tab) Rod(ctx context.Context) (*rod.Page, error) {
	if err := t.Ready(ctx); err != nil {
		return nil, err
	}
	// Rod keeps the page with the context that first asked for it, so that cannot be ctx.
	var page *rod.Page
	done := make(chan error, 1)
	go func() {
		var err error
		page, err = t.browser.chrome.Rod.PageFromTarget(t.target)
		done <- err
	}()
	select {
	case err := <-done:
		return page, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
