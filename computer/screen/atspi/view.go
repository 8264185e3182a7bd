package atspi

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	"chaperone/computer/screen"
)

const maxScale = 3

// A view is the part of an application's tree that one window shows.
type view struct {
	*query
	window screen.Window
	// top is the window's node. A menu has items instead, the innermost first.
	top   *node
	items []*node
	// scale is the number of screen pixels to one of the toolkit's. It is 0
	// where the toolkit's coordinates cannot be turned into the screen's.
	scale float64
}

func (q *query) view(w screen.Window) (*view, error) {
	v := &view{query: q, window: w}
	q.inWindow = w.Scale != 0
	if tops := q.toplevels(w.PID); w.Menu {
		if v.findItems(tops); v.items == nil && len(tops) > 0 {
			v.findItems(q.looseMenus(tops[0]))
		}
	} else if w.Unplaced {
		v.top = first(tops, func(top *node) bool { return top.windowID() == w.ID })
	} else {
		v.findTop(tops)
	}
	if v.top == nil && v.items == nil {
		return nil, cmp.Or(q.err(), screen.ErrUnreadable)
	}
	return v, nil
}

// findTop knows a window by its place, then by its title, and gives up on a tie.
func (v *view) findTop(tops []*node) {
	best := 1
	for _, top := range tops {
		box := v.extents(top)
		score, scale := 0, fit(box, v.window)
		if top.toolkit == gtk4 || v.inWindow {
			scale, top.shift = fitBySize(box, v.window)
		}
		if scale > 0 {
			score += 4
		}
		if v.window.Title != "" && v.name(top.ref) == strings.TrimSpace(v.window.Title) {
			score += 2
		}
		if score > best {
			best, v.top, v.scale = score, top, scale
		} else if score == best {
			v.top = nil
		}
	}
}

// scales lists those that a window's toolkit may have. Under Xwayland one that
// scales nothing itself can be left small, or be drawn for the next whole scale.
func scales(w screen.Window) []float64 {
	if w.Scale != 0 {
		return []float64{w.Scale, w.Scale / math.Ceil(w.Scale)}
	}
	return []float64{1, 2, maxScale}
}

func scaled(r image.Rectangle, scale float64) image.Rectangle {
	by := func(n int) int { return int(math.Round(float64(n) * scale)) }
	return image.Rect(by(r.Min.X), by(r.Min.Y), by(r.Max.X), by(r.Max.Y))
}

// pixels returns a length of the toolkit's in the screen's pixels.
func (v *view) pixels(length int) int { return int(math.Round(float64(length) * v.scale)) }

// inNode returns a point of the screen in a node's own coordinates.
func (v *view) inNode(p image.Point, n *node) image.Point {
	scale, zoom := cmp.Or(v.scale, 1), cmp.Or(n.zoom, 1)
	return image.Pt(int((float64(p.X)/scale-float64(n.shift.X))*zoom), int((float64(p.Y)/scale-float64(n.shift.Y))*zoom))
}

// fit returns the scale at which a box is the window, or 0.
func fit(box image.Rectangle, w screen.Window) float64 {
	for _, scale := range scales(w) {
		box, slack := scaled(box, scale), int(2*scale)
		for _, area := range []image.Rectangle{w.Area, w.Content} {
			if !box.Empty() && box.In(area.Inset(-slack)) && area.Inset(slack).In(box) {
				return scale
			}
		}
	}
	return 0
}

// fitBySize is fit for a box that has no place, and also returns the shift that gives it one.
func fitBySize(box image.Rectangle, w screen.Window) (scale float64, shift image.Point) {
	// What a toolkit draws around a window: GTK where it can have no shadow, and Qt under Wayland.
	const widestBorder, tallestTitle = 6, 50
	if box.Empty() || w.Unplaced {
		return 0, shift
	}
	for _, scale := range scales(w) {
		surface, inside := scaled(w.Surface, 1/scale), scaled(cmp.Or(w.Unshadowed, w.Content), 1/scale)
		isSized := func(r image.Rectangle) bool { return sameSize(r, box) }
		spare := inside.Size().Sub(box.Size())
		switch border, title := spare.X/2, spare.Y-spare.X; {
		case w.Scale != 0 && (isSized(surface) || !w.Area.In(w.Surface) && isSized(scaled(w.Area, 1/scale))):
			return scale, surface.Min
		case w.Scale != 0 && isSized(inside):
			return scale, inside.Min.Sub(box.Min)
		case spare.X >= 0 && border <= widestBorder && (title == 0 || w.Scale != 0 && title > 0 && title <= tallestTitle):
			return scale, inside.Min.Add(image.Pt(border, border+title)).Sub(box.Min)
		}
	}
	return 0, shift
}

