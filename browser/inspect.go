package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
	"chaperone/internal/plain"
	"chaperone/internal/toolarg"
)

// stillLimit is how long Inspect waits for an element to stop moving.
const stillLimit = 2 * time.Second

// Inspect measures what a call would touch. It may scroll an element into
// view, and sends no input. The browser stays open while its context is live.
func (s *Set) Inspect(ctx context.Context, call tool.Call) (tool.Target, error) {
	r, err := s.read(call)
	if err != nil {
		return tool.Target{}, err
	}
	if _, ok := handlers[r.name]; !ok {
		return tool.Target{}, errors.New("its steps are run by the agent, which judges each; make them as calls of their own")
	}
	if s.activeTakeOver() != nil {
		return tool.Target{}, errTakenOver
	}
	context.AfterFunc(ctx, s.hold())
	b, err := s.running(ctx)
	if err != nil {
		return tool.Target{}, err
	}
	lasting := ctx
	ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
	defer cancel()
	s.refs.Sweep()
	p := new(plan)
	if _, err := p.waitUntil(ctx, stillLimit, func() (still bool, err error) {
		*p = plan{Set: s, request: r, browser: b}
		return p.measure(ctx)
	}); err != nil {
		return tool.Target{}, s.withNotes(p.explain(err))
	}
	p.target.Evidence, s.memory.inspected = p, lasting
	return p.target, nil
}

// measure fills in the plan, and reports whether its element stayed where it
// was while the picture was taken.
func (p *plan) measure(ctx context.Context) (still bool, err error) {
	if p.tab, err = p.chooseTab(ctx); err != nil {
		return false, err
	}
	if err := handlers[p.name].measure(p, ctx); err != nil {
		return false, err
	}
	// The page in its place is the browser's own, and going past its warning is for the user to decide.
	if info := p.tab.Info(); info.Failure != "" && p.spot != nil && !p.lookOnly {
		return false, errors.New("the page did not load: " + p.whyNot(info.URL, info.Failure))
	}
	if err := p.measureContext(ctx); err != nil {
		return false, err
	}
	p.show(p.tab)
	if p.target.Effect != tool.SwitchTab && p.target.Effect != tool.CloseTab && p.target.Effect != tool.Open {
		p.target.Site = cmp.Or(p.target.Site, tool.SiteOf(p.tab.Info().URL))
	}
	switch {
	case !p.pageless && p.tab.Err() != nil:
		return false, p.tab.Err()
	case p.lookOnly || p.spot == nil && isBlank(p.tab):
		return true, nil
	case p.pageless:
		p.target.Frame = p.bestPicture(ctx, p.tab)
		return true, nil
	}
	shot, err := p.tab.Shoot(ctx)
	if err != nil {
		return false, err
	}
	frame := p.addressed(shot.Frame, p.tab)
	if p.target.Frame = frame; p.spot == nil {
		return true, nil
	}
	p.mark(frame)
	if p.target.Detail, err = shot.Detail(toolarg.Detail(p.target)); err != nil {
		return false, err
	}
	now, err := p.spot.Element.Describe(ctx)
	return err == nil && now.Box == p.spot.Box && now.Facts == p.spot.Facts, err
}

// mark puts the plan's path, element and context on a frame, and returns the
// part of that which the element takes.
func (p *plan) mark(frame *tool.Frame) image.Rectangle {
	for _, point := range p.path {
		p.target.Path = append(p.target.Path, frame.FromSurface(point))
	}
	onFrame := func(box image.Rectangle) image.Rectangle {
		return toolarg.Rescale(box.Intersect(frame.Area), frame.Area.Size(), frame.Size)
	}
	box := onFrame(p.spot.Box.Pixels())
	if p.spot.Facts.Role != "page" {
		p.target.Box = box
	}
	p.target.Context.Box, p.target.Drop.Box = onFrame(p.around.Box), onFrame(p.aroundDrop.Box)
	return box
}

// explain turns why a tab cannot be worked into what to do about it.
func (p *plan) explain(err error) error {
	_, thrown := errors.AsType[page.ScriptError](err)
	switch {
	case errors.Is(err, tool.ErrChanged) || errors.Is(err, context.Canceled):
		return err
	case p.browser.Gone():
		return errors.New("the browser has stopped; the next call starts it again, without its tabs")
	case p.tab == nil:
		return err
	case errors.Is(err, page.ErrDialog) && p.tab.Info().Dialog != nil:
		dialog := p.tab.Info().Dialog
		return fmt.Errorf("%w; answer it with %sdialog first. It is %s", err, prefix, p.describeDialog(dialog))
	case errors.Is(err, page.ErrClosed):
		return fmt.Errorf("%w; see the others with %slist_tabs", err, prefix)
	case errors.Is(err, page.ErrCrashed):
		return fmt.Errorf("%w; reload it, or open another address, with %snavigate", err, prefix)
	case errors.Is(err, page.ErrStale):
		return fmt.Errorf("%w; read the page again with %sread_page", err, prefix)
	case errors.Is(err, page.ErrBusy):
		return fmt.Errorf("%w; try once more, or open another address with %snavigate", err, prefix)
	case errors.Is(err, page.ErrUnheard):
		return fmt.Errorf("%w, and may have reached something else; look at the page before you try again", err)
	case errors.Is(err, context.DeadlineExceeded):
		p.tab.Abandon()
		return fmt.Errorf("the page did not answer within the time limit of %v; look at it again, or open another address", p.options.Timeout)
	case thrown:
		return fmt.Errorf("a script failed with %s", p.wrap(plain.Clip(p.secrets.hide(err.Error()), 2000)))
	}
	return err
}

// withNotes adds to an error what the caller has yet to be told, since that is often its cause.
func (s *Set) withNotes(err error) error {
	if notes := s.takeNotes(); len(notes) > 0 {
		return fmt.Errorf("%w. %s", err, strings.Join(notes, " "))
	}
	return err
}
