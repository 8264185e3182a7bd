package quartz

import (
	"fmt"
	"image"
	"slices"

	"chaperone/computer/screen"
	"chaperone/computer/screen/controltree"
)

// A fakeElement is shaped as AppKit and WebKit are documented to describe theirs. Its box is in points.
type fakeElement struct {
	box      image.Rectangle
	values   map[string]axValue
	links    map[string][]*fakeElement
	windowID uint64
}

// el takes further text attributes as names and values in turn.
func el(role string, box image.Rectangle, texts ...string) *fakeElement {
	e := &fakeElement{box: box, links: map[string][]*fakeElement{}, values: map[string]axValue{
		"AXRole":     {known: true, text: role},
		"AXPosition": {known: true, point: point{float64(box.Min.X), float64(box.Min.Y)}},
		"AXSize":     {known: true, size: size{float64(box.Dx()), float64(box.Dy())}},
	}}
	for i := 0; i < len(texts); i += 2 {
		e.values[texts[i]] = axValue{known: true, text: texts[i+1]}
	}
	return e
}

func (e *fakeElement) with(name string, number float64) *fakeElement {
	e.values[name] = axValue{known: true, number: number}
	return e
}

func (e *fakeElement) link(name string, others ...*fakeElement) *fakeElement {
	e.links[name] = others
	return e
}

func (e *fakeElement) holding(children ...*fakeElement) *fakeElement {
	for _, child := range children {
		child.link("AXParent", e)
	}
	return e.link("AXChildren", children...)
}

func (e *fakeElement) numbered(id uint64) *fakeElement {
	e.windowID = id
	return e
}

// at takes the first of two children to be on top.
func (e *fakeElement) at(p image.Point) *fakeElement {
	for _, child := range e.links["AXChildren"] {
		if found := child.at(p); found != nil {
			return found
		}
	}
	if p.In(e.box) {
		return e
	}
	return nil
}

// A fakeAX gives a new ref each time, as the system does.
type fakeAX struct {
	given   []*fakeElement
	stalled bool
	// messages counts the questions to the application, and open the trees that are not closed.
	messages, open int
}

func (f *fakeAX) reader(app *fakeElement) *controltree.Reader {
	return controltree.NewReader(func(w screen.Window) (controltree.Tree, error) {
		f.open++
		return openTree(f, f.give(app), w, 2)
	})
}

func (f *fakeAX) give(e *fakeElement) ref {
	if e == nil {
		return 0
	}
	f.given = append(f.given, e)
	return ref(len(f.given))
}

func (f *fakeAX) ask(object ref) (*fakeElement, error) {
	if f.messages++; f.stalled {
		return &fakeElement{}, screen.ErrStalled
	}
	return f.given[object-1], nil
}

func (f *fakeAX) values(object ref, names ...string) (map[string]axValue, error) {
	e, err := f.ask(object)
	values := map[string]axValue{}
	for _, name := range names {
		if values[name] = e.values[name]; len(e.links[name]) > 0 {
			values[name] = axValue{known: true, element: f.give(e.links[name][0])}
		}
	}
	return values, err
}

func (f *fakeAX) items(object ref, name string, limit int) (first []ref, total int, _ error) {
	e, err := f.ask(object)
	for _, item := range slices.Clip(e.links[name])[:min(limit, len(e.links[name]))] {
		first = append(first, f.give(item))
	}
	return first, len(e.links[name]), err
}

func (f *fakeAX) elementAt(application ref, p point) (ref, error) {
	app, err := f.ask(application)
	return f.give(app.at(image.Pt(int(p.X), int(p.Y)))), err
}

func (f *fakeAX) identity(object ref) string { return fmt.Sprintf("%p", f.given[object-1]) }
func (f *fakeAX) windowID(object ref) uint64 { return f.given[object-1].windowID }
func (f *fakeAX) close()                     { f.open-- }
