package atspi

import (
	"context"
	"slices"

	"chaperone/computer/screen"
)

// FocusIn implements [screen.Reader].
func (r *Reader) FocusIn(ctx context.Context, w screen.Window) (screen.Element, error) {
	active := true
	e, err := read(ctx, r, w, func(v *view) screen.Element {
		if w.Menu {
			return v.element(first(v.items, (*node).isHighlighted))
		}
		active = v.top.is(stateActive)
		nodes := v.walk([]*node{v.top}, outsideTables)
		slices.Reverse(nodes) // The containers of the focused node may claim the focus too.
		focus := first(nodes, func(n *node) bool { return n.is(stateFocused) && n.roleName() != "" })
		if table := first(nodes, func(n *node) bool { return n.is(stateFocused) && n.is(stateManages) && n.parent != nil }); focus == nil && table != nil && table.parent.role == roleSpreadsheet {
			focus = v.cursorCell(table)
		} else if focus == nil && table != nil {
			focus = v.focusInLong(table)
		} else if active && v.top.toolkit == qt && !slices.ContainsFunc(nodes, func(n *node) bool { return n.is(stateFocused) }) {
			// In Qt 5 only a table does not say that it has the focus, and each says it of its current cell.
			if cells := slices.DeleteFunc(each(slices.DeleteFunc(nodes, outsideTables), v.focusInLong), func(n *node) bool { return n == nil }); len(cells) == 1 {
				focus = cells[0]
			}
		}
		return v.element(focus)
	})
	if err == nil && e.ID == "" && !active {
		return e, screen.ErrUnreadable
	}
	return e, err
}

// ControlsIn implements [screen.Reader].
func (r *Reader) ControlsIn(ctx context.Context, w screen.Window) ([]screen.Element, error) {
	return read(ctx, r, w, func(v *view) []screen.Element {
		above := v.itemsThatTakeKeys()
		nodes := slices.Concat(v.items, above)
		if !w.Menu {
			nodes = v.walk([]*node{v.top}, outsideTables)
		}
		return each(slices.DeleteFunc(nodes, func(n *node) bool { return n.roleName() == "" }), func(n *node) screen.Element {
			e := v.element(n)
			if above == nil || slices.Contains(above, n) {
				e.Mnemonic = v.mnemonic(n)
			}
			return e
		})
	})
}

func (n *node) isHighlighted() bool { return n.is(stateSelected | stateFocused) }

// itemsThatTakeKeys returns those of the bar or menu that the view's menu hangs
// from, if keys go there. In GTK 3 they do until one of its own items is highlighted.
func (v *view) itemsThatTakeKeys() []*node {
	if len(v.items) == 0 || v.items[0].toolkit != gtk3 || slices.ContainsFunc(v.items, (*node).isHighlighted) {
		return nil
	}
	if opener := v.items[0].parent; opener.role == roleMenu && opener.parent != nil && opener.parent.role != roleComboBox {
		return v.children(opener.parent)
	}
	return nil
}

// DefaultIn implements [screen.Reader].
func (r *Reader) DefaultIn(ctx context.Context, w screen.Window) (screen.Element, error) {
	return read(ctx, r, w, func(v *view) screen.Element {
		if w.Menu {
			return screen.Element{}
		}
		// A dialog that is built into a window has a default only for its own fields.
		nodes := v.walk([]*node{v.top}, outsideTables)
		return v.element(first(nodes, func(n *node) bool {
			form := n.innerDialog()
			return n.is(stateDefault) && (form == nil || slices.ContainsFunc(nodes, func(other *node) bool { return other.is(stateFocused) && other.innerDialog() == form }))
		}))
	})
}

func (n *node) innerDialog() *node {
	for ; n.parent != nil; n = n.parent {
		if n.role == roleDialog && n.toolkit == qt {
			return n
		}
	}
	return nil
}
