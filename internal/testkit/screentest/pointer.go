package screentest

import (
	"errors"
	"image"
	"slices"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

func move(r *rig) {
	w := r.app()
	for _, p := range []image.Point{w.point(31, 47), w.point(32, 48), w.centre()} {
		r.must(r.driver.Point(r.Context(), screen.Stroke{Path: []image.Point{p}}))
		r.await("the pointer at "+p.String(), func() bool {
			return slices.ContainsFunc(w.only(Motion), func(e Event) bool { return e.At == p })
		})
	}
	r.expectNoPresses(w)
}

func click(r *rig) {
	w := r.app()
	var want []Event
	for i, s := range []screen.Stroke{{Button: screen.Left, Clicks: 1}, {Button: screen.Right, Clicks: 1}, {Button: screen.Middle, Clicks: 1}, {Button: screen.Left, Clicks: 3}} {
		s.Path = []image.Point{w.point(41+50*i, 63)}
		r.must(r.driver.Point(r.Context(), s))
		for range s.Clicks {
			want = append(want, Event{Kind: ButtonDown, At: s.Path[0], Button: s.Button}, Event{Kind: ButtonUp, At: s.Path[0], Button: s.Button})
		}
	}
	r.expect(w, ButtonUp, len(want)/2)
	if got := w.only(ButtonDown, ButtonUp); !slices.Equal(got, want) {
		r.Errorf("the window got %+v, want %+v", got, want)
	}
}

func clickWithModifiers(r *rig) {
	w := r.app()
	r.must(r.driver.Point(r.Context(), screen.Stroke{Path: []image.Point{w.centre()}, Button: screen.Left, Clicks: 1, Modifiers: tool.Chord{"ctrl", "shift"}}))
	if e := r.expect(w, ButtonDown, 1)[0]; e.Modifiers != "ctrl+shift" {
		r.Errorf("the window got %+v", e)
	}
	r.expectNothingHeld(w)
}

func wheel(r *rig) {
	w := r.app()
	ways := []screen.Button{screen.WheelUp, screen.WheelDown, screen.WheelLeft, screen.WheelRight}
	for _, way := range ways {
		r.must(r.driver.Point(r.Context(), screen.Stroke{Path: []image.Point{w.centre()}, Button: way, Clicks: 2}))
	}
	for i, e := range r.expect(w, ButtonDown, 2*len(ways)) {
		if e.Button != ways[i/2] || e.At != w.centre() {
			r.Errorf("notch %d is %+v", i, e)
		}
	}
}

func drag(r *rig) {
	w := r.app()
	path := []image.Point{w.point(30, 30), w.point(200, 40), w.point(210, 180)}
	r.must(r.driver.Point(r.Context(), screen.Stroke{Path: path, Button: screen.Left}))
	up, down := r.expect(w, ButtonUp, 1)[0], r.expect(w, ButtonDown, 1)[0]
	events := w.Events()
	between := events[slices.Index(events, down):slices.Index(events, up)]
	if down.At != path[0] || up.At != path[2] || !slices.ContainsFunc(between, func(e Event) bool { return e.Kind == Motion && e.At != up.At && e.At != down.At }) {
		r.Errorf("along %v the window got %+v", path, events)
	}
}

func coveredClick(r *rig) {
	w := r.app()
	approved := r.at(w.centre())
	other := r.other(beside, screen.Application)
	err := r.driver.Point(r.Context(), screen.Stroke{Path: []image.Point{other.centre()}, Button: screen.Left, Clicks: 1, On: &approved})
	if !errors.Is(err, screen.ErrCovered) {
		r.Errorf("a click on another window than the approved one gave %v", err)
	}
	r.expectNoPresses(other)
}

func forwardInput(r *rig) {
	w := r.app()
	for _, in := range []tool.Input{
		{Kind: tool.TextInput, Text: "hi"},
		{Kind: tool.KeyInput, Keys: tool.Chord{"enter"}},
		{Kind: tool.PointerDown, At: w.centre(), Button: "left", Keys: tool.Chord{"shift"}},
	} {
		r.must(r.driver.ForwardInput(r.Context(), in))
	}
	r.expectText(w, "hi\n")
	if e := r.expect(w, ButtonDown, 1)[0]; e.At != w.centre() || e.Modifiers != "shift" || len(w.only(ButtonUp)) > 0 {
		r.Errorf("the window got %+v", w.Events())
	}
	r.must(r.driver.ReleaseInput())
	r.expectNothingHeld(w)
}
