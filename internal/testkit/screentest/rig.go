package screentest

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

// timeout is long because only a failing case uses it up.
const timeout = 15 * time.Second

var (
	orange = color.RGBA{R: 240, G: 128, B: 16, A: 255}
	blue   = color.RGBA{R: 16, G: 64, B: 208, A: 255}
	black  = color.RGBA{A: 255}

	// inner lies within wide, and beside apart from it.
	wide   = image.Rect(60, 80, 460, 420)
	inner  = image.Rect(240, 200, 420, 380)
	beside = image.Rect(520, 80, 740, 300)
)

// A rig is one case's driver and desktop.
type rig struct {
	*testing.T
	system Fixture
	driver screen.Driver
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) soon(cond func() bool) bool { return screen.Poll(r.Context(), timeout, cond) }

func (r *rig) await(what string, cond func() bool) {
	r.Helper()
	if !r.soon(cond) {
		r.Fatalf("waited in vain for %s", what)
	}
}

func (r *rig) app() Target {
	return r.system.Show(r.T, Spec{Title: "Target", Area: wide, Colour: orange})
}

func (r *rig) other(area image.Rectangle, owner screen.Owner) Target {
	return r.system.Show(r.T, Spec{Title: "Other", Area: area, Colour: blue, Owner: owner})
}

func (r *rig) focused() screen.Window {
	r.Helper()
	w, err := r.driver.Focus()
	r.must(err)
	return w
}

func (r *rig) at(p image.Point) screen.Window {
	r.Helper()
	stack, err := r.driver.Windows()
	r.must(err)
	return stack.At(p)
}

func (r *rig) chords(text string) []tool.Chord {
	r.Helper()
	chords, err := tool.ParseChords(text)
	r.must(err)
	return chords
}

func (r *rig) press(text string) {
	r.Helper()
	chords := r.chords(text)
	if n, err := r.driver.Press(r.Context(), chords, 0); n != len(chords) || err != nil {
		r.Fatalf("pressed %d of %q: %v", n, text, err)
	}
}

func (r *rig) click(p image.Point) error {
	return r.driver.Point(r.Context(), screen.Stroke{Path: []image.Point{p}, Button: screen.Left, Clicks: 1})
}

func (r *rig) colourAt(p image.Point) color.RGBA {
	r.Helper()
	picture, err := r.driver.Capture(r.Context(), image.Rectangle{Min: p, Max: p.Add(image.Pt(2, 2))})
	r.must(err)
	return picture.RGBAAt(p.X, p.Y)
}

func (r *rig) awaitColour(p image.Point, want color.RGBA) {
	r.Helper()
	if !r.soon(func() bool { return r.colourAt(p) == want }) {
		r.Fatalf("the colour at %v is %v, want %v", p, r.colourAt(p), want)
	}
}

// expect waits for n events of a kind, and returns them. More are a failure.
func (r *rig) expect(w Target, kind Kind, n int) []Event {
	r.Helper()
	r.soon(func() bool { return len(w.only(kind)) >= n })
	events := w.only(kind)
	if len(events) != n {
		r.Fatalf("want %d of %q, and the window got %+v", n, kind, w.Events())
	}
	return events
}

func (r *rig) expectText(w Target, want string) {
	r.Helper()
	r.soon(func() bool { return len(w.text()) >= len(want) })
	if got := w.text(); got != want {
		r.Fatalf("the window got %q, want %q", got, want)
	}
}

func (r *rig) expectNoPresses(w Target) {
	r.Helper()
	r.driver.Drain(r.Context())
	if got := w.only(ButtonDown, KeyDown, Text); len(got) > 0 {
		r.Errorf("the window got %+v", got)
	}
}

func (r *rig) expectNothingHeld(w Target) {
	r.Helper()
	held := func() []string {
		if r.system.Held == nil {
			return w.held()
		}
		return append(w.held(), r.system.Held(r.T)...)
	}
	if !r.soon(func() bool { return len(held()) == 0 }) {
		r.Errorf("still held: %q", held())
	}
}

func (w Target) centre() image.Point { return w.Area.Min.Add(w.Area.Size().Div(2)) }

func (w Target) point(x, y int) image.Point { return w.Area.Min.Add(image.Pt(x, y)) }

func (w Target) only(kinds ...Kind) []Event {
	return slices.DeleteFunc(slices.Clone(w.Events()), func(e Event) bool { return !slices.Contains(kinds, e.Kind) })
}

func (w Target) text() string {
	var text strings.Builder
	for _, e := range w.only(KeyDown, Text) {
		text.WriteString(e.Text)
	}
	return text.String()
}

// keys lists the presses of keys other than modifiers, as in "ctrl+a".
func (w Target) keys() (keys []string) {
	for _, e := range w.only(KeyDown) {
		if e.Key != "" && !tool.IsModifier(e.Key) {
			keys = append(keys, strings.TrimPrefix(e.Modifiers+"+"+e.Key, "+"))
		}
	}
	return keys
}

// held lists what the window saw go down and not up.
func (w Target) held() (held []string) {
	buttons := map[screen.Button]string{screen.Left: "left button", screen.Middle: "middle button", screen.Right: "right button"}
	for _, e := range w.only(ButtonDown, ButtonUp, KeyDown, KeyUp) {
		name := e.Key + buttons[e.Button]
		held = slices.DeleteFunc(held, func(other string) bool { return other == name })
		if name != "" && (e.Kind == ButtonDown || e.Kind == KeyDown) {
			held = append(held, name)
		}
	}
	return held
}
