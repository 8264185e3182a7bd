package computer

import (
	"image"
	"math"
	"slices"

	"chaperone/agent/tool"
	"chaperone/computer/internal/likeness"
	"chaperone/computer/screen"
)

// patchReach is how far from the point pixels count, in logical pixels.
var patchReach = image.Pt(120, 40)

// barSize covers a desktop's bar, with its clock, in logical pixels.
const barSize = 48

// A patch is a part of one window whose pixels an approval is bound to.
type patch struct {
	window screen.Window
	point  image.Point
	area   image.Rectangle
	// exact makes a highlight count as a change.
	exact bool
}

func (e *evidence) choosePatches() (patches []patch) {
	at := e.spots[0]
	switch gesture := e.plan.target.Gesture; {
	case gesture == tool.Move || gesture == tool.Scroll || e.plan.heldBack:
		// These work nothing, and must be possible over a video.
	case e.plan.usesPointer():
		for i, end := range e.plan.ends() {
			patches = append(patches, e.patchAround(end, e.spots[i].window))
		}
	case e.menu.Menu && at.unread:
		// Only the highlight tells which item the keys would work.
		patches = []patch{{window: e.menu, point: centre(e.menu.Area), area: e.menu.Area.Intersect(e.layout.Area), exact: true}}
	case at.window.Unplaced && at.window.PID == 0:
		// Only the picture tells which window would get the keys.
		patches = []patch{{window: at.window, point: centre(e.layout.Area), area: e.layout.Area.Inset(barSize * e.set.scale())}}
	case e.menu.Menu || at.element.Multiline || e.shell():
	case !at.element.Box.Empty():
		patches = []patch{e.patchAround(centre(at.element.Box), at.window)}
	case e.set.pointer != nil && e.set.pointer.In(at.window.Content):
		// The field is most likely where the agent last clicked.
		patches = []patch{e.patchAround(*e.set.pointer, at.window)}
	}
	return slices.DeleteFunc(patches, func(p patch) bool { return p.area.Empty() })
}

func (e *evidence) patchAround(p image.Point, w screen.Window) patch {
	reach := patchReach.Mul(e.set.scale())
	area := image.Rectangle{Min: p.Sub(reach), Max: p.Add(reach)}.Intersect(e.layout.Area)
	if p.In(w.Content) {
		area = area.Intersect(w.Content)
	} else if w.ID != 0 {
		area = area.Intersect(w.Area)
	}
	return patch{window: w, point: p, area: area}
}

func (s *Set) scale() int { return max(1, int(math.Round(s.driver.Scale()))) }

// patchDiffers compares a patch with a later picture and the windows of that time.
func (e *evidence) patchDiffers(p patch, picture *image.RGBA, stack screen.Stack) bool {
	pair := likeness.Pair{Before: e.picture, After: picture, Area: p.area, Skip: slices.Concat(p.covered(e.stack), p.covered(stack))}
	if p.exact {
		return !pair.Equal()
	}
	return !pair.Alike(e.set.scale())
}

// covered returns the other windows that lie over the patch beside its point.
func (p patch) covered(stack screen.Stack) (areas []image.Rectangle) {
	for _, w := range stack {
		if w.ID == p.window.ID || p.window.Menu && sameMenu(w, p.window) {
			break
		}
		if w.Owner != screen.Own && !w.Invisible && (w.Tooltip || w.Menu || !p.point.In(w.Area)) {
			areas = append(areas, w.Area)
		}
	}
	return areas
}
