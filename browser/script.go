package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
)

func (p *plan) measureScript(ctx context.Context) error {
	p.target.Action, p.target.Effect, p.target.Text = "Run a script in the page", tool.RunScript, p.Text
	p.watch = page.Quick
	return p.samePage(ctx)
}

func (p *plan) doScript(ctx context.Context, out *report) error {
	// A script gets no secrets: it could hand them back in any disguise.
	value, err := p.tab.Evaluate(ctx, p.Text)
	out.say("Ran a script in the page.")
	if errors.Is(err, page.ErrDialog) || errors.Is(err, page.ErrClosed) {
		out.say("It has not finished, so its value is lost.")
		return nil
	} else if err != nil {
		return err
	}
	if slices.Contains(slices.Concat(out.before.Passwords, p.learnPasswords(ctx)), value) {
		value = hiddenPassword // too short to be hidden wherever it stands
	}
	runes := []rune(p.secrets.hide(value))
	out.cite(string(runes[:min(len(runes), textBudget)]))
	if len(runes) > textBudget {
		out.say(fmt.Sprintf("Left out: %d of %d characters; have the script return less.", len(runes)-textBudget, len(runes)))
	}
	return nil
}
