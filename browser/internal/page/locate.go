package page

import (
	"context"
	"image"
	"math"
	"time"
)

// A Point is in the CSS pixels of a viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// PointOf returns the Point of a pixel.
func PointOf(p image.Point) Point { return Point{float64(p.X), float64(p.Y)} }

// Pixel returns the pixel that holds the point.
func (p Point) Pixel() image.Point { return image.Pt(int(math.Floor(p.X)), int(math.Floor(p.Y))) }

// A Box is in the CSS pixels of a viewport.
type Box struct{ Left, Top, Right, Bottom float64 }

// Pixels returns the pixels that the box covers.
func (b Box) Pixels() image.Rectangle {
	return image.Rect(int(math.Round(b.Left)), int(math.Round(b.Top)), int(math.Round(b.Right)), int(math.Round(b.Bottom)))
}

// A Kind is the way in which an element takes a value.
type Kind string

// The kinds. An element that takes no value has the empty Kind.
const (
	TextField  Kind = "text"
	Toggle     Kind = "toggle"
	Select     Kind = "select"
	CustomList Kind = "list"
	ValueField Kind = "value" // a date, time, colour or range
	FileField  Kind = "file"
)

// Facts say what an element is, and what input on it would do.
type Facts struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Shown is the element's visible text, if its name says something else.
	Shown     string `json:"shown"`
	Kind      Kind   `json:"kind"`
	Site      string `json:"site"`
	Insecure  bool   `json:"insecure"`
	Password  bool   `json:"password"`
	Multiline bool   `json:"multiline"`
	Disabled  bool   `json:"disabled"`
	Checked   bool   `json:"checked"`
	Multiple  bool   `json:"multiple"`
	Expanded  bool   `json:"expanded"`
	// Number marks a field that drops what is no part of a number, and Code that of a code editor.
	Number bool `json:"number"`
	Code   bool `json:"code"`
	// Mixed marks a checkbox that is partly checked, and Suggests a field with a list of options.
	Mixed    bool `json:"mixed"`
	Suggests bool `json:"suggests"`
	// Shell marks a terminal, and Icon names the picture on a control with no words.
	Shell bool   `json:"shell"`
	Icon  string `json:"icon"`
	// Link is the address of the link that it is or lies in.
	Link string `json:"link"`
	// Form is where its form goes, and Submit names the button that sends it.
	Form   string `json:"form"`
	Submit string `json:"submit"`
	// Submits says that the element is that button.
	Submits bool `json:"submits"`
}

// An Obstacle is why a click cannot reach an element.
type Obstacle string

// The obstacles.
const (
	Hidden  Obstacle = "hidden"
	Outside Obstacle = "outside"
	Covered Obstacle = "covered"
	// Filled means that other controls within it take every click.
	Filled Obstacle = "filled"
)

// A Spot is an element as measured, in the coordinates of the tab's viewport.
type Spot struct {
	Element  Element `json:"-"`
	ID       int
	Facts    Facts
	Point    Point
	Box      Box
	Frame    bool
	Obstacle Obstacle
	Cover    struct{ Role, Name string }
}

func (d *Doc) spot(found Spot, err error) (Spot, error) {
	found.Element = Element{d, found.ID}
	return found, err
}

// A frameView says where a frame's coordinates lie in its parent's.
type frameView struct {
	Origin   Point
	Scale    float64
	Box      Box
	Obstacle Obstacle
	Cover    struct{ Role, Name string }
}

func (e Element) frameView(ctx context.Context, through *Point) (frameView, error) {
	return call[frameView](ctx, e.Doc, "frameView", struct {
		ID    int    `json:"id"`
		Point *Point `json:"point"`
	}{e.ID, through})
}

func (v frameView) out(p Point) Point {
	return Point{v.Origin.X + p.X*v.Scale, v.Origin.Y + p.Y*v.Scale}
}

// outBox returns the part of a box that the frame shows.
func (v frameView) outBox(b Box) Box {
	from, to := v.out(Point{b.Left, b.Top}), v.out(Point{b.Right, b.Bottom})
	return Box{max(from.X, v.Box.Left), max(from.Y, v.Box.Top), min(to.X, v.Box.Right), min(to.Y, v.Box.Bottom)}
}

// lift brings a spot from its document's coordinates to the tab's. With reach,
// it also checks that nothing covers its point in the documents around it.
func (s Spot) lift(ctx context.Context, reach bool) (Spot, error) {
	for owner := s.Element.Doc.parent(); owner.Doc != nil; owner = owner.Doc.parent() {
		var through *Point
		if reach && s.Obstacle == "" {
			through = &s.Point
		}
		view, err := owner.frameView(ctx, through)
		if err != nil {
			return s, err
		}
		if view.Obstacle != "" {
			s.Obstacle, s.Cover = view.Obstacle, view.Cover
		}
		s.Point, s.Box = view.out(s.Point), view.outBox(s.Box)
	}
	return s, nil
}

