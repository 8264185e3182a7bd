package atspi

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"strings"

	"chaperone/computer/screen"
)

// Outline implements [screen.Outliner].
func (r *Reader) Outline(ctx context.Context, w screen.Window) ([]screen.Item, error) {
	return read(ctx, r, w, func(v *view) []screen.Item {
		if !w.Menu {
			return v.itemsIn(v.top, w.Area)
		}
		items := each(v.items, func(n *node) screen.Item { return v.item(n, v.box(n)) })
		slices.SortStableFunc(items, func(a, b screen.Item) int { return cmp.Compare(a.Box.Min.Y, b.Box.Min.Y) })
		return slices.DeleteFunc(items, func(item screen.Item) bool { return item.Name == "" })
	})
}

// itemsIn lists what a node holds, as far as that lies in a clip.
func (v *view) itemsIn(n *node, clip image.Rectangle) []screen.Item {
	if n.is(stateManages) {
		return v.itemsInLong(n, clip)
	}
	children := v.children(n)
	if n.partial {
		return v.itemsInLong(n, clip)
	}
	parts := slices.DeleteFunc(each(children, func(child *node) []screen.Item { return v.itemsOf(child, clip) }), func(part []screen.Item) bool { return part == nil })
	if !n.liesIn(roleWebDocument) && n.role != roleWebDocument { // A toolkit lists its widgets in the order of their making.
		slices.SortStableFunc(parts, screen.ReadingOrder)
	}
	return joinRows(slices.Concat(parts...))
}

// itemsOf lists a node and what it holds.
func (v *view) itemsOf(n *node, clip image.Rectangle) []screen.Item {
	isControl, caption, group := n.isControl(), captions[n.role], groups[n.role]
	switch {
	case n.role == roleScrollBar || n.role == roleSeparator:
		return nil
	case n.role == roleSpreadsheet: // It says that it takes text, as its cells do.
		isControl = false
	case !isControl && caption == "" && group == "" && n.role != roleScrollPane && n.role != roleStatusBar && !n.holdsOwnText():
		return v.itemsIn(n, clip)
	}
	box := v.box(n).Intersect(clip)
	switch {
	case n.role == rolePageTab: // Its page lies outside its box, if it has one at all.
		var items []screen.Item
		if tab := v.item(n, box); tab.Name != "" && !box.Empty() {
			items = append(items, tab)
		}
		return append(items, v.itemsIn(n, clip)...)
	case box.Empty() && v.scale > 0:
		return nil
	case isControl:
		return v.withInnerControls(n, v.item(n, box), box)
	case group != "":
		return v.group(n, group, cmp.Or(box, clip))
	case n.role == roleScrollPane || n.role == roleSpreadsheet:
		return v.itemsIn(n, cmp.Or(box, clip))
	}
	return v.words(n, cmp.Or(caption, screen.RoleText), box, clip)
}

// isControl differs from roleName for a page's plain lists and tables, and for the items of an icon view.
func (n *node) isControl() bool {
	if n.liesIn(roleWebDocument) && (n.role == roleListItem || n.role == roleCell || strings.HasSuffix(controls[n.role], "header")) {
		return n.is(stateSelectable) && n.role != roleCell
	}
	return n.roleName() != "" || n.role == roleIcon && n.is(stateSelectable)
}

// holdsOwnText reports whether a container's words are in no child, as in a read-only text or a page in Firefox.
func (n *node) holdsOwnText() bool {
	return n.role == roleText || n.toolkit == gecko && n.liesIn(roleWebDocument) && slices.Contains([]role{roleLabel, roleParagraph, roleSection, roleListItem, roleCell}, n.role)
}

// words lists a label, a heading or a paragraph, with the links and fields in it.
func (v *view) words(n *node, roleName string, box, clip image.Rectangle) []screen.Item {
	name := v.title(n)
	if n.holdsOwnText() {
		name = strings.Join(strings.Fields(strings.ReplaceAll(v.valueOf(n.ref), "\ufffc", " ")), " ")
	}
	var items []screen.Item
	if name != "" {
		items = []screen.Item{{Part: screen.Part{Element: screen.Element{ID: n.id(), Role: roleName, Name: name, Box: box}}, Extent: box}}
	}
	if name != "" && n.role != roleStatusBar && (n.role == roleStatic || !n.liesIn(roleWebDocument)) {
		return items
	}
	return append(items, slices.DeleteFunc(v.itemsIn(n, clip), func(inner screen.Item) bool {
		return inner.Key == "" && strings.Contains(name, inner.Name)
	})...)
}

