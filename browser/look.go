package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"chaperone/browser/internal/page"
	"chaperone/internal/elements"
	"chaperone/internal/plain"
	"chaperone/internal/toolarg"
)

const (
	maxLogLine = 500
	isPDF      = "The page is a PDF; read it with " + prefix + "get_page_text."
)

func (p *plan) measureReadPage(context.Context) (err error) {
	if p.Ref != "" {
		p.at.Element, err = p.element()
	}
	switch p.what = "the page"; {
	case p.at.Element.Doc != nil:
		p.what = p.refs.Of(p.at.Element)
	case p.Filter == "":
		p.what = "what is in view"
	}
	if p.Filter == "interactive" {
		p.what = "the controls of " + p.what
	}
	p.target.Action = "Read " + p.what
	return err
}

func (p *plan) doReadPage(ctx context.Context, out *report) error {
	scope, budget := page.Whole, pageBudget
	if p.Ref == "" && p.Filter == "" {
		scope, budget = page.InView, viewBudget
	}
	reading, err := p.outline(ctx, p.tab, p.at.Element, scope)
	if err != nil {
		return err
	}
	lines := reading.Lines
	if p.Filter == "interactive" {
		lines = elements.Controls(lines)
	}
	total := len(lines)
	if p.Depth > 0 {
		lines = slices.DeleteFunc(lines, func(l page.Line) bool { return l.Depth >= p.Depth })
	}
	out.say("Read " + p.what + ".")
	if reading.PDF {
		out.say(isPDF)
		return nil
	} else if isBlank(p.tab) && total == 0 {
		out.say("The tab is blank; open a page with " + prefix + "navigate.")
		return nil
	}
	out.list(p.heading(p.tab.Info()), lines, budget,
		fmt.Sprintf("scroll, give a ref, or use %sfind or %[1]sget_page_text", prefix))
	if reading.Partial {
		out.say("The page is too large to be listed whole, so its long lists are given from the view on; " + prefix + "find searches all of them.")
	}
	if len(lines) < total {
		out.say(fmt.Sprintf("Left out: %s that lie deeper.", toolarg.Count(total-len(lines), "line", "lines")))
	}
	if scope == page.InView && reading.Above+reading.Below > 0 {
		out.say(fmt.Sprintf("%s For those, scroll, or use %sfind or %[2]sget_page_text.", position(reading), prefix))
	}
	return nil
}

func (p *plan) measureFind(context.Context) error {
	p.target.Action = "Find " + quoteAsIs(p.Query)
	return nil
}

func (p *plan) doFind(ctx context.Context, out *report) error {
	found, err := p.tab.Find(ctx, p.Query, maxMatches)
	if err != nil {
		return err
	}
	p.secrets.addPasswords(found.Passwords...)
	out.say(fmt.Sprintf("Found %s for %s.", toolarg.Count(len(found.Lines), "match", "matches"), quoteAsIs(p.Query)))
	if found.PDF {
		out.say(isPDF)
	} else if len(found.Lines) == 0 {
		out.say("Try words that the page itself shows, or use " + prefix + "read_page.")
	} else {
		out.list("", found.Lines, textBudget, "ask more narrowly")
	}
	return nil
}

// readText returns a page's text, with its passwords taken out before it is cut anywhere.
func (s *Set) readText(ctx context.Context, tab *page.Tab) ([]rune, error) {
	text, err := tab.Text(ctx)
	if s.secrets.addPasswords(text.Passwords...); text.PDF && text.Text == "" {
		err = errors.New("the page is a PDF with no text, as a scan is; look at it in screenshots")
	}
	return []rune(s.secrets.hide(text.Text)), err
}

func (p *plan) measurePageText(context.Context) error {
	p.target.Action = "Read the page's text"
	return nil
}

