package computer

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

// forecastLimit is how long a card may be kept back for the steps after its first.
const forecastLimit = 3 * time.Second

var errNoForecast = errors.New("what the call will touch is not on the screen, or not known")

// Forecast implements [tool.Forecaster]. It goes as far as the calls click and type
// on what the first frame shows. Keys are bound to the element that the call
// before leaves the focus on; after Tab, that is the next in reading order.
func (s *Set) Forecast(ctx context.Context, first tool.Target, calls []tool.Call) (forecasts []tool.Forecast) {
	last, ok := first.Evidence.(*evidence)
	if !ok || last.set != s || s.held != nil {
		return nil
	}
	release, err := s.beginUse(ctx)
	if err != nil {
		return nil
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, forecastLimit)
	defer cancel()
	o := forecaster{first: last}
	for _, call := range calls {
		next, err := o.after(ctx, last, call)
		if err != nil || ctx.Err() != nil {
			break
		}
		target, _ := next.describe()
		target.Frame = first.Frame
		forecasts, last = append(forecasts, tool.Forecast{Target: target, MayDiffer: next.mayDiffer(), Holds: next.holds}), next
	}
	return tool.InTurn(first, forecasts)
}

// A forecaster places later calls on the screen of the first.
type forecaster struct {
	first *evidence
	// stops has the controls that Tab visits, in the window that was last asked.
	stops map[uint64][]screen.Element
}

// leavesScreen reports whether a step is likely to leave the screen as it was.
func (e *evidence) leavesScreen() bool {
	if len(e.stack.Menus()) > 0 || e.spots[0].element.Opens && !e.spots[0].element.TakesText() {
		return false
	}
	if e.plan.usesPointer() {
		return e.plan.clicks(screen.Left)
	}
	return e.plan.hold == 0 && !slices.ContainsFunc(e.plan.keys(), func(chord tool.Chord) bool {
		key, bare := keyOf(chord)
		edits := thisSystem.edits(chord)
		return !edits && (!bare || !isCharacter(key) && key != "tab" && key != "space")
	})
}

func (o *forecaster) after(ctx context.Context, last *evidence, call tool.Call) (*evidence, error) {
	s, layout := o.first.set, o.first.layout
	r, lookOnly, err := s.read(call)
	if err != nil || lookOnly || !last.leavesScreen() {
		return nil, errNoForecast
	}
	p, err := s.plan(ctx, r, layout)
	if err != nil {
		return nil, err
	}
	next := &evidence{set: s, request: r, plan: p, layout: layout, picture: o.first.picture, forecast: true}
	switch {
	case p.clicks(screen.Left) && (r.X != nil || r.Ref != ""), p.entry != nil:
		next.scene, err = o.click(ctx, p)
	case !p.usesPointer() && p.hold == 0 && (r.Ref == "" || last.spots[0].element.ID == o.first.spots[0].element.ID):
		next.scene, err = o.keys(ctx, p, last)
	default:
		err = errNoForecast
	}
	if err == nil && p.usesPointer() {
		next.patches = next.choosePatches()
	}
	return next, err
}

// click measures a later click, if it lands on what the first frame shows.
func (o *forecaster) click(ctx context.Context, p plan) (*scene, error) {
	e, point := o.first, p.path()[0]
	seen, err := e.set.measure(ctx, p, e.layout)
	if err != nil {
		return nil, err
	}
	then, now := e.stack.At(point), seen.spots[0].window
	patch := e.patchAround(point, now)
	picture, err := e.set.capture(ctx, patch.area)
	if err != nil || then.ID != now.ID || then.Area != now.Area || e.patchDiffers(patch, picture, seen.stack) {
		return nil, errNoForecast
	}
	return seen, nil
}

