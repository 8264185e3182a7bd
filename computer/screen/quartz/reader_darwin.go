package quartz

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"slices"
	"unsafe"

	"chaperone/computer/screen"
)

const (
	answerTimeout = 0.3 // An application may take this many seconds over one answer.
	axNoAnswer    = -25204
	maxElements   = 500
)

// An axQuery owns the objects that it has been given, until it ends.
type axQuery struct {
	ctx   context.Context
	owned []ref
	err   error
}

func (r *axQuery) own(object ref) ref {
	r.owned = append(r.owned, object)
	return object
}

func (r *axQuery) end() {
	for _, object := range r.owned {
		release(object)
	}
}

// get returns an attribute, or zero if there is none.
func (r *axQuery) get(element ref, name string) (value ref) {
	if r.err = cmp.Or(r.err, r.ctx.Err()); r.err != nil || element == 0 {
		return 0
	}
	api.AXUIElementSetMessagingTimeout(element, answerTimeout)
	if api.AXUIElementCopyAttributeValue(element, constant(name), &value) == axNoAnswer {
		r.err = screen.ErrStalled
	}
	return r.own(value)
}

func (r *axQuery) element(object ref) screen.Element {
	text := func(object ref, name string) string { return stringOf(r.get(object, name)) }
	e := elementOf(text(object, "AXRole"), text(object, "AXSubrole"))
	if e.Role == "" {
		return e
	}
	e.ID = fmt.Sprint(api.CFHash(object))
	e.Name = cmp.Or(text(object, "AXTitle"), text(object, "AXDescription"), text(r.get(object, "AXTitleUIElement"), "AXValue"), text(object, "AXPlaceholderValue"))
	if e.Role == "text" {
		e.Name = cmp.Or(text(object, "AXValue"), e.Name)
	}
	e.Checked = e.Toggles && numberOf(r.get(object, "AXValue")) == 1
	e.Opens = e.Opens || e.Role == screen.RoleMenuItem && len(itemsOf(r.get(object, "AXChildren"))) > 0
	e.Box = currentDensity().pixels(r.box(object))
	return e
}

// box returns the zero rect if the application does not tell.
func (r *axQuery) box(object ref) (box rect) {
	const pointKind, sizeKind = 1, 2
	if at, extent := r.get(object, "AXPosition"), r.get(object, "AXSize"); at != 0 && extent != 0 &&
		api.AXValueGetValue(at, pointKind, unsafe.Pointer(&box.Origin)) && api.AXValueGetValue(extent, sizeKind, unsafe.Pointer(&box.Size)) {
		return box
	}
	return rect{}
}

// dockBar returns the part of the Dock's window that holds its icons.
func dockBar(pid int) rect {
	r := &axQuery{ctx: context.Background()}
	defer r.end()
	for _, child := range itemsOf(r.get(r.own(api.AXUIElementCreateApplication(int32(pid))), "AXChildren")) {
		if stringOf(r.get(child, "AXRole")) == "AXList" {
			return r.box(child)
		}
	}
	return rect{}
}

// find describes the one element that locate comes to, from a window's application.
func find(ctx context.Context, w screen.Window, locate func(r *axQuery, app ref) ref) (screen.Element, error) {
	if w.PID == 0 || w.Refusal() != nil {
		return screen.Element{}, screen.ErrUnreadable
	}
	r := &axQuery{ctx: ctx}
	defer r.end()
	object := locate(r, r.own(api.AXUIElementCreateApplication(int32(w.PID))))
	if e := r.element(object); r.err == nil && object != 0 {
		return e, nil
	}
	return screen.Element{}, cmp.Or(r.err, screen.ErrUnreadable)
}

// ElementAt implements [screen.Reader].
func (*Driver) ElementAt(ctx context.Context, w screen.Window, p image.Point) (screen.Element, error) {
	return find(ctx, w, func(r *axQuery, app ref) (found ref) {
		at := currentDensity().centreOf(p)
		api.AXUIElementSetMessagingTimeout(app, answerTimeout)
		if api.AXUIElementCopyElementAtPosition(app, float32(at.X), float32(at.Y), &found) == axNoAnswer {
			r.err = screen.ErrStalled
		}
		return r.own(found)
	})
}

// FocusIn implements [screen.Reader]. A menu's highlight is not read, so it goes by its pixels.
func (*Driver) FocusIn(ctx context.Context, w screen.Window) (screen.Element, error) {
	if w.Menu {
		return screen.Element{}, screen.ErrUnreadable
	}
	return find(ctx, w, func(r *axQuery, app ref) ref { return r.get(app, "AXFocusedUIElement") })
}

// DefaultIn implements [screen.Reader].
func (*Driver) DefaultIn(ctx context.Context, w screen.Window) (screen.Element, error) {
	return find(ctx, w, func(r *axQuery, app ref) ref {
		window := r.get(app, "AXFocusedWindow")
		return cmp.Or(r.get(window, "AXDefaultButton"), window) // A window is no Element.
	})
}

// ControlsIn implements [screen.Reader], for an application's front window.
func (*Driver) ControlsIn(ctx context.Context, w screen.Window) (controls []screen.Element, err error) {
	_, err = find(ctx, w, func(r *axQuery, app ref) ref {
		window := r.get(app, "AXFocusedWindow")
		queue := itemsOf(r.get(window, "AXChildren"))
		for i := 0; i < len(queue) && r.err == nil; i++ {
			if i == maxElements || w.Menu {
				return 0
			}
			if e := r.element(queue[i]); e.Role == "" {
				queue = append(queue, itemsOf(r.get(queue[i], "AXChildren"))...)
			} else if e.Role != screen.RoleCell {
				controls = append(controls, e)
			}
		}
		return window
	})
	return controls, err
}

// TextsIn implements [screen.Reader]. It reads nothing, so a window that has been
// given a secret is black as a whole.
func (*Driver) TextsIn(context.Context, screen.Window) ([]screen.Text, error) {
	return nil, screen.ErrUnreadable
}

// focusedProcess returns the one that has the keyboard, or 0.
func focusedProcess(stack screen.Stack) int {
	r := &axQuery{ctx: context.Background()}
	defer r.end()
	var pid int32
	if app := r.get(r.own(api.AXUIElementCreateSystemWide()), "AXFocusedApplication"); app != 0 && api.AXUIElementGetPid(app, &pid) == 0 {
		return int(pid)
	}
	// The system names none while Chrome or an Electron application is in front.
	r.err = nil
	i := slices.IndexFunc(stack, func(w screen.Window) bool { return !w.Popup && !w.Invisible })
	if i >= 0 && stack[i].Owner != screen.Own && r.get(r.own(api.AXUIElementCreateApplication(int32(stack[i].PID))), "AXFrontmost") == cfTrue {
		return stack[i].PID
	}
	return 0
}

func activate(pid int) {
	app := api.AXUIElementCreateApplication(int32(pid))
	defer release(app)
	api.AXUIElementSetMessagingTimeout(app, answerTimeout)
	api.AXUIElementSetAttributeValue(app, constant("AXFrontmost"), cfTrue)
}