func (p *plan) doPageText(ctx context.Context, out *report) error {
	text, err := p.readText(ctx, p.tab)
	if err != nil {
		return err
	}
	if p.Offset > 0 && p.Offset >= len(text) {
		return fmt.Errorf("the text has only %d characters; give a smaller offset", len(text))
	}
	end := min(len(text), p.Offset+textBudget)
	out.say(fmt.Sprintf("Read the page's text, characters %d to %d of %d.", p.Offset, end, len(text)))
	if len(text) > 0 {
		out.cite(p.heading(p.tab.Info()) + "\n" + string(text[p.Offset:end]))
	}
	if end < len(text) {
		out.say(fmt.Sprintf("For the rest, call again with offset %d.", end))
	}
	return nil
}

func (p *plan) measureScreenshot(context.Context) error {
	if p.target.Action = "Take a screenshot"; p.Save {
		p.target.Action = "Save a screenshot"
	}
	return nil
}

func (p *plan) doScreenshot(ctx context.Context, out *report) error {
	shot, err := p.tab.Shoot(ctx)
	if err != nil {
		return err
	}
	out.result.Frame = p.addressed(shot.Frame, p.tab)
	out.say(fmt.Sprintf("Took a screenshot, %d×%d.", shot.Frame.Size.X, shot.Frame.Size.Y))
	if p.Save {
		return p.savePNG(ctx, out)
	}
	return nil
}

func (p *plan) measureZoom(context.Context) error {
	p.what = toolarg.Spell(image.Pt(p.Region[0], p.Region[1])) + " to " + toolarg.Spell(image.Pt(p.Region[2], p.Region[3]))
	p.target.Action = "Zoom in on " + p.what
	return nil
}

func (p *plan) doZoom(ctx context.Context, out *report) error {
	layout, err := p.tab.Layout(ctx)
	if err != nil {
		return err
	}
	area, err := toolarg.Region(layout.Frame(), p.Region)
	if err != nil {
		return err
	}
	frame, err := p.tab.Zoom(ctx, area)
	if err != nil {
		return err
	}
	out.result.Frame = p.addressed(frame, p.tab)
	out.say("Zoomed in on " + p.what + ".")
	return nil
}

func (p *plan) measureConsole(context.Context) error {
	p.target.Action, p.pageless = "Read the console", true
	return nil
}

func (p *plan) doConsole(ctx context.Context, out *report) error {
	p.learnPasswords(ctx)
	out.log("console line", p.tab.TakeConsole())
	return nil
}

func (p *plan) measureNetwork(context.Context) error {
	p.target.Action, p.pageless = "List the page's requests", true
	return nil
}

func (p *plan) doNetwork(ctx context.Context, out *report) error {
	p.learnPasswords(ctx)
	var lines []string
	for _, r := range p.tab.TakeRequests() {
		status := cmp.Or(r.Failure, "pending")
		if r.Status != 0 {
			status = fmt.Sprint(r.Status)
		}
		lines = append(lines, fmt.Sprintf("%s %s %s %s", status, r.Method, r.Kind, r.URL))
	}
	out.log("request", lines)
	return nil
}

// learnPasswords reads the page only for its passwords, if it answers.
func (p *plan) learnPasswords(ctx context.Context) []string {
	reading, _ := p.outline(ctx, p.tab, page.Element{}, page.Quick) // those seen before are still hidden
	return reading.Passwords
}

// log cites the latest lines of a log.
func (r *report) log(noun string, lines []string) {
	first, size := len(lines), 0
	for first > 0 && size < textBudget {
		first--
		lines[first] = plain.Clip(r.secrets.hide(lines[first]), maxLogLine)
		size += len(lines[first])
	}
	r.say("Read " + toolarg.Count(len(lines)-first, "new "+noun, "new "+noun+"s") + ".")
	if len(lines) > 0 {
		r.cite(strings.Join(lines[first:], "\n"))
	}
	if first > 0 || len(lines) == page.MaxLogged {
		r.say("Earlier ones are left out, and are gone.")
	}
}
