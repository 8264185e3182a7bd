package computer

import (
	"image"
	"maps"
	"slices"
	"strings"
	"sync"

	"chaperone/computer/screen"
)

// edgeWidth is the most that counts as a window's edge or title bar, in logical pixels.
const edgeWidth = 32

// privateAreas are the places that the user has made private, with the parts of
// windows that lay in them. It may be used from any goroutine.
type privateAreas struct {
	mu     sync.Mutex
	places []image.Rectangle
	// parts has those of every area so far, as a later run can have the area again.
	parts map[image.Rectangle][]part
	// viewed is where the windows were in the last View, which the user draws on.
	viewed screen.Stack
	// apps are the private applications, as [screen.FoldName] writes them.
	apps []string
}

// A part is what a private area covered of a window, wherever that is now.
type part struct {
	window uint64
	// size is the window's at the time, and box is relative to its corner.
	size image.Point
	box  image.Rectangle
	// edge marks a strip along one of the window's sides.
	edge bool
}

// in returns where the part is in the window as that is now. A window of another
// size has laid itself out anew, so only its edges are where they were.
func (p part) in(w screen.Window) image.Rectangle {
	size := w.Area.Size()
	box := image.Rectangle{Max: size}
	switch wide := p.box.Dx() > p.box.Dy(); {
	case size == p.size:
		box = p.box
	case !p.edge:
	case wide && p.box.Min.Y == 0:
		box.Max.Y = p.box.Dy()
	case wide:
		box.Min.Y = size.Y - p.box.Dy()
	case p.box.Min.X == 0:
		box.Max.X = p.box.Dx()
	default:
		box.Min.X = size.X - p.box.Dx()
	}
	return box.Add(w.Area.Min)
}

// partsIn returns what an area covers of the windows that show in it or lie wholly in it.
func partsIn(area image.Rectangle, stack screen.Stack, scale int) (parts []part) {
	for i, w := range stack {
		box := area.Intersect(w.Area)
		if w.Owner != screen.Application || w.Unplaced || w.Invisible || box != w.Area && len(uncovered(box, stack[:i])) == 0 {
			continue
		}
		p := part{window: w.ID, size: w.Area.Size(), box: box.Sub(w.Area.Min)}
		if p.box.Dx() > p.box.Dy() {
			p.edge = p.box.Dy() <= edgeWidth*scale && (p.box.Min.Y == 0 || p.box.Max.Y == p.size.Y)
		} else {
			p.edge = p.box.Dx() <= edgeWidth*scale && (p.box.Min.X == 0 || p.box.Max.X == p.size.X)
		}
		p.edge = p.edge && box != w.Area
		parts = append(parts, p)
	}
	return parts
}

// set takes the windows from the last View or, if there was none, from now.
func (a *privateAreas) set(places []image.Rectangle, now screen.Stack, scale int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.viewed != nil {
		now = a.viewed
	}
	if a.parts == nil {
		a.parts = map[image.Rectangle][]part{}
	}
	for _, place := range places {
		if !slices.Contains(a.places, place) {
			a.parts[place] = slices.Concat(a.parts[place], partsIn(place, now, scale))
		}
	}
	a.places = places
}

func (a *privateAreas) noteView(stack screen.Stack) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.viewed = stack
}

func (a *privateAreas) inherit(earlier *privateAreas) {
	earlier.mu.Lock()
	defer earlier.mu.Unlock()
	a.parts = maps.Clone(earlier.parts)
}

func (a *privateAreas) exist() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.places) > 0
}

// of returns the private parts of one window, covered or not.
func (a *privateAreas) of(w screen.Window) (boxes []image.Rectangle) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, place := range a.places {
		for _, p := range a.parts[place] {
			if p.window == w.ID {
				boxes = append(boxes, p.in(w))
			}
		}
	}
	return boxes
}

// on returns all that is private on a screen with these windows.
func (a *privateAreas) on(stack screen.Stack) []image.Rectangle {
	a.mu.Lock()
	boxes := slices.Clone(a.places)
	a.mu.Unlock()
	for i, w := range stack {
		for _, box := range a.of(w) {
			boxes = append(boxes, uncovered(box, stack[:i])...)
		}
	}
	return boxes
}

// visible returns what the areas leave of a window.
func (a *privateAreas) visible(w screen.Window, stack screen.Stack) []image.Rectangle {
	rest := []image.Rectangle{w.Area}
	for _, box := range slices.Concat(a.on(stack), a.of(w)) {
		rest = screen.Without(rest, box)
	}
	return rest
}

func (a *privateAreas) setApps(names []string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.apps = nil
	for _, name := range names {
		a.apps = append(a.apps, screen.FoldName(name))
	}
}

// hides reports whether an application with any of these names is private.
func (a *privateAreas) hides(names ...string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.ContainsFunc(names, func(name string) bool {
		return name != "" && (slices.Contains(a.apps, screen.FoldName(name)) || slices.Contains(a.apps, screen.FoldName(name[strings.LastIndex(name, ".")+1:])))
	})
}

// between returns all that can have been private at a moment between two lists of the windows.
func (a *privateAreas) between(before, after screen.Stack) []image.Rectangle {
	boxes := slices.Concat(a.on(before), a.on(after))
	for _, was := range before {
		for _, is := range after {
			if is.ID == was.ID && is.Area != was.Area && len(a.of(is)) > 0 {
				boxes = append(boxes, was.Area.Union(is.Area))
			}
		}
	}
	return boxes
}
