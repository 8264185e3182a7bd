package computer

import (
	"context"
	"errors"
	"fmt"
	"image"
	"reflect"
	"time"
	"unicode/utf8"

	"chaperone/agent/tool"
	"chaperone/internal/plain"
	"chaperone/internal/screen"
	"chaperone/internal/toolarg"
)

const (
	heldBackNote = "\nNothing has been sent yet: the whole drag is performed at " + prefix + "left_mouse_up."
	droppedNote  = "\nThe drag begun with " + prefix + "left_mouse_down was dropped, and none of it was sent."
)

// Act performs a call that Inspect has measured. If the window under the
// pointer, the focus or the monitor has changed since, it sends nothing and
// returns [tool.ErrChanged] with a new frame.
func (s *Set) Act(ctx context.Context, call tool.Call, target tool.Target, reveal tool.Reveal) (tool.Result, error) {
	r, lookOnly, err := s.read(call)
	if err != nil {
		return tool.Result{}, err
	}
	if lookOnly {
		return s.look(ctx, r)
	}
	seen, ok := target.Evidence.(*evidence)
	if !ok || seen.set != s || !reflect.DeepEqual(seen.request, r) {
		return tool.Result{}, errors.New("the target was not measured for this call; inspect the call first")
	}
	p := seen.plan
	dragging := s.held != nil
	s.held = nil

	if err := s.perform(ctx, seen, reveal); err != nil {
		if dragging && (p.heldBack || !p.continues) {
			err = fmt.Errorf("%w%s", err, droppedNote)
		}
		// The model needs to see what changed, or how far the input got.
		s.settle(ctx, seen.layout.Area)
		frame, _ := s.View(ctx)
		return tool.Result{Frame: frame}, err
	}
	text := p.did + place(seen.windows[0], p.usesPointer()) + "."
	if dragging && !p.continues {
		text += droppedNote
	}
	if p.heldBack {
		text += heldBackNote
	}
	return tool.Result{Text: text}, nil
}

func place(w screen.Window, pointer bool) string {
	switch {
	case w.App != "":
		return " in " + plain.Line(plain.Clip(w.App, maxName))
	case w.ID == 0 && pointer:
		return " on the desktop"
	}
	return ""
}

func (s *Set) perform(ctx context.Context, seen *evidence, reveal tool.Reveal) error {
	p := seen.plan
	if !p.heldBack {
		if err := s.prepare(ctx); err != nil {
			return err
		}
	}
	if err := seen.Check(ctx); err != nil {
		return err
	}
	if p.heldBack {
		s.held, s.pointer = p.stroke.Path, &p.stroke.Path[len(p.stroke.Path)-1]
		return nil
	}
	defer func() { s.acted = time.Now() }()
	if p.usesPointer() {
		if err := s.driver.Point(ctx, p.stroke); err != nil {
			return fmt.Errorf("the gesture was not completed: %w", err)
		}
		s.pointer = &p.stroke.Path[len(p.stroke.Path)-1]
		return nil
	}

	if err := s.returnPointer(ctx, seen); err != nil {
		return err
	}
	if p.chords == nil {
		return s.typeText(ctx, seen.windows[0], p.target.Text, reveal)
	}
	sent, err := s.driver.Press(ctx, p.chords, p.hold)
	switch {
	case err == nil:
		return nil
	case p.hold > 0:
		return fmt.Errorf("the keys were not held for the whole time: %w", err)
	}
	return fmt.Errorf("stopped after %d of %s: %w", sent, toolarg.Count(len(p.chords), "key press", "key presses"), err)
}

func (s *Set) prepare(ctx context.Context) error {
	err := s.driver.Prepare(ctx)
	if errors.Is(err, screen.ErrUserBusy) {
		return fmt.Errorf("nothing was done, as %w; wait, then try again", err)
	}
	return err
}

// returnPointer undoes the user's move to Approve before keys are sent, since
// some applications send keys to whatever is under the pointer.
func (s *Set) returnPointer(ctx context.Context, seen *evidence) error {
	if s.pointer == nil {
		return nil
	}
	err := s.driver.Point(ctx, screen.Stroke{Path: []image.Point{s.position(seen.layout)}})
	if err != nil && !errors.Is(err, screen.ErrGuarded) {
		return err
	}
	// Where the focus follows the pointer, the move may have taken it along.
	if err := s.prepare(ctx); err != nil {
		return err
	}
	return seen.Check(ctx)
}

func (s *Set) typeText(ctx context.Context, into screen.Window, text string, reveal tool.Reveal) error {
	revealed := text
	if reveal != nil {
		var err error
		if revealed, err = reveal(text); err != nil {
			return err
		}
		if revealed, err = toolarg.Typeable(revealed); err != nil {
			return err
		}
	}
	typed, err := s.driver.Type(ctx, into, revealed)
	switch {
	case err == nil:
		return nil
	case revealed != text && typed > 0:
		// A count would give away the length of a secret.
		return fmt.Errorf("typing stopped part of the way through: %w", err)
	}
	return fmt.Errorf("typing stopped after %d of %s: %w", typed, toolarg.Count(utf8.RuneCountInString(text), "character", "characters"), err)
}
