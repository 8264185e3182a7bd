package computer

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/internal/elements"
)

// findLimit is how long Find waits for its element to appear.
const findLimit = 8 * time.Second

// An aim is a point at which input reaches a ref's element.
type aim struct {
	at     image.Point
	ref    string
	window screen.Window
	item   screen.Item
}

// aims are those of a call's ref and start_ref. Either may be nil.
type aims struct{ end, start *aim }

func (s *Set) aimsOf(ctx context.Context, r request, layout *tool.Frame) (a aims, err error) {
	if r.Ref != "" && (r.X != nil || r.Y != nil) || r.StartRef != "" && (r.StartX != nil || r.StartY != nil) {
		return a, errors.New("give either a ref or x and y, not both")
	}
	if r.StartRef != "" {
		a.start, err = s.aimAt(ctx, r.StartRef, layout)
	}
	if r.Ref != "" && err == nil {
		a.end, err = s.aimAt(ctx, r.Ref, layout)
	}
	if a.end != nil && a.end.item.Group && strings.HasSuffix(r.name, "_click") {
		return a, fmt.Errorf("%s only holds other elements; give the ref of one of those, or x and y", a.end.ref)
	}
	return a, err
}

// aimAt finds a point where the element is on top, and where its application
// names that same element. A ref is only a way to aim: all else goes by the point.
func (s *Set) aimAt(ctx context.Context, ref string, layout *tool.Frame) (*aim, error) {
	l, o, index, err := s.lookUp(ctx, ref, layout)
	if err != nil {
		return nil, err
	}
	item := o.items[index]
	a := &aim{ref: s.refs.Of(o.handleOf(item)), window: o.window, item: item}
	problem := "has no place on the screen that is known; work it by its pixels or by keys"
	if item.Disabled {
		return nil, fmt.Errorf("%s is disabled; do what it needs first", a.ref)
	}
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	for _, a.at = range pointsIn(item.Box.Intersect(layout.Area), s.scale(), item.Role == screen.RoleCell && !item.InSheet) {
		if l.stack.At(a.at).ID != o.window.ID {
			problem = "is covered by another window or a menu; close that, or use " + prefix + "focus_window"
		} else if there, _ := s.driver.ElementAt(ctx, o.window, a.at); item.Group || isSame(there, item) {
			return a, nil
		}
	}
	return nil, fmt.Errorf("%s %s", a.ref, problem)
}

func isSame(e screen.Element, item screen.Item) bool {
	if item.Role == screen.RoleCell {
		return e.Role == item.Role && e.Name == item.Name
	}
	return e.ID == item.ID
}

// pointsIn returns the points of a box to try, the best first. A list's cell is wider
// than its words, and a drag takes hold only of those.
func pointsIn(box image.Rectangle, scale int, isCell bool) (points []image.Point) {
	if box.Empty() {
		return nil
	}
	middle := centre(box)
	if isCell {
		points = append(points, image.Pt(min(box.Min.X+36*scale, middle.X), middle.Y))
	}
	quarter := box.Size().Div(4)
	return append(points, middle, middle.Sub(image.Pt(quarter.X, 0)), middle.Add(image.Pt(quarter.X, 0)), middle.Sub(quarter), middle.Add(quarter))
}

// Find implements [tool.Finder], among the open menus and the focused window.
func (s *Set) Find(ctx context.Context, call tool.Call) (ref string, err error) {
	if call.Find == nil {
		return "", errors.New("the call names no element to find")
	}
	release, layout, err := s.beginCall(ctx)
	if err != nil {
		return "", err
	}
	defer release()
	limit := findLimit
	if s.inspected != nil && s.inspected.Err() == nil {
		limit = 0 // What a call that is yet to run would bring up is not worth waiting for.
	}
	var matches []line
	screen.PollEvery(ctx, stillTime, limit, func() bool {
		matches, err = s.named(ctx, *call.Find, layout)
		return len(matches) > 0 || err != nil
	})
	what := strings.TrimSpace(fmt.Sprintf("%.40s %s", call.Find.Role, s.quote(call.Find.Name)))
	switch {
	case err != nil || ctx.Err() != nil:
		return "", errors.Join(err, ctx.Err())
	case len(matches) == 0 && call.Find.In != "":
		return "", fmt.Errorf("no %s is in view beside the words %s; read the window to see what it has", what, s.quote(call.Find.In))
	case len(matches) == 0:
		return "", fmt.Errorf("no %s is in view; read the window to see what it has", what)
	case len(matches) > 1:
		return "", fmt.Errorf("%d elements match %s; give a role and the whole name, or a ref", len(matches), what)
	}
	return s.refs.Of(matches[0].Element), nil
}

// named returns the matches in the first window in front that has any.
func (s *Set) named(ctx context.Context, wanted tool.Locator, layout *tool.Frame) ([]line, error) {
	l, err := s.listWindows(layout)
	if err != nil {
		return nil, err
	}
	front, _ := l.inFront() // One may yet come.
	for _, w := range front {
		o, _ := s.outline(ctx, l.stack, w, layout) // It may yet be readable.
		lines := slices.DeleteFunc(s.searchable(o, wanted.Name), func(l line) bool { return l.Element == handle{} })
		matches := elements.Named(lines, strings.ReplaceAll(wanted.Role, " ", ""), s.secrets.scrub(wanted.Name))
		if wanted.In != "" {
			matches = slices.DeleteFunc(matches, func(m line) bool { return !s.standsBeside(ctx, l.stack, o, m.Element, wanted.In) })
		}
		if len(matches) > 0 {
			return matches, nil
		}
	}
	return nil, nil
}

// standsBeside reports whether an element has the context of a [tool.Locator].
func (s *Set) standsBeside(ctx context.Context, stack screen.Stack, o outline, h handle, key string) bool {
	item := o.items[slices.IndexFunc(o.items, func(item screen.Item) bool { return item.Key == h.key })]
	if item.InSheet {
		return true // Its name says which it is, and the run itself fills its row.
	}
	p := plan{target: tool.Target{Gesture: tool.Click}, stroke: screen.Stroke{Path: []image.Point{centre(item.Box)}, Button: screen.Left, Clicks: 1}}
	seen := &scene{stack: stack, spots: []spot{{window: o.window}}}
	s.notePrivate(seen)
	return s.findElements(ctx, p, seen) == nil && seen.spots[0].around.Has(key)
}
