package computer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/internal/elements"
	"chaperone/internal/toolarg"
)

const maxMatches = 20

// windowsFor returns the window that a call names, or else those in front.
func (s *Set) windowsFor(wanted string, layout *tool.Frame) (windowList, []screen.Window, error) {
	l, err := s.listWindows(layout)
	if err != nil {
		return l, nil, err
	} else if wanted == "" {
		front, err := l.inFront()
		return l, front, err
	}
	w, err := s.choose(l, wanted)
	return l, []screen.Window{w}, err
}

func (s *Set) readWindow(ctx context.Context, r request, layout *tool.Frame) (tool.Result, error) {
	var out report
	if r.Ref != "" {
		l, o, index, err := s.lookUp(ctx, r.Ref, layout)
		if err != nil {
			return tool.Result{}, err
		}
		out.say("Read " + s.refs.Of(o.handleOf(o.items[index])) + ".")
		s.list(&out, s.heading(l, o.window), filtered(s.lines(o.within(index), wholeBudget/4), r.Filter), wholeBudget)
		return out.result(), nil
	}
	l, windows, err := s.windowsFor(r.Window, layout)
	if err != nil {
		return tool.Result{}, err
	}
	w := windows[0]
	o, err := s.outline(ctx, l.stack, w, layout)
	if err != nil {
		return tool.Result{}, whyUnread(err)
	}
	lines, budget := s.lines(o, maxShownValue), viewBudget
	if s.told.note(w, lines); r.Filter != "" {
		budget = wholeBudget
	}
	out.say("Read " + map[bool]string{false: "a window", true: "the open menu"}[w.Menu] + " of " + s.quoteBare(s.appOf(l.stack, w)) + ".")
	s.list(&out, s.heading(l, w), filtered(lines, r.Filter), budget)
	return out.result(), nil
}

func filtered(lines []line, filter string) []line {
	if filter == "interactive" {
		return elements.Controls(lines)
	}
	return lines
}

func (s *Set) findByWords(ctx context.Context, r request, layout *tool.Frame) (tool.Result, error) {
	l, windows, err := s.windowsFor(r.Window, layout)
	if err != nil {
		return tool.Result{}, err
	}
	var lines []line
	for _, w := range windows {
		var o outline
		if o, err = s.outline(ctx, l.stack, w, layout); err == nil {
			lines = append(lines, s.searchable(o, r.Query)...)
		}
	}
	if lines == nil && err != nil {
		return tool.Result{}, whyUnread(err)
	}
	matches, whole := elements.Search(lines, r.Query, maxMatches)
	var out report
	out.say(fmt.Sprintf("Found %s for %s.", toolarg.Count(len(matches), "match", "matches"), s.quote(r.Query)))
	if s.list(&out, "", matches, viewBudget); !whole {
		out.say("Nothing has all of those words. Only what is in view is searched: try words that the window itself shows, scroll, or open a menu.")
	}
	return out.result(), nil
}

var errStale = errors.New("is no longer in view, or is no longer what it was; read the window again")

// lookUp reads the window of a ref, and returns the index of its item there.
func (s *Set) lookUp(ctx context.Context, ref string, layout *tool.Frame) (l windowList, o outline, index int, err error) {
	wanted, err := s.refs.Element(ref)
	if err != nil {
		return l, o, 0, fmt.Errorf("%.40q is no ref of this desktop; %sread_window and %[2]sfind give them", ref, prefix)
	}
	if l, err = s.listWindows(layout); err != nil {
		return l, o, 0, err
	}
	for _, w := range l.windows {
		if w.ID != wanted.window && (!wanted.menu || !w.Menu) {
			continue
		}
		if o, err = s.outline(ctx, l.stack, w, layout); errors.Is(err, screen.ErrStalled) {
			return l, o, 0, err
		}
		isWanted := func(item screen.Item) bool { return item.Key == wanted.key }
		if index = slices.IndexFunc(o.items, isWanted); index >= 0 && slices.ContainsFunc(o.items[index+1:], isWanted) {
			return l, o, 0, fmt.Errorf("%s cannot be told from another row just like it; click it by its pixels", s.refs.Of(wanted))
		} else if index >= 0 {
			return l, o, index, nil
		}
	}
	return l, o, 0, fmt.Errorf("%s %w", s.refs.Of(wanted), errStale)
}
