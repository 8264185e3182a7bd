package browser

import (
	"context"
	"errors"
	"strings"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
)

func (p *plan) measureDownload(ctx context.Context) error {
	switch {
	case p.options.FilesDir == "":
		return errNoFilesDir
	case (p.URL == "") == (p.Ref == ""):
		return errors.New("give either a url or a ref")
	case p.URL != "":
		return p.opens(ctx, "Download a file from", p.URL)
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
		p.setElement(spot, spot.Element.Describe, "the link has been replaced")
		p.referrer, err = here, p.opens(ctx, "Download a file from", link)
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
	return nil
}

func (p *plan) doDownload(ctx context.Context, out *report) error {
	if p.url != nil {
		return p.downloadURL(ctx, out)
	}
	out.say("Clicked " + p.did(p.at) + " to download a file.")
	err := p.clickOn(ctx, *p.spot, page.Left, 1, nil)
	if err == nil && !p.tab.AwaitDownload(ctx) {
		out.say("No download has begun. If one does, a later result will say so.")
	}
	return err
}

func (p *plan) downloadURL(ctx context.Context, out *report) error {
	if err := out.permit(p.url); err != nil {
		return err
	}
	download, err := p.browser.Fetch(ctx, p.url.String(), p.referrer)
	if err != nil {
		return out.loadFailure(p.url, err)
	} else if !download.Done {
		out.say("Began to download " + p.shownURL(p.url.String()) + ".")
		return nil
	}
	path, err := out.keep(download)
	out.saved("Downloaded "+p.shownURL(p.url.String())+" to", path)
	return err
}
