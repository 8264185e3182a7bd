package computer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

const (
	// recoveryTime is how long a window may take to look as it did, once it has
	// the focus and the pointer back.
	recoveryTime = 700 * time.Millisecond
	recoveryStep = 50 * time.Millisecond
)

// evidence is what a plan would touch, as Inspect found it.
type evidence struct {
	*scene
	set     *Set
	request request
	plan    plan
	layout  *tool.Frame
	// picture is the monitor, secrets included. Its patches must stay the same.
	picture *image.RGBA
	patches []patch
	// moving are the parts of them that have been seen to change by themselves.
	moving []image.Rectangle
	// forecast marks a later step on a card, which the steps before may draw around.
	forecast bool
	// menuPath leads to the menu that the input goes to, if the agent opened it.
	menuPath menuPath
}

// changed names no window and no element, since the error reaches the model
// and the new one may be something that it is not shown.
func changed(how string) error { return fmt.Errorf("%w: %s", tool.ErrChanged, how) }

// Check implements tool.Evidence.
func (e *evidence) Check(ctx context.Context) error {
	release, err := e.set.beginUse(ctx)
	if err != nil {
		return err
	}
	defer release()
	_, err = e.confirm(ctx, recoveryTime)
	return err
}

// confirm returns the scene as it is now, if it is the same or, for what is
// inside the windows, becomes so within the time.
func (e *evidence) confirm(ctx context.Context, limit time.Duration) (now *scene, err error) {
	screen.PollEvery(ctx, recoveryStep, limit, func() bool {
		if now, err = e.confirmWindows(ctx); err != nil {
			return true
		}
		err = e.confirmContents(ctx, now)
		return !errors.Is(err, tool.ErrChanged)
	})
	if errors.Is(err, errDrawnDifferently) && limit > 0 && e.findMoving(ctx) {
		return e.confirm(ctx, 0)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return e.confirmWindows(ctx) // reading the contents took time
}

func (e *evidence) confirmWindows(ctx context.Context) (*scene, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	layout, err := e.set.layout()
	if err != nil {
		return nil, changed(err.Error())
	}
	if layout.Area != e.layout.Area {
		return nil, changed("the monitor's size or place is different")
	}
	now, err := e.set.findWindows(e.plan, layout)
	if err != nil {
		return nil, changed(err.Error())
	}
	if how := e.windowsDiffer(now); how != "" {
		return nil, changed(how)
	}
	return now, nil
}

func (e *evidence) confirmContents(ctx context.Context, now *scene) error {
	if err := e.set.findElements(ctx, e.plan, now); ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return changed(err.Error())
	}
	if how := e.elementsDiffer(now, 0); how != "" {
		return changed(how)
	}
	if how := e.contextDiffers(now); how != "" {
		return changed(how)
	}
	return e.confirmPatches(ctx, now.stack)
}

// contextDiffers says how what stands around the elements has changed, or "".
func (e *evidence) contextDiffers(now *scene) string {
	for i, at := range e.spots {
		before, after := at.around, now.spots[i].around
		if !before.read {
			continue // its pixels stand for it
		} else if !after.read {
			return "the application no longer says what is there"
		}
		if changes := tool.Compare(tool.Target{Context: before.Context}, tool.Target{Context: after.Context}); changes != 0 {
			return changes.InContext(before.Kind)
		}
	}
	return ""
}

// windowsDiffer says how the windows that the input goes to have changed, or "".
func (e *evidence) windowsDiffer(now *scene) string {
	for i, before := range e.spots {
		switch before, after := before.window, now.spots[i].window; {
		case before.Menu && sameMenu(before, after):
		case before.Menu && !slices.ContainsFunc(now.stack, func(w screen.Window) bool { return sameMenu(before, w) }):
			return "the menu has closed"
		case after.ID != before.ID && e.plan.usesPointer():
			return "another window is under the pointer"
		case after.ID != before.ID:
			return "another window has the keyboard focus"
		case after.Area != before.Area:
			return "the window has moved"
		}
	}
	before, after := e.stack.Menus(), now.stack.Menus()
	// The submenu of a highlighted item opens after a delay. Where the highlight
	// can be read, that tells whether the keys would go into it.
	switch {
	case e.menu.Menu && (!beginsWith(after, before) || e.spots[0].unread && len(after) > len(before)):
		return "the menu has closed, or another is open"
	case !e.inMenu() && !beginsWith(before, after):
		return "a menu has opened"
	}
	return ""
}

// elementsDiffer says how what is inside those windows has changed, or "".
func (e *evidence) elementsDiffer(now *scene, mayDiffer tool.Changes) string {
	if e.inMenu() {
		mayDiffer |= tool.OtherElement // a menu that is opened again may be made anew
	}
	for i, before := range e.spots {
		after := now.spots[i]
		switch same := tool.Compare(elementTarget(before.element), elementTarget(after.element)).Only(mayDiffer); {
		case before.element.ID == "" && !e.plan.usesPointer() && !sameTitle(before.window, after.window):
			return "the window has another title"
		case before.unread:
			// It was approved as unknown, so learning its name changes nothing.
		case after.unread && before.element.ID != "":
			return "the application no longer says what is there"
		case !same && e.plan.usesPointer():
			return "the element under the pointer is different"
		case !same:
			return "the element with the keyboard focus is different"
		}
		if before.dependsOnInput() && before.around.input != after.around.input {
			return "the user has clicked or typed in that window"
		}
	}
	switch {
	case now.password() && !e.password():
		return "the input would go to a password field"
	case now.shell() && !e.shell():
		return "the input would go to a terminal"
	case e.deletesText && !now.deletesText:
		return "the keyboard focus may have left the text"
	case now.pastes != e.pastes || now.clip.Mark != e.clip.Mark:
		return "what would be pasted is different"
	case !e.spots[0].unread && !now.keyEffects.reachSame(e.keyEffects):
		return "the keys would work another control"
	}
	return ""
}

// elementTarget returns all that is measured of an element, for [tool.Compare].
func elementTarget(e screen.Element) tool.Target {
	return tool.Target{
		Role: e.Role, Name: e.Name, Box: e.Box, Labels: e.Labels,
		Identity: tool.FingerprintOf(e.ID), State: tool.FingerprintOf(e.Checked), Traits: tool.FingerprintOf(e.Password),
	}
}

// unsavedSigns come and go at the ends of a title.
const unsavedSigns = "*•● "

func sameTitle(a, b screen.Window) bool {
	return strings.Trim(a.Title, unsavedSigns) == strings.Trim(b.Title, unsavedSigns)
}
