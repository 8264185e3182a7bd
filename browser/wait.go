package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"chaperone/browser/internal/page"
	"chaperone/internal/toolarg"
)

const defaultWait = 10 * time.Second

// waitUntil is the one way to wait for what a page shows. It asks done at once,
// and again whenever the plan's tab changes, and reports false after the limit.
func (p *plan) waitUntil(ctx context.Context, limit time.Duration, done func() (bool, error)) (bool, error) {
	for start := time.Now(); ; {
		if ok, err := done(); ok || err != nil || time.Since(start) >= limit {
			return ok && err == nil, err
		}
		if err := p.tab.AwaitChange(ctx); err != nil {
			return false, err
		}
	}
}

func (p *plan) measureWait(context.Context) error {
	p.watch, p.text = page.Quick, strings.TrimSpace(p.Text)
	switch {
	case p.text != "":
		p.target.Action = "Wait for " + quoteAsIs(p.Text)
	case p.Duration == 0:
		return errors.New("give text to wait for, or a duration")
	default:
		p.what = toolarg.Count(p.Duration, "second", "seconds")
		p.target.Action = "Wait " + p.what
	}
	return nil
}

func (p *plan) doWait(ctx context.Context, out *report) error {
	if p.text == "" {
		if p.tab.Pause(ctx, p.Length()); p.tab.Err() != nil {
			p.what = "less than " + p.what
		}
		out.say("Waited " + p.what + ".")
		if held := p.memory.held; held != nil {
			held.wait(p.Length())
			out.say("The drag will hold still for as long. " + heldBackNote)
		}
		return ctx.Err()
	}
	simplify := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }
	limit := cmp.Or(p.Length(), min(defaultWait, p.options.Timeout/2))
	shown, err := p.waitUntil(ctx, limit, func() (bool, error) {
		text, err := p.readText(ctx, p.tab)
		return strings.Contains(simplify(string(text)), simplify(p.text)), err
	})
	if !shown {
		return cmp.Or(err, fmt.Errorf("the text did not appear within %v; read the page to see what it shows", limit))
	}
	out.say("Waited until the page showed " + quoteAsIs(p.Text) + ".")
	return nil
}