// Aim finds a point at which a click reaches the element, scrolling if it has
// to. It waits while the page moves, and then reports any Obstacle in the Spot.
func (e Element) Aim(ctx context.Context) (Spot, error) {
	alignments := []string{"center", "start", "end", "center"}
	patience := deadlineIn(2 * time.Second)
	for align := ""; ; {
		spot, err := e.aim(ctx, align)
		if err != nil || spot.Obstacle == "" && !spot.Facts.Disabled && align == "" {
			return spot, err
		}
		moving, err := e.Doc.awaitDrawOutwards(ctx)
		if err != nil {
			return spot, err
		}
		switch {
		case align != "":
			align = "" // measure again, now that every frame has scrolled
		case spot.Obstacle != "" && spot.Obstacle != Hidden && len(alignments) > 0:
			align, alignments = alignments[0], alignments[1:]
		case !moving || !patience.pending():
			return spot, nil
		}
	}
}

func (e Element) aim(ctx context.Context, align string) (Spot, error) {
	spot, err := e.Doc.spot(call[Spot](ctx, e.Doc, "aim", struct {
		ID    int    `json:"id"`
		Align string `json:"align"`
	}{e.ID, align}))
	if err != nil {
		return spot, err
	}
	return spot.lift(ctx, true)
}

// AimInPlace is Aim for the page as it stands: it neither scrolls nor waits.
func (e Element) AimInPlace(ctx context.Context) (Spot, error) { return e.aim(ctx, "") }

// ScrollTo brings the element to the middle of the view.
func (e Element) ScrollTo(ctx context.Context) error {
	_, err := e.aim(ctx, "center")
	return err
}

// awaitDrawOutwards lets a document draw, and then each one around it.
func (d *Doc) awaitDrawOutwards(ctx context.Context) (moving bool, err error) {
	for ; d != nil && err == nil; d = d.parent().Doc {
		var own bool
		own, err = d.AwaitDraw(ctx)
		moving = moving || own
	}
	return moving, err
}

// Describe measures the element where it is.
func (e Element) Describe(ctx context.Context) (Spot, error) { return e.measure(ctx, "describe") }

// Field measures the field that the element is, labels or wraps.
func (e Element) Field(ctx context.Context) (Spot, error) { return e.measure(ctx, "field") }

func (e Element) measure(ctx context.Context, function string) (Spot, error) {
	spot, err := e.Doc.spot(call[Spot](ctx, e.Doc, function, idArgs{e.ID}))
	if err != nil {
		return spot, err
	}
	return spot.lift(ctx, false)
}

// At measures the element that a click at a point would work.
func (t *Tab) At(ctx context.Context, p Point) (Spot, error) {
	spot, err := onMain(ctx, t, func(d *Doc) (Spot, error) {
		local := p
		return d.descend(ctx, func(d *Doc, through *frameView) (Spot, error) {
			if through != nil {
				local = Point{(local.X - through.Origin.X) / through.Scale, (local.Y - through.Origin.Y) / through.Scale}
			}
			return d.spot(call[Spot](ctx, d, "at", local))
		})
	})
	spot.Point = p
	return spot, err
}

// Focus measures the element that keys would go to.
func (t *Tab) Focus(ctx context.Context) (Spot, error) {
	return onMain(ctx, t, func(d *Doc) (Spot, error) {
		return d.descend(ctx, func(d *Doc, _ *frameView) (Spot, error) { return d.spot(call[Spot](ctx, d, "focus", struct{}{})) })
	})
}

// descend follows a choice of element down through frames.
func (d *Doc) descend(ctx context.Context, pick func(*Doc, *frameView) (Spot, error)) (Spot, error) {
	var through *frameView
	for {
		spot, err := pick(d, through)
		if err != nil {
			return spot, err
		}
		if !spot.Frame {
			return spot.lift(ctx, false)
		}
		view, err := spot.Element.frameView(ctx, nil)
		if err != nil {
			return spot, err
		}
		if d, err = spot.Element.content(ctx); err != nil {
			return spot, err
		}
		through = &view
	}
}

// TabStops guesses which elements the focus reaches from this one after so
// many presses of Tab each, backwards if negative. It leaves out where they lie.
func (e Element) TabStops(ctx context.Context, steps []int) ([]Spot, error) {
	stops, err := call[[]Spot](ctx, e.Doc, "tabStops", struct {
		ID    int   `json:"id"`
		Steps []int `json:"steps"`
	}{e.ID, steps})
	for i, stop := range stops {
		stops[i].Element = Element{e.Doc, stop.ID}
	}
	return stops, err
}
