package computer

import (
	"context"
	"errors"
	"slices"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

// reopenTime is how long a menu may take to open or close again.
const reopenTime = 2 * time.Second

var errNotRestored = errors.New("the menu could not be opened as it was")

// Restore implements [tool.MenuRestorer]. It repeats the agent's own moves through
// the menus, each only if what it goes to is still the same, and stops at the
// first that leaves other menus open than it did before.
func (s *Set) Restore(ctx context.Context, target tool.Target, announce func(what string) error) error {
	e, ok := target.Evidence.(*evidence)
	if !ok || e.set != s || e.menuPath == nil {
		return nil
	}
	if err := s.prepare(ctx); err != nil {
		return err
	}
	open := s.awaitMenus(ctx, 0, func([]screen.Window) bool { return true })
	if e.menusStand(ctx, open) {
		return nil
	}
	if len(open) > 0 && !sameMenu(open[0], e.stack.Menus()[0]) {
		return errNotRestored // that one is the user's
	}
	if err := announce("Open the menu again" + e.place() + ", as it closed or changed while the card waited"); err != nil {
		return err
	}
	defer func() { s.acted = time.Now() }()
	if err := s.closeMenus(ctx, open); err != nil {
		return err
	}
	for i, m := range e.menuPath {
		if err := s.repeat(ctx, m, e.layout); err != nil {
			return err
		}
		next, wanted := e, m.menus
		if i+1 < len(e.menuPath) {
			next = e.menuPath[i+1].from
		}
		if next != nil {
			wanted = next.stack.Menus()
		}
		asBefore := func(menus []screen.Window) bool { return beginsWith(menus, wanted) }
		if !asBefore(s.awaitMenus(ctx, reopenTime, asBefore)) {
			return errNotRestored
		}
	}
	return nil
}

// menusStand reports whether the input needs no menu opened. Keys also need
// the highlight to be where it was.
func (e *evidence) menusStand(ctx context.Context, open []screen.Window) bool {
	if e.plan.usesPointer() {
		return slices.ContainsFunc(open, func(menu screen.Window) bool { return sameMenu(menu, e.spots[0].window) })
	}
	_, err := e.confirm(ctx, 0)
	return err == nil
}

func (s *Set) closeMenus(ctx context.Context, open []screen.Window) error {
	for len(open) > 0 {
		if _, err := s.driver.Press(ctx, []tool.Chord{{"escape"}}, 0); err != nil {
			return err
		}
		count := len(open)
		fewer := func(menus []screen.Window) bool { return len(menus) < count }
		if open = s.awaitMenus(ctx, reopenTime, fewer); !fewer(open) {
			return errNotRestored
		}
	}
	return nil
}

func (s *Set) repeat(ctx context.Context, m menuMove, layout *tool.Frame) error {
	if m.chord == nil {
		now, err := m.from.confirm(ctx, recoveryTime)
		if err != nil {
			return err
		}
		return s.stroke(ctx, m.from.plan.stroke, now)
	}
	now, err := s.findWindows(plan{}, layout)
	if err != nil {
		return err
	}
	if now.spots[0].window.ID != m.focus.ID {
		return errNotRestored
	}
	if len(now.stack.Menus()) == 0 {
		// A menu may open at the pointer, and highlights what comes under it.
		if err := s.returnPointer(ctx, m.pointer, layout); err != nil {
			return err
		}
	}
	if m.from != nil {
		err = m.from.Check(ctx)
	} else {
		err = s.guardKeys(ctx, plan{chords: []tool.Chord{m.chord}}, layout)
	}
	if err == nil {
		_, err = s.driver.Press(ctx, []tool.Chord{m.chord}, 0)
	}
	return err
}
