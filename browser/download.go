package browser

import (
	"context"
	"errors"
	"strings"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
)

func (p *plan) download(ctx context.Context) error {
	switch {
	case p.options.FilesDir == "":
		return errNoFilesDir
	case (p.URL == "") == (p.Ref == ""):
		return errors.New("give either a url or a ref")
	case p.URL != "":
		return p.downloadFrom(ctx, p.URL, "")
	}
	e, err := p.element()
	if err != nil {
		return err
	}
	spot, err := e.Describe(ctx)
	if err != nil {
		return err
	}
	// A link to a place in the page itself is a button in all but name.
	here, _, _ := strings.Cut(p.tab.Info().URL, "#")
	if link := spot.Facts.Link; strings.HasPrefix(link, "http") && !strings.HasPrefix(link, here+"#") {
		if spot, err = e.Aim(ctx); err != nil {
			return err
		}
		p.touch(spot, spot.Element.Describe, "the link has been replaced")
		err = p.downloadFrom(ctx, link, here)
		p.target.Action, p.pageless = "Download "+p.label(spot.Facts)+" from "+p.target.Site, false
		return err
	}
	at, err := p.placeOn(ctx, e)
	if err != nil {
		return err
	}
	p.aimAt(at, tool.Click)
	p.target.Action = "Click " + p.label(at.Facts) + " to download a file"
	if at.Facts.Submits {
		p.activates(ctx, at.Facts)
	}
	p.run = func(ctx context.Context, out *report) error {
		out.say("Clicked " + p.did(at) + " to download a file.")
		err := p.clickOn(ctx, *p.spot, page.Left, 1, nil)
		if err == nil && !p.tab.AwaitDownload(ctx) {
			out.say("No download has begun. If one does, a later result will say so.")
		}
		return err
	}
	return nil
}

func (p *plan) downloadFrom(ctx context.Context, address, referrer string) error {
	u, err := p.opens(ctx, "Download a file from", address)
	p.run = func(ctx context.Context, out *report) error {
		if err := out.permit(u); err != nil {
			return err
		}
		return p.throwaway(ctx, func(tab *page.Tab) error {
			download, err := tab.Fetch(ctx, u.String(), referrer)
			if err != nil {
				return out.loadFailure(u, err)
			}
			path, err := out.keep(download)
			out.saved("Downloaded "+p.shownURL(u.String())+" to", path)
			return err
		})
	}
	return err
}
