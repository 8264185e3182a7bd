package computer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/internal/toolarg"
)

func (s *Set) press(ctx context.Context, seen *evidence, now *scene) error {
	p := seen.plan
	sent, err := s.pressInTurn(ctx, seen, now)
	switch {
	case err == nil:
		return nil
	case p.hold > 0:
		return fmt.Errorf("the keys were not held for the whole time: %w", err)
	}
	return fmt.Errorf("stopped after %d of %s: %w", sent, toolarg.Count(len(p.chords), "key press", "key presses"), err)
}

// pressInTurn stops between the chords where it matters what each has done.
func (s *Set) pressInTurn(ctx context.Context, seen *evidence, now *scene) (sent int, err error) {
	p, menus := seen.plan, now.stack.Menus()
	opens := seen.spots[0].element.Opens || slices.ContainsFunc(p.chords, isMenuChord)
	if p.hold > 0 || len(menus) == 0 && !opens && !s.private.exist() {
		return s.driver.Press(ctx, p.sent, p.hold)
	}
	for i, chord := range p.chords {
		m := menuMove{chord: chord, from: seen, pointer: s.pointer}
		if i > 0 {
			if err := s.guardKeys(ctx, plan{chords: []tool.Chord{chord}}, seen.layout); err != nil {
				return i, err
			}
			m.from = nil
		}
		if m.focus, err = s.driver.Focus(); err != nil {
			return i, err
		}
		if _, err := s.driver.Press(ctx, p.sent[i:i+1], 0); err != nil {
			return i, err
		}
		menus = s.followChord(ctx, m, menus)
	}
	if len(menus) > 0 && seen.spots[0].unread {
		s.awaitOpening(ctx, guessTime, menus) // the next look should have a submenu that is on its way
	}
	return len(p.chords), nil
}

// guardKeys refuses the rest of a call whose first keys have taken the focus
// into a private area.
func (s *Set) guardKeys(ctx context.Context, rest plan, layout *tool.Frame) error {
	if !s.private.exist() {
		return nil
	}
	s.driver.Drain(ctx)
	_, err := s.measure(ctx, rest, layout)
	return err
}

// enterField clicks the element that is to be typed into, and puts the caret after its text.
func (s *Set) enterField(ctx context.Context, seen *evidence, now *scene) error {
	at := seen.spots[0]
	if err := s.stroke(ctx, screen.Stroke{Path: seen.plan.path(), Button: screen.Left, Clicks: 1}, now); err != nil {
		return err
	}
	s.pointer = seen.plan.entry
	s.driver.Drain(ctx)
	entered := func() bool {
		return s.hasFocus(ctx, at.window, at.element.ID) || at.element.HidesFocus && s.hasFocus(ctx, at.window, "")
	}
	if !screen.PollEvery(ctx, recoveryStep, readLimit, entered) {
		return cmp.Or(ctx.Err(), errors.New("it was clicked but did not take the focus, so nothing was typed"))
	} else if !at.element.TakesText() {
		return nil
	}
	_, err := s.driver.Press(ctx, []tool.Chord{thisSystem.toEnd}, 0)
	return err
}

func (s *Set) typeText(ctx context.Context, seen *evidence, reveal tool.Reveal) error {
	text := seen.plan.target.Text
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
	if revealed != text {
		s.secrets.enter(seen.spots[0])
	}
	typed, err := s.typeInTurn(ctx, seen, revealed)
	switch {
	case err == nil:
		return nil
	case revealed != text && typed > 0:
		// A count would give away the length of a secret.
		return fmt.Errorf("typing stopped part of the way through: %w", err)
	}
	return fmt.Errorf("typing stopped after %d of %s: %w", typed, toolarg.Count(utf8.RuneCountInString(text), "character", "characters"), err)
}

// typeInTurn stops after each Tab and Enter in a window that is partly private.
func (s *Set) typeInTurn(ctx context.Context, seen *evidence, text string) (typed int, err error) {
	into := seen.spots[0].window
	for text != "" {
		part := text
		if i := strings.IndexAny(text, "\t\n"); i >= 0 && seen.isPrivate(into.Area) {
			part = text[:i+1]
		}
		if typed > 0 {
			if err := s.guardKeys(ctx, plan{target: tool.Target{Text: part}}, seen.layout); err != nil {
				return typed, err
			}
		}
		n, err := s.driver.Type(ctx, into, part)
		if typed, text = typed+n, text[len(part):]; err != nil {
			return typed, err
		}
	}
	return typed, nil
}