// findItems looks through the whole application, since a menu hangs under the
// control that opened it, and not under the window that shows it.
func (v *view) findItems(tops []*node) {
	var items []*node
	all := v.walk(tops, outsideTables)
	for _, n := range slices.Backward(all) {
		isItem := n.role == roleListItem || n.role == roleMenu || controls[n.role] == screen.RoleMenuItem
		twice := slices.ContainsFunc(items, func(other *node) bool { return other.ref == n.ref }) // GTK 3 has a drop-down list in two places.
		if isItem && !twice && n.parent != nil && n.parent.role != roleMenuBar {
			items = append(items, n)
		}
	}
	boxes := each(items, func(n *node) image.Rectangle { return v.extents(n) })
	for _, v.scale = range scales(v.window) {
		if v.inWindow && v.findItemsBySize(all, items) {
			return
		}
		for i, item := range items {
			// A menu that fills the window is the list itself, and no item of it.
			box, area := scaled(boxes[i].Add(v.shiftInMenu(item)), v.scale), v.window.Area
			isList := item.role == roleMenu && (item.parent.role == roleComboBox || item.parent.parent == nil)
			if box.In(area.Inset(-v.pixels(2))) && 2*box.Dx() > area.Dx() && !isList {
				v.items = append(v.items, item)
			}
		}
		if v.inWindow {
			v.keepOneMenu()
		}
		if v.items != nil {
			return
		}
	}
	v.findRows(slices.DeleteFunc(all, outsideTables))
}

// findItemsBySize is for Qt and GTK 4, which place a menu's items in the window
// that it hangs from. They have a node for the menu, of the size of its own window.
func (v *view) findItemsBySize(all, items []*node) bool {
	isMenu := func(n *node) bool { return n.role == rolePopupMenu || n.role == roleMenu && n.toolkit == gtk4 }
	var menu *node
	var shift image.Point
	for _, n := range all {
		if !isMenu(n) {
			continue
		}
		box := v.extents(n)
		for _, area := range []image.Rectangle{scaled(v.window.Surface, 1/v.scale), scaled(v.window.Area, 1/v.scale)} {
			if sameSize(box, area) && menu != nil && menu.ref != n.ref {
				return false
			} else if sameSize(box, area) {
				menu, shift = n, area.Min.Sub(box.Min)
			}
		}
	}
	for _, item := range items {
		holder := item.parent
		for holder != nil && !isMenu(holder) {
			holder = holder.parent
		}
		if menu != nil && holder == menu {
			item.shift, v.items = shift, append(v.items, item)
		}
	}
	return v.items != nil
}

// sameSize allows for rounding.
func sameSize(a, b image.Rectangle) bool { return a.Size().Sub(b.Size()).In(image.Rect(-1, -1, 2, 2)) }

// shiftInMenu sets and returns the shift of a node, should it be in the view's menu.
func (v *view) shiftInMenu(n *node) image.Point {
	if v.inWindow {
		n.shift = scaled(v.window.Surface, 1/v.scale).Min
	}
	return n.shift
}

// keepOneMenu is for items that know only their place in their own menu, and so seem
// to lie in every open one. Those that fill the window best are its own. A tie leaves none.
func (v *view) keepOneMenu() {
	boxes, spans := each(v.items, v.box), map[*node]image.Rectangle{}
	for i, item := range v.items {
		spans[item.parent] = spans[item.parent].Union(boxes[i])
	}
	var best *node
	least := math.MaxInt
	for menu, span := range spans {
		spare := v.window.Area.Size().Sub(span.Size())
		if misfit := max(spare.X, -spare.X) + max(spare.Y, -spare.Y); misfit < least {
			best, least = menu, misfit
		} else if misfit == least {
			best = nil
		}
	}
	if v.items = slices.DeleteFunc(v.items, func(item *node) bool { return item.parent != best }); len(v.items) == 0 {
		v.items = nil
	}
}

// findRows is for a drop-down that is a long list, as in Qt and LibreOffice. That list fills the window.
func (v *view) findRows(lists []*node) {
	area := v.window.Area
	for _, list := range lists {
		for _, v.scale = range scales(v.window) {
			if box := scaled(v.extents(list).Add(v.shiftInMenu(list)), v.scale); box.In(area.Inset(-v.pixels(2))) && 4*box.Dx() > 3*area.Dx() && 2*box.Dy() > area.Dy() {
				v.items = slices.DeleteFunc(v.children(list), func(row *node) bool { return v.box(row).Empty() })
				return
			}
		}
	}
}

// box returns where a node is on screen, or nothing if that is not known.
func (v *view) box(n *node) image.Rectangle {
	if v.scale == 0 {
		return image.Rectangle{}
	}
	return scaled(v.extents(n).Add(n.shift), v.scale).Intersect(v.window.Area)
}
