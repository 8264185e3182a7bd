package browser

import (
	"context"
	"errors"
	"slices"
	"time"

	"chaperone/agent/tool"
	"chaperone/browser/internal/page"
)

// forecastLimit is how long a card may be kept back for the steps after its first.
const forecastLimit = 5 * time.Second

// forecastTools are the tools that a run of steps is made of.
var forecastTools = []string{"left_click", "double_click", "triple_click", "form_input", "type", "key"}

var errNoForecast = errors.New("what the call will touch is not in view, or not known")

// An expectedPage is the page as a later call is expected to find it.
type expectedPage struct {
	// focus is the element that will have the focus, or zero if that is not known.
	focus page.Element
}

// Forecast implements [tool.Forecaster]. It goes as far as the calls click, fill in
// and type on elements that are in view. Keys are bound to the element that the
// call before leaves the focus on.
func (s *Set) Forecast(ctx context.Context, first tool.Target, calls []tool.Call) (forecasts []tool.Forecast) {
	last, ok := first.Evidence.(*plan)
	if !ok || last.Set != s || last.spot == nil || last.target.Frame == nil || !slices.Contains(forecastTools, last.name) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, forecastLimit)
	defer cancel()
	for _, call := range calls {
		p, err := last.next(ctx, call)
		if err != nil {
			break
		}
		forecasts, last = append(forecasts, tool.Forecast{Target: p.target, MayDiffer: p.mayDiffer()}), p
	}
	return tool.InTurn(first, forecasts)
}

// next plans the call that follows this one, on the same frame.
func (p *plan) next(ctx context.Context, call tool.Call) (*plan, error) {
	r, err := p.read(call)
	if err != nil {
		return nil, err
	}
	_, click := clicks[r.name]
	atPointer := click && r.Ref == "" && r.X == nil
	if !slices.Contains(forecastTools, r.name) || atPointer || p.target.Effect != "" {
		return nil, errNoForecast
	}
	next := &plan{Set: p.Set, request: r, browser: p.browser, expectedPage: &expectedPage{p.focusAfter(ctx)}}
	if next.tab, err = next.chooseTab(ctx); err != nil {
		return nil, err
	}
	if err := handlers[r.name].measure(next, ctx); err != nil {
		return nil, err
	}
	if err := next.measureContext(ctx); err != nil {
		return nil, err
	}
	next.target.Frame = p.target.Frame
	if next.tab != p.tab || next.mark(p.target.Frame).Empty() {
		return nil, errNoForecast
	}
	return next, nil
}

// focusAfter returns the element that the plan leaves the focus on, or zero.
func (p *plan) focusAfter(ctx context.Context) page.Element {
	at := *p.spot
	if p.chords == nil {
		// A button may send the focus anywhere, and a click on a select opens its list.
		kind := at.Facts.Kind
		if kind == page.TextField || kind == page.Toggle || p.name == "form_input" && kind != page.CustomList {
			return at.Element
		}
		return page.Element{}
	}
	for _, chord := range p.chords {
		switch {
		case has(chord, "tab") && !has(chord, "ctrl", "alt", "super") && at.Facts.Kind != page.ValueField: // a date has stops within it
			stops, err := at.Element.TabStops(ctx, []int{tabStep(chord)})
			if err != nil || stops[0].ID == 0 || stops[0].Frame {
				return page.Element{}
			}
			at = stops[0]
		case at.Facts.Kind == page.Toggle && chord.Equal(tool.Chord{"space"}):
		case sameFocus(at.Facts, []tool.Chord{chord, chord}) == 1:
			return page.Element{}
		}
	}
	return at.Element
}

// onExpectedFocus is onFocus for a call whose turn has not come.
func (p *plan) onExpectedFocus(ctx context.Context) error {
	if p.expectedPage.focus.Doc == nil {
		return errNoForecast
	}
	spot, err := p.aim(ctx, p.expectedPage.focus)
	if err == nil {
		p.setElement(spot, p.tab.Focus, "")
	}
	return err
}

// mayDiffer returns what the steps before a forecast one may change about it.
func (p *plan) mayDiffer() (changes tool.Changes) {
	if p.target.Gesture != tool.Click {
		changes |= tool.OtherState // they may well have checked it, or opened its suggestions
	}
	// With no name to go by, as on a map, the place within the element is what was approved.
	if p.X == nil || p.spot.Facts.Name != "" {
		changes |= tool.Moved
	}
	return changes
}
