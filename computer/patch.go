package computer

import (
	"context"
	"image"
	"math"
	"slices"
	"time"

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
	// isContext marks one that stands for a row or a dialog.
	isContext bool
}

func (e *evidence) choosePatches() (patches []patch) {
	at := e.spots[0]
	switch {
	case e.plan.worksNothing():
	case e.plan.usesPointer():
		for i, end := range e.plan.ends() {
			around := e.patchAround(end, e.spots[i].window)
			if button := e.spots[i].element; button.InBar && button.Name != "" && end.In(button.Box) {
				around.area = around.area.Intersect(button.Box) // Its neighbours follow the selection, often late.
			}
			patches = append(patches, around, e.contextPatch(end, e.spots[i]))
		}
	case e.menu.Menu && at.unread:
		// Only the highlight tells which item the keys would work.
		patches = []patch{{window: e.menu, point: centre(e.menu.Area), area: e.menu.Area.Intersect(e.layout.Area), exact: true}}
	case at.window.Unplaced && at.window.PID == 0:
		// Only the picture tells which window would get the keys.
		patches = []patch{{window: at.window, point: centre(e.layout.Area), area: e.layout.Area.Inset(barSize * e.set.scale())}}
	case e.menu.Menu || at.element.Multiline || e.shell():
	case !at.around.read && e.set.isDialog(at.window):
		patches = []patch{e.contextPatch(centre(at.window.Content), at)}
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

// formReach is how far above a button its form is taken to go, in logical pixels.
const formReach = 130

// contextPatch stands for the context that an application does not tell: the
// dialog, or the row, or for a control that is in no list also what is above it.
func (e *evidence) contextPatch(p image.Point, at spot) patch {
	w, scale := at.window, e.set.scale()
	if at.around.read && at.element.ID != "" || w.Popup || w.Unplaced || !p.In(w.Content) {
		return patch{}
	}
	area := w.Content.Intersect(e.layout.Area)
	row := likeness.RowAt(e.picture, area, p, scale)
	switch listed := likeness.IsRepeated(e.picture, area, row, p, scale); {
	case e.set.isDialog(w) && !listed:
		row = area
	case !listed && !e.forecast:
		row.Min.Y -= formReach * scale
	}
	return patch{window: w, point: p, area: row.Intersect(area), isContext: true}
}

// confirmPatches compares the patches with the screen.
func (e *evidence) confirmPatches(ctx context.Context, stack screen.Stack) error {
	for _, p := range e.patches {
		picture, err := e.set.capture(ctx, p.area)
		if err != nil {
			return err
		}
		if e.patchDiffers(p, picture, stack) {
			return errDrawnDifferently
		}
	}
	return nil
}

var errDrawnDifferently = changed("what is drawn there is different")

// watchTime sees a clock tick twice.
const watchTime, watchStep = 2200 * time.Millisecond, 80 * time.Millisecond

// findMoving watches the patches for clocks, spinners and videos, and reports
// whether it found any. What is right under the pointer never counts as one.
func (e *evidence) findMoving(ctx context.Context) bool {
	i := slices.IndexFunc(e.patches, func(p patch) bool { return p.isContext })
	if i < 0 || e.moving != nil {
		return false
	}
	var area image.Rectangle
	for _, p := range e.patches {
		area = area.Union(p.area)
	}
	motion := likeness.Motion{Scale: e.set.scale()}
	screen.PollEvery(ctx, watchStep, watchTime, func() bool {
		picture, err := e.set.capture(ctx, area)
		return err != nil || motion.Add(picture)
	})
	e.moving = motion.Areas()
	for _, end := range e.plan.ends() {
		reach := image.Pt(40, 12).Mul(e.set.scale())
		e.moving = screen.Without(e.moving, image.Rectangle{Min: end.Sub(reach), Max: end.Add(reach)})
	}
	return len(e.moving) > 0
}

func (s *Set) scale() int { return max(1, int(math.Round(s.driver.Scale()))) }

// patchDiffers compares a patch with a later picture and the windows of that time.
func (e *evidence) patchDiffers(p patch, picture *image.RGBA, stack screen.Stack) bool {
	pair := likeness.Pair{Before: e.picture, After: picture, Area: p.area, Skip: slices.Concat(p.covered(e.stack), p.covered(stack), e.moving)}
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
