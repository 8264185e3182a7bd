package browser

import (
	"cmp"
	"context"
	"errors"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/plain"
)

// An overlay shows the user of a headless browser what a window would draw over the page.
type overlay struct {
	tab *page.Tab
	// stands reports whether the question is still open.
	stands func() bool
	answer func(context.Context, page.Reply) error
	// withdraw, if set, undoes what led to a question that gets no answer.
	withdraw func(context.Context)
}

func (l *takeOver) showOverlay(ctx context.Context, q page.Question, s overlay) (err error) {
	if l.picture != nil {
		q.Backdrop = l.picture.JPEG
	}
	if s.tab, err = l.browser.ShowOverlay(ctx, q); err == nil {
		l.overlay = &s
	}
	return err
}

func (l *takeOver) closeOverlay(ctx context.Context) {
	if s := l.overlay; s != nil {
		l.overlay = nil
		_ = s.tab.Close(context.WithoutCancel(ctx)) // it is hidden, and goes with the browser
		if s.withdraw != nil {
			s.withdraw(ctx)
		}
	}
}

func (l *takeOver) takeReply(ctx context.Context) error {
	s := l.overlay
	reply, err := s.tab.Reply(ctx)
	if err != nil || reply == nil {
		return err
	}
	l.closeOverlay(ctx)
	return unlessAnswered(s.answer(ctx, *reply))
}

// updateOverlay drops an overlay that is out of date, and puts one up for a dialog.
func (l *takeOver) updateOverlay(ctx context.Context) error {
	if l.overlay != nil && (!l.overlay.stands() || l.overlay.tab.Err() != nil) {
		l.closeOverlay(ctx)
	}
	tab, dialog := l.tab, l.tab.Info().Dialog
	if l.overlay != nil || !l.browser.Headless() {
		return nil
	} else if dialog == nil {
		return l.offerSignIn(ctx)
	}
	q := page.Question{
		Title:     cmp.Or(tool.SiteOf(dialog.URL), "The page") + " says",
		Message:   plain.Clip(l.set.secrets.Scrub(messageOf(dialog)), maxMessage),
		Refusable: dialog.Kind != "alert",
	}
	if dialog.Kind == "prompt" {
		q.Text = &dialog.Default
	}
	return l.showOverlay(ctx, q, overlay{
		stands: func() bool { return tab.Info().Dialog == dialog },
		answer: func(ctx context.Context, reply page.Reply) error { return tab.Answer(ctx, reply.Accepted, reply.Text) },
	})
}

// offerSignIn puts up an overlay, once, for a page whose server asks for a password.
func (l *takeOver) offerSignIn(ctx context.Context) error {
	tab, challenge := l.tab, l.tab.Info().Challenge
	if challenge == nil || challenge == l.challenge {
		return nil
	}
	l.challenge = challenge
	q := page.Question{Title: "Sign in to " + tool.SiteOf(challenge.URL), Message: "The agent does not see what you enter here.", Text: new(""), SignIn: true, Refusable: true}
	if unencrypted(challenge.URL) {
		q.Message += " The connection to this site is not encrypted."
	}
	return l.showOverlay(ctx, q, overlay{
		stands: func() bool { return tab.Info().Challenge == challenge },
		answer: func(ctx context.Context, reply page.Reply) error {
			if !reply.Accepted {
				return nil
			}
			l.set.secrets.addPasswords(reply.Password)
			err := tab.SignIn(ctx, challenge, reply.Text, reply.Password)
			if _, shown := errors.AsType[page.LoadError](err); shown {
				return nil // after a wrong password the question comes again
			}
			return err
		},
	})
}

// offerList puts up an overlay if the input has opened the list of a select.
func (l *takeOver) offerList(ctx context.Context) error {
	if l.overlay != nil || !l.browser.Headless() || l.tab.Leaving() {
		return nil
	}
	tab := l.tab
	brief, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	spot, _ := tab.Focus(brief) // a page that cannot answer has no list open
	if spot.Facts.Kind != page.Select || !spot.Facts.Expanded {
		return nil
	}
	options, err := spot.Element.Options(brief)
	if err != nil || len(options) == 0 {
		return err
	}
	stands := func() bool { return !spot.Element.Doc.Gone() && tab.Err() == nil }
	return l.showOverlay(ctx, page.Question{Options: options, Box: spot.Box}, overlay{
		stands: stands,
		withdraw: func(ctx context.Context) {
			if now, err := spot.Element.Describe(ctx); err == nil && now.Facts.Expanded {
				_ = tab.Press(ctx, tool.Chord{"escape"}, 0) // the next click closes it too
			}
		},
		answer: func(ctx context.Context, reply page.Reply) error {
			if !reply.Accepted {
				return nil
			}
			// A select that opens a page may be gone before it answers.
			if err := spot.Element.Choose(ctx, reply.Option); stands() {
				return err
			}
			return nil
		},
	})
}

// confirmResend asks before a reload that sends a form again.
func (l *takeOver) confirmResend(ctx context.Context, visit page.Visit) error {
	if !l.browser.Headless() {
		return errors.New("reloading would send a form again; do that in the browser's own window")
	}
	tab := l.tab
	return l.showOverlay(ctx, page.Question{Title: "Reload the page?", Message: resendWarning, Refusable: true}, overlay{
		stands: func() bool { return tab.Info().Dialog == nil },
		answer: func(ctx context.Context, reply page.Reply) error {
			if now, err := tab.History(ctx, 0); err != nil || now != visit || !reply.Accepted {
				return err
			}
			return tab.Reload(ctx)
		},
	})
}
