package browser

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"strings"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/plain"
)

const (
	maxMessage = 2000
	// The browser shows its own words for this dialog, and passes on none.
	leaveMessage = "Leave this page? Changes that you made may not be saved."
)

func messageOf(dialog *page.Dialog) string {
	if dialog.Kind == "beforeunload" {
		return leaveMessage
	}
	return dialog.Message
}

// describeDialog ends the sentence "It is".
func (s *Set) describeDialog(dialog *page.Dialog) string {
	words := plain.Clip(s.secrets.hide(messageOf(dialog)), maxMessage)
	if dialog.Default != "" {
		words += "\nSuggested answer: " + plain.Clip(s.secrets.hide(dialog.Default), maxMessage)
	}
	return "of the kind " + dialog.Kind + ", and says:\n" + s.wrap(words)
}

// unencrypted reports whether an address is on plain HTTP, and not on loopback.
func unencrypted(address string) bool {
	u, err := url.Parse(strings.TrimPrefix(address, "blob:"))
	if err != nil {
		return true
	}
	addr, _ := netip.ParseAddr(u.Hostname()) // a name is no loopback address
	return u.Scheme == "http" && !addr.IsLoopback() && !strings.HasSuffix("."+u.Hostname(), ".localhost")
}

func (p *plan) measureDialog(context.Context) error {
	dialog := p.tab.Info().Dialog
	if dialog == nil {
		return errors.New("no alert, confirm or prompt is open in this tab; a dialog that is part of the page is answered by clicking its buttons")
	}
	if p.Text != "" && dialog.Kind != "prompt" {
		return errors.New("only a prompt takes text; leave it out")
	}
	verb := "Dismiss"
	if p.Accept {
		verb, p.target.Text = "Accept", p.Text
	}
	p.openDialog, p.what = dialog, " the dialog "+p.quote(messageOf(dialog))
	if p.target.Text != "" {
		p.what += " with " + quoteAsIs(p.Text)
	}
	p.target.Action, p.target.Site = verb+p.what, tool.SiteOf(dialog.URL)
	p.target.Insecure, p.target.Discards = unencrypted(dialog.URL), p.Accept && dialog.Kind == "beforeunload"
	p.target.Role, p.target.Name = "dialog", plain.Clip(p.secrets.hide(messageOf(dialog)), maxMessage)
	p.target.Dismisses, p.target.Context = !p.Accept, tool.Context{Kind: tool.InDialog, Words: []string{p.target.Name}}
	p.addLabels(messageOf(dialog))
	p.watch, p.pageless = page.InView, true
	p.checks = append(p.checks, func(context.Context) error {
		if p.tab.Info().Dialog != dialog {
			return changed("that dialog has closed")
		}
		return nil
	})
	return nil
}

func (p *plan) doDialog(ctx context.Context, out *report) error {
	did := "Dismissed"
	if p.Accept {
		did = "Accepted"
	}
	answer := p.openDialog.Default
	if p.target.Text != "" {
		var err error
		if answer, err = p.secrets.reveal(p.Text, p.reveal); err != nil {
			return err
		}
	}
	out.say(did + p.what + ".")
	out.result.Untrusted = true
	return p.tab.Answer(ctx, p.Accept, answer)
}
