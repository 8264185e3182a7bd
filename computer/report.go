package computer

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/internal/elements"
	"chaperone/internal/plain"
)

// How many characters a list may have, and one value in it. viewBudget leaves
// room for the rest of a result within 8,000.
const (
	changeBudget  = 3_000
	viewBudget    = 7_600
	wholeBudget   = 49_000
	maxShownValue = 1_000
)

// dialogTime is how long a command that is known to lead to a dialog may take to show it.
const dialogTime = 4 * time.Second

var fence = plain.NewFence("window-content")

// A report gathers a call's result.
type report struct {
	lines     []string
	untrusted bool
}

// say adds a line of ours. The first is the audit line.
func (r *report) say(line string) { r.lines = append(r.lines, line) }

// cite adds lines from a window.
func (r *report) cite(lines []string) {
	if len(lines) > 0 {
		r.untrusted = true
		r.say(fence.Around(plain.Text(strings.Join(lines, "\n"))))
	}
}

func (r *report) result() tool.Result {
	return tool.Result{Text: strings.Join(r.lines, "\n"), Untrusted: r.untrusted}
}

// finish returns the result of a call that acts.
func (s *Set) finish(ctx context.Context, out report, layout *tool.Frame) tool.Result {
	result := out.result()
	if s.autoScreenshot {
		s.settle(ctx, layout.Area)
		result.Frame, _ = s.frame(ctx, layout.Area) // What was done is told without it too.
	}
	return result
}

// list cites as many lines as a budget allows.
func (s *Set) list(out *report, heading string, lines []line, budget int) {
	widest := s.refs.Longest(len(lines))
	kept, longest := elements.Fit(lines, budget-utf8.RuneCountInString(heading), func(l line, longest int) int {
		return utf8.RuneCountInString(plain.Text(l.Format(longest, func(handle) string { return widest }))) + 1
	})
	text := slices.DeleteFunc([]string{heading}, func(h string) bool { return h == "" })
	for _, l := range kept {
		text = append(text, l.Format(longest, s.refs.Of))
	}
	if out.cite(text); len(kept) < len(lines) {
		out.say(fmt.Sprintf("Left out: %d of %d lines; use %sfind, or %[3]sread_window with a ref or a filter.", len(lines)-len(kept), len(lines), prefix))
	}
}

// told has each window's lines as they were when the agent last heard of it.
type told map[screen.Key][]line

func (t *told) note(w screen.Window, lines []line) {
	if *t == nil {
		*t = told{}
	}
	(*t)[w.Key()] = lines
}

// tellWindow lists a window, or says only which it is if it cannot be read.
func (s *Set) tellWindow(ctx context.Context, out *report, l windowList, w screen.Window, layout *tool.Frame, budget int) {
	if !isListed(w, layout) {
		return
	}
	o, err := s.outline(ctx, l.stack, w, layout)
	lines := s.lines(o, maxShownValue)
	if s.list(out, s.heading(l, w), lines, budget); err == nil {
		s.told.note(w, lines)
	} else if errors.Is(err, screen.ErrNeedsRestart) || errors.Is(err, screen.ErrStalled) {
		out.say("It was not read: " + err.Error() + ".")
	} else if w.Menu {
		out.say("It was not read: " + whyUnread(err).Error() + ".")
	}
}

func (s *Set) settleNow(ctx context.Context, layout *tool.Frame) {
	s.acted = time.Now()
	s.settle(ctx, layout.Area)
}

// tellChanges says which windows have come and gone since an earlier list, and what is new in the focused one.
func (s *Set) tellChanges(ctx context.Context, out *report, before windowList, layout *tool.Frame) {
	now, err := s.listWindows(layout)
	if _, known := s.told[now.focus.Key()]; err == nil && (known || len(now.without(before)) > 0) {
		s.settleNow(ctx, layout)
		now, err = s.listWindows(layout)
	}
	if err != nil || ctx.Err() != nil {
		return
	}
	if closed := slices.DeleteFunc(before.without(now), func(w screen.Window) bool { return w.Menu }); len(closed) > 0 {
		out.say(fmt.Sprintf("Window %d has closed, or is out of view.", s.numberOf(closed[0])))
	}
	maps.DeleteFunc(s.told, func(key screen.Key, _ []line) bool {
		return !slices.ContainsFunc(now.windows, func(w screen.Window) bool { return w.Key() == key })
	})
	opened := now.without(before)
	for _, w := range opened[:min(len(opened), 2)] {
		out.say(map[bool]string{false: "A window has opened:", true: "A menu has opened:"}[w.Menu])
		s.tellWindow(ctx, out, now, w, layout, changeBudget)
	}
	if len(opened) == 0 && isListed(now.focus, layout) {
		s.tellNews(ctx, out, now, now.focus.ID != before.focus.ID || !sameTitle(now.focus, before.focus), layout)
	}
}

// without returns the windows that another list has not.
func (l windowList) without(other windowList) []screen.Window {
	return slices.DeleteFunc(slices.Clone(l.windows), func(w screen.Window) bool {
		return slices.ContainsFunc(other.windows, func(o screen.Window) bool { return o.ID == w.ID && (!w.Menu || sameMenu(o, w)) })
	})
}

// tellNews lists what has changed in the focused window, if the agent has had its lines before.
func (s *Set) tellNews(ctx context.Context, out *report, l windowList, another bool, layout *tool.Frame) {
	var heading string
	var added []line
	if another {
		heading = s.heading(l, l.focus)
	}
	if earlier, known := s.told[l.focus.Key()]; known {
		if o, err := s.outline(ctx, l.stack, l.focus, layout); err == nil {
			lines := s.lines(o, maxShownValue)
			added, _ = elements.Difference(earlier, lines)
			s.told.note(l.focus, lines)
		}
	}
	if another || len(added) > 0 {
		out.say("New or changed:")
		s.list(out, heading, added, changeBudget)
	}
}

// tellEffect says what came of a step's input.
func (s *Set) tellEffect(ctx context.Context, out *report, seen *evidence, before windowList) {
	at := seen.spots[0]
	if _, known := s.told[at.window.Key()]; !known && seen.plan.target.Gesture == tool.Type && at.element.TakesText() && !seen.password() {
		s.tellValue(ctx, out, seen)
	}
	if seen.leadsToDialog() {
		screen.PollEvery(ctx, stillTime/2, dialogTime, func() bool {
			now, err := s.listWindows(seen.layout)
			return err != nil || slices.ContainsFunc(now.without(before), func(w screen.Window) bool { return !w.Menu })
		})
	}
	s.tellChanges(ctx, out, before, seen.layout)
}

// leadsToDialog goes by the dots that end such a command's name.
func (e *evidence) leadsToDialog() bool {
	name := e.spots[0].element.Name
	if !e.plan.clicks(screen.Left) {
		name = e.keyEffects.presses.Name
	}
	return strings.HasSuffix(name, "…") || strings.HasSuffix(name, "...")
}

// tellValue gives the line of the field that was typed into.
func (s *Set) tellValue(ctx context.Context, out *report, seen *evidence) {
	at := seen.spots[0]
	o, _ := s.outline(ctx, seen.stack, at.window, seen.layout) // Its window may have closed.
	if i := slices.IndexFunc(o.items, func(item screen.Item) bool { return item.ID == at.element.ID }); i >= 0 {
		l := s.lineOf(o, o.items[i], maxShownValue)
		l.Depth = 0
		s.list(out, "", []line{l}, changeBudget)
	}
}
