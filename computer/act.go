package computer

import (
	"context"
	"errors"
	"fmt"
	"image"
	"reflect"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

const (
	heldBackNote = "\nNothing has been sent yet: the whole drag is performed at " + prefix + "left_mouse_up."
	droppedNote  = "\nThe drag begun with " + prefix + "left_mouse_down was dropped, and none of it was sent."
	noEffectNote = "\nNothing visibly changed. The application may be slow, so look before you try again."
	blankedNote  = "\nThis window is black from now on, as it does not say where it shows the secret. It still takes input."
)

// Act performs a call that Inspect has measured. If the monitor, the window,
// the element or the pixels around it have changed since, it presses nothing
// and returns [tool.ErrChanged] with a new frame.
func (s *Set) Act(ctx context.Context, call tool.Call, target tool.Target, reveal tool.Reveal) (tool.Result, error) {
	r, lookOnly, err := s.read(call)
	if err != nil {
		return tool.Result{}, err
	}
	if lookOnly {
		return s.look(ctx, r)
	}
	release, layout, err := s.beginCall(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	defer release()
	if e, ok := target.Evidence.(*windowEvidence); ok && e.set == s && r.name == "focus_window" {
		s.held = nil
		return s.focusWindow(ctx, target, e, layout)
	} else if e, ok := target.Evidence.(*launchEvidence); ok && e.set == s && r.name == "launch" {
		s.held = nil
		return s.launch(ctx, e, layout)
	} else if e, ok := target.Evidence.(*evidence); ok && e.set == s && reflect.DeepEqual(e.request, r) {
		return s.sendInput(ctx, e, reveal)
	}
	return tool.Result{}, errors.New("the target was not measured for this call; inspect the call first")
}

func (s *Set) sendInput(ctx context.Context, seen *evidence, reveal tool.Reveal) (tool.Result, error) {
	before, _ := s.listWindows(seen.layout) // A failure shows again in the check.
	p, window := seen.plan, seen.spots[0].window
	dragging, blanked := s.held != nil, s.secrets.fills(window)
	s.held = nil

	noEffect, err := s.perform(ctx, seen, reveal)
	if err != nil {
		if dragging && (p.heldBack || !p.continues) {
			err = fmt.Errorf("%w%s", err, droppedNote)
		}
		// The model needs to see what changed, or how far the input got.
		s.settle(ctx, seen.layout.Area)
		result, _ := s.look(ctx, request{name: "screenshot"})
		return tool.Result{Frame: result.Frame}, err
	}
	_, text := seen.describe()
	text += "."
	if dragging && !p.continues {
		text += droppedNote
	}
	if p.heldBack {
		text += heldBackNote
	}
	if noEffect {
		text += noEffectNote
	}
	if !blanked && s.secrets.fills(window) {
		text += blankedNote
	}
	out := report{lines: []string{text}}
	if !p.heldBack && (!noEffect || seen.leadsToDialog()) {
		s.tellEffect(ctx, &out, seen, before)
	}
	if noEffect && len(out.lines) > 1 {
		out.lines[0], noEffect = strings.Replace(text, noEffectNote, "", 1), false
	}
	result := s.finish(ctx, out, seen.layout)
	result.NoEffect = noEffect
	return result, nil
}

func (s *Set) perform(ctx context.Context, seen *evidence, reveal tool.Reveal) (noEffect bool, err error) {
	p := seen.plan
	if p.heldBack {
		if _, err := seen.confirmWindows(ctx); err != nil {
			return false, err
		}
		s.held, s.pointer = p.stroke.Path, &p.stroke.Path[len(p.stroke.Path)-1]
		return false, nil
	}
	if err := s.restoreFocusAndPointer(ctx, seen); err != nil {
		return false, err
	}
	before, err := s.capture(ctx, seen.layout.Area)
	if err != nil {
		return false, err
	}
	now, err := seen.confirm(ctx, recoveryTime)
	if err != nil {
		return false, err
	}
	defer func() { s.acted = time.Now() }()
	if !s.menuPath.leadsTo(now.stack.Menus()) {
		s.menuPath = nil
	}
	switch {
	case p.usesPointer():
		err = s.point(ctx, seen, now)
	case p.chords != nil:
		err = s.press(ctx, seen, now)
	default:
		if p.entry != nil {
			err = s.enterField(ctx, seen, now)
		}
		if err == nil {
			err = s.typeText(ctx, seen, reveal)
		}
	}
	return err == nil && p.target.Gesture != tool.Move && s.staysAs(ctx, before), err
}

// restoreFocusAndPointer puts the focus and the pointer back where they were before the
// user answered. Some controls show only under the pointer, and some
// applications send keys to whatever is there.
func (s *Set) restoreFocusAndPointer(ctx context.Context, seen *evidence) error {
	if err := s.prepare(ctx); err != nil {
		return err
	}
	now, err := seen.confirmWindows(ctx)
	if err != nil {
		return err
	}
	// In an open menu, the move would take the highlight along.
	if seen.plan.continues || len(now.stack.Menus()) > 0 {
		return nil
	}
	return s.returnPointer(ctx, s.pointer, seen.layout)
}

func (s *Set) prepare(ctx context.Context) error {
	err := s.driver.Prepare(ctx)
	if errors.Is(err, screen.ErrUserBusy) {
		return fmt.Errorf("nothing was done, as %w; wait, then try again", err)
	}
	return err
}

func (s *Set) returnPointer(ctx context.Context, to *image.Point, layout *tool.Frame) error {
	if to == nil || !to.In(layout.Area) {
		return nil
	}
	stack, err := s.driver.Windows()
	if _, private := s.privateOn([]image.Point{*to}, stack); private || err != nil {
		return err
	}
	err = s.driver.Point(ctx, screen.Stroke{Path: []image.Point{*to}})
	if err != nil && !errors.Is(err, screen.ErrGuarded) && !errors.Is(err, screen.ErrPrivate) {
		return err
	}
	// Where the focus follows the pointer, the move may have taken it along.
	return s.prepare(ctx)
}

func (s *Set) point(ctx context.Context, seen *evidence, now *scene) error {
	if err := s.stroke(ctx, seen.plan.stroke, now); err != nil {
		return err
	}
	s.pointer = &seen.plan.stroke.Path[len(seen.plan.stroke.Path)-1]
	s.followStroke(ctx, seen, now.stack.Menus())
	return nil
}

// stroke sends a gesture that may begin only on the window that was just confirmed.
func (s *Set) stroke(ctx context.Context, stroke screen.Stroke, now *scene) error {
	stroke.On = &now.spots[0].window
	switch err := s.driver.Point(ctx, stroke); {
	case errors.Is(err, screen.ErrCovered):
		return changed(err.Error())
	case err != nil:
		return fmt.Errorf("the gesture was not completed: %w", err)
	}
	return nil
}
