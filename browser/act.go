package browser

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
)

// Act performs a call that Inspect has measured. If the element, its name, its
// destination, what lies over it or the focus has changed since, it does
// nothing and returns [tool.ErrChanged] with a new frame.
func (s *Set) Act(ctx context.Context, call tool.Call, target tool.Target, reveal tool.Reveal) (tool.Result, error) {
	r, err := s.read(call)
	if err != nil {
		return tool.Result{}, err
	}
	p, ok := target.Evidence.(*plan)
	if !ok || p.Set != s || !reflect.DeepEqual(p.request, r) {
		return tool.Result{}, errors.New("the target was not measured for this call; inspect the call first")
	}
	if s.activeTakeOver() != nil {
		return tool.Result{}, errTakenOver
	}
	defer s.hold()()
	s.gate.await(ctx)
	p.reveal, s.memory.inspected = reveal, nil
	limit, caller := s.options.Timeout+r.Length()+p.pauses.total(), ctx
	ctx, cancel := tool.WithTimeout(ctx, limit)
	defer cancel()
	// Time is kept back to say how things stand, however long the page takes.
	doing, cancel := tool.WithTimeout(ctx, limit-min(s.options.Timeout/4, 5*time.Second))
	defer cancel()

	out := &report{plan: p, address: p.tab.Info().URL}
	if s.memory.held != nil && !p.keepsDrag && (!p.lookOnly || p.target.Gesture != "") {
		s.memory.held = nil
		s.note("The drag begun with " + prefix + "left_mouse_down was dropped, and none of it was sent.")
	}
	if slices.Contains([]string{"read_page", "get_page_text", "screenshot"}, p.name) {
		s.memory.shown = page.Reading{}
	}
	p.allowDownloads()
	defer p.endWatch()
	if err = p.perform(doing, out); err == nil {
		return out.finish(ctx), caller.Err()
	}
	if caller.Err() != nil {
		p.tab.Abandon()
	}
	s.gate.await(ctx)
	out.lines = nil
	out.tellWrites()
	if mismatch, ok := errors.AsType[page.Mismatch](err); ok && !out.partial {
		err = changed(mismatch.Reason)
	}
	failure := tool.Result{
		Untrusted: !isBlank(p.tab), Text: strings.Join(out.lines, "\n"),
		Refused: out.result.Refused, Reached: out.result.Reached, NotSent: out.result.NotSent, WriteFailed: out.result.WriteFailed,
	}
	if !p.lookOnly && failure.Untrusted && p.target.Effect != tool.Open {
		failure.Frame = s.bestPicture(ctx, p.tab)
	}
	return failure, s.withNotes(p.explain(err))
}

// perform checks the plan and has its tool carry it out. With a watch, it reads
// the page before, and waits afterwards for what the action set going.
func (p *plan) perform(ctx context.Context, out *report) error {
	if p.watch != "" && !p.pageless {
		out.before, _ = p.outline(ctx, p.tab, page.Element{}, p.watch) // Check says what is wrong
	}
	p.watchWrites(ctx, out.before.Passwords)
	if err := p.Check(ctx); err != nil {
		return err
	}
	do, tab, in := handlers[p.name].do, p.tab, p.inputDoc()
	if p.watch == "" {
		return do(p, ctx, out)
	}
	p.action = tab.Begin(ctx, in)
	defer p.action.End()
	if err := do(p, ctx, out); err != nil {
		return err
	}
	// A plan that moves to another tab waits for that itself.
	for settling := p.tab == tab; settling; settling = p.gate.await(ctx) {
		p.action.Settle(ctx, in)
	}
	out.readBack(ctx)
	return nil
}

// inputDoc returns the document that gets the plan's input, or nil.
func (p *plan) inputDoc() *page.Doc {
	if p.spot == nil {
		return nil
	}
	return p.spot.Element.Doc
}

// answered reports whether input ended well. A page may answer it with a
// dialog, or by closing its tab, before the browser confirms it.
func answered(err error) bool {
	return err == nil || errors.Is(err, page.ErrDialog) || errors.Is(err, page.ErrClosed)
}

// unlessAnswered returns the error of input that did not end well.
func unlessAnswered(err error) error {
	if answered(err) {
		return nil
	}
	return err
}

// sendGuarded sends input, which the page script holds back unless it meets the element as measured.
func sendGuarded(ctx context.Context, spot page.Spot, keys bool, send func(*page.Check) error) error {
	check, err := spot.Expect(ctx, keys)
	if err != nil {
		return err
	}
	err = send(check)
	verdict := check.Finish(ctx)
	switch {
	case errors.Is(err, page.ErrClosed) && check.Err() == nil:
		return nil // its last words may be lost
	case answered(err):
		return verdict
	}
	return err
}