// item describes a control. Most have a name of their own, which saves the search for one.
func (v *view) item(n *node, box image.Rectangle) screen.Item {
	item := screen.Item{
		Extent: box, Selected: n.is(stateSelected), Focused: n.is(stateFocused), Expanded: n.is(stateExpanded),
		Disabled: !n.is(stateSensitive|stateEnabled) && n.role != roleCell && n.role != roleIcon,
	}
	roleName := cmp.Or(n.roleName(), captions[n.role])
	if plain := roleName != screen.RoleTextBox && n.role != roleComboBox && (n.parent == nil || n.parent.role != roleComboBox); plain {
		item.Element = screen.Element{ID: n.id(), Role: roleName, Name: v.title(n), Checked: n.is(stateChecked | statePressed)}
	}
	switch {
	case n.role == roleCell && n.toolkit == gtk4: // Each is a widget, and in a grid a file of its own.
		item.Element = v.element(n)
		item.ID = map[bool]string{true: n.id(), false: n.parent.id()}[n.parent.role == roleTable]
	case n.role == roleCell:
		item.ID, item.Name = n.parent.id(), cmp.Or(item.Name, v.cellWords(n.ref))
	case n.isHeader():
		item.ID = n.headerID(item.Name)
	case n.role == roleTerminal:
		count := property[int32](v.query, n.ref, "Text", "CharacterCount")
		item.Value = strings.TrimSpace(v.textOf(n.ref, max(0, count-maxValue), count))
	case item.Name == "":
		item.Part = v.part(n)
	}
	if len(item.Value) > longText && item.Multiline && !item.Password && n.role != roleTerminal && n.role != roleTextDocument {
		item.Shown, item.Note = v.textInView(n, box)
	}
	item.Box, item.InBar = box, n.liesIn(roleToolBar)
	item.Key = item.ID + "\x00" + item.Role + "\x00" + item.Name
	return item
}

// longText is the length from which an editor may not have all its text in view.
const longText = 1000

// textInView returns the part of an editor's text that lies in a box, if that is not all.
func (v *view) textInView(n *node, box image.Rectangle) (text, note string) {
	const inset = 8
	offsetAt := func(p image.Point) int32 {
		p = v.inNode(p, n)
		return call[int32](v.query, n.ref, prefix+"Text.GetOffsetAtPoint", int32(p.X), int32(p.Y), v.coordinates(n))
	}
	count, start, end := property[int32](v.query, n.ref, "Text", "CharacterCount"), offsetAt(box.Inset(inset).Min), offsetAt(box.Inset(inset).Max)
	if end <= start { // It lies past the text's end.
		end = count
	}
	if start < 0 || start == 0 && end == count {
		return "", ""
	}
	return v.textOf(n.ref, start, end), fmt.Sprintf("characters %d to %d of %d are in view", start, end, count)
}

// withInnerControls adds the buttons in a list's row, and the field in a combo box.
func (v *view) withInnerControls(n *node, own screen.Item, box image.Rectangle) []screen.Item {
	items := []screen.Item{own}
	if n.role != roleListItem && n.role != roleComboBox && (n.toolkit != gtk4 || own.Role != screen.RoleButton) {
		return items
	}
	for _, inner := range v.itemsIn(n, box) {
		switch {
		case inner.Key == "" && n.role == roleListItem && inner.Name != own.Name:
			items[0].Row = append(items[0].Row, inner.Name)
		case inner.Key == "" || inner.ID == own.ID || n.role == roleComboBox && !inner.TakesText():
		case own.Role == screen.RoleButton: // GTK 4 puts a menu's button inside another.
			return []screen.Item{inner}
		default:
			if n.role == roleComboBox && inner.Box.Max.X < box.Max.X {
				items[0].Box.Min.X = inner.Box.Max.X // Only its arrow opens it.
			}
			// A long list uses one row's widgets for another as it scrolls.
			inner.Key, inner.Depth = own.Key+inner.Key, inner.Depth+1
			items = append(items, inner)
		}
	}
	return items
}

// group lists a bar, a list or a document, with what it holds one level deeper.
func (v *view) group(n *node, roleName string, box image.Rectangle) []screen.Item {
	own := screen.Item{Part: screen.Part{Element: screen.Element{ID: n.id(), Role: roleName, Name: v.title(n), Box: box}}, Key: n.id(), Group: true, Extent: box}
	inner := v.itemsIn(n, box)
	switch own.InBar = n.role == roleToolBar; {
	case n.role == roleDirectoryPane && inner == nil:
		own.Note = "this view does not name its files; switch it to a list, in the View menu"
	case inner == nil && n.role != roleWebDocument:
		return nil
	case n.is(stateManages) || n.partial:
		own.Note = v.leftOut(n, inner)
	case n.scrolls:
		own.Note = "more are out of view"
	case n.role == roleList && n.liesIn(roleWebDocument):
		return inner
	}
	for i := range inner {
		inner[i].Depth++
	}
	return append([]screen.Item{own}, inner...)
}

// joinRows makes one item of the cells that stand side by side in a list.
func joinRows(items []screen.Item) (joined []screen.Item) {
	for _, item := range items {
		last := len(joined) - 1
		if item.Role != screen.RoleCell || item.InSheet || last < 0 || joined[last].ID != item.ID || joined[last].Box.Min.Y != item.Box.Min.Y {
			joined = append(joined, item)
			continue
		}
		row := &joined[last]
		if extent := row.Extent.Union(item.Extent); row.Name == "" {
			item.Checked = item.Checked || row.Checked
			*row, row.Extent = item, extent
		} else {
			row.Row, row.Key, row.Extent = append(row.Row, item.Name), row.Key+"\x00"+item.Name, extent
			row.Cells = append(row.Cells, item.Element)
		}
	}
	return joined
}
