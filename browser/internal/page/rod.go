package page

import (
	"context"

	"chaperone/internal/blocking"

	"github.com/go-rod/rod"
)

// Rod returns a claimed tab as rod's page, once it is guarded. That has a
// session of its own, so nothing that it enables or disables reaches ours.
func (t *Tab) Rod(ctx context.Context) (*rod.Page, error) {
	if err := t.Ready(ctx); err != nil {
		return nil, err
	}
	// Rod keeps the page with the context that first asked for it, so that cannot be ctx.
	page, err := blocking.Call(ctx, func() (*rod.Page, error) { return t.browser.chrome.Rod.PageFromTarget(t.target) })
	if err != nil {
		return nil, causeOr(ctx, err)
	}
	return page, nil
}