// keys returns the scene that later keys are expected to find.
func (o *forecaster) keys(ctx context.Context, p plan, last *evidence) (*scene, error) {
	s, at := o.first.set, last.spots[0]
	// A button may send the focus anywhere.
	keeps := at.element.ID == "" || at.element.TakesText() || slices.Contains([]string{screen.RoleCell, "checkbox", "radio"}, at.element.Role)
	if at.window.ID == 0 || at.window.Unplaced && at.window.PID == 0 || last.plan.usesPointer() && !keeps {
		return nil, errNoForecast
	}
	for _, chord := range last.plan.keys() {
		if key, _ := keyOf(chord); key == "tab" && at.element.ID != "" && !at.element.Multiline {
			if at.element = o.tab(ctx, at, len(chord) > 1); at.element.ID == "" {
				return nil, errNoForecast
			}
		}
	}
	seen := &scene{stack: o.first.stack, spots: []spot{at}}
	s.notePrivate(seen)
	seen.keyEffects = s.keyEffectsOf(ctx, p, seen)
	s.findContext(ctx, p, seen)
	// A caret that blinks now says nothing of later.
	seen.deletesText = (at.element.ID != "" || at.window.Editor) && s.deletesText(ctx, p, seen)
	return seen, errors.Join(seen.refusePrivateKeys(), s.findPaste(ctx, p, seen))
}

// tab guesses the element that Tab or Shift+Tab leads to, or returns the zero Element.
func (o *forecaster) tab(ctx context.Context, from spot, back bool) screen.Element {
	driver, box := o.first.set.driver, from.element.Box
	step, beside := 1, image.Pt(box.Max.X+2*o.first.set.scale(), centre(box).Y)
	if back {
		step, beside.X = -1, box.Min.X-2*o.first.set.scale()
	}
	if from.element.Role == screen.RoleCell {
		if cell, _ := driver.ElementAt(ctx, from.window, beside); cell.Role == screen.RoleCell {
			return cell
		}
		return screen.Element{}
	}
	stops, known := o.stops[from.window.ID]
	if !known {
		controls, _ := driver.ControlsIn(ctx, from.window) // with none, nothing is foreseen
		stops = inReadingOrder(controls)
		o.stops = map[uint64][]screen.Element{from.window.ID: stops}
	}
	i := slices.IndexFunc(stops, func(stop screen.Element) bool { return stop.ID == from.element.ID })
	if i < 0 || i+step < 0 || i+step >= len(stops) {
		return screen.Element{}
	}
	return stops[i+step]
}

func inReadingOrder(controls []screen.Element) []screen.Element {
	stops := slices.DeleteFunc(controls, func(c screen.Element) bool { return !c.Focusable || c.Box.Empty() })
	slices.SortStableFunc(stops, func(a, b screen.Element) int { return cmp.Compare(centre(a.Box).Y, centre(b.Box).Y) })
	for rest := stops; len(rest) > 0; {
		n := 1
		for n < len(rest) && centre(rest[n].Box).Y < rest[0].Box.Max.Y {
			n++
		}
		slices.SortStableFunc(rest[:n], func(a, b screen.Element) int { return cmp.Compare(a.Box.Min.X, b.Box.Min.X) })
		rest = rest[n:]
	}
	return slices.CompactFunc(stops, func(a, b screen.Element) bool { return a.ID == b.ID })
}

// mayDiffer returns what the steps before a forecast one may change about it.
func (e *evidence) mayDiffer() tool.Changes {
	changes := tool.OtherTitle
	if !e.plan.usesPointer() {
		changes |= tool.OtherState // the click before may well have checked it
	}
	if e.spots[0].element.InSheet {
		changes |= tool.OtherContext // they fill its row, and a cell's name says which it is
	}
	return changes
}

// holds checks the windows and the pixels of a call that has had its turn come.
func (e *evidence) holds(inspected tool.Target) bool {
	now, ok := inspected.Evidence.(*evidence)
	if !ok || now.set != e.set || now.layout.Area != e.layout.Area || e.windowsDiffer(now.scene) != "" || e.elementsDiffer(now.scene, e.mayDiffer()) != "" {
		return false
	}
	shown := e.spots[0].element
	// The steps before change the pixels around a named element, as they should.
	named := shown.Name != "" || shown.TakesText()
	return named || !slices.ContainsFunc(e.patches, func(p patch) bool { return e.patchDiffers(p, now.picture, now.stack) })
}
