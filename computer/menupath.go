package computer

import (
	"context"
	"image"
	"slices"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

const (
	// openTime is how long a control that is known to open a menu may take.
	openTime = time.Second
	// guessTime is allowed where it is not known whether one will open. It
	// outlasts the delay before a submenu opens under the pointer.
	guessTime = 350 * time.Millisecond
)

// A menuMove is one input that did nothing but open a menu or move about in it.
type menuMove struct {
	// chord is the key, or nil for the stroke of from's plan.
	chord tool.Chord
	// from is what the input went to. Of a call's keys, only the first has it.
	from *evidence
	// focus and pointer are where those were before a key.
	focus   screen.Window
	pointer *image.Point
	// menus are those that were open afterwards.
	menus []screen.Window
}

// A menuPath is the moves that lead from no open menu to the present ones.
type menuPath []menuMove

// leadsTo allows for a submenu that opened by itself a little after the last move.
func (t menuPath) leadsTo(menus []screen.Window) bool {
	return len(t) > 0 && beginsWith(menus, t[len(t)-1].menus)
}

// sameMenu goes by place, as a menu that is opened again may be a new window.
func sameMenu(a, b screen.Window) bool {
	return a.Menu && b.Menu && a.PID == b.PID && a.App == b.App && a.Area == b.Area
}

func sameMenus(a, b []screen.Window) bool { return slices.EqualFunc(a, b, sameMenu) }

func beginsWith(menus, first []screen.Window) bool {
	return len(first) <= len(menus) && sameMenus(menus[:len(first)], first)
}

var menuChords = []tool.Chord{{"f10"}, {"shift", "f10"}, {"menu"}, {"alt", "down"}}

// isMenuChord reports whether a chord is one of those that open menus.
func isMenuChord(chord tool.Chord) bool {
	key, _ := keyOf(chord)
	return isCharacter(key) && chord.Equal(tool.Chord{"alt", key}) || slices.ContainsFunc(menuChords, chord.Equal)
}

// awaitMenus returns the open menus once they are as wanted, or after the limit.
func (s *Set) awaitMenus(ctx context.Context, limit time.Duration, wanted func([]screen.Window) bool) (menus []screen.Window) {
	s.driver.Drain(ctx)
	screen.Poll(ctx, limit, func() bool {
		stack, err := s.driver.Windows()
		menus = stack.Menus()
		return err != nil || wanted(menus)
	})
	return menus
}

// awaitOpening gives a menu the time to open, unless all menus have closed.
func (s *Set) awaitOpening(ctx context.Context, limit time.Duration, before []screen.Window) []screen.Window {
	return s.awaitMenus(ctx, limit, func(menus []screen.Window) bool {
		return !beginsWith(before, menus) || len(before) > 0 && len(menus) == 0
	})
}

// followStroke notes a gesture that was just sent, if it is a move. That is
// decided at once, so that a menu of the user's is not put down to the agent.
func (s *Set) followStroke(ctx context.Context, seen *evidence, before []screen.Window) {
	p, at := seen.plan, seen.spots[0]
	once := p.stroke.Clicks == 1 && len(p.stroke.Modifiers) == 0
	passes := len(before) > 0 && (p.target.Gesture == tool.Move || p.target.Gesture == tool.Scroll && at.window.Menu)
	var limit time.Duration
	switch left := once && p.clicks(screen.Left); {
	case once && p.clicks(screen.Right) && !at.window.Menu, (left || passes) && at.element.Opens:
		limit = openTime
	case (left || passes) && (at.element.ID == "" || at.element.Toggles):
		limit = guessTime
	case !passes:
		return
	}
	m := menuMove{from: seen, menus: s.awaitOpening(ctx, limit, before)}
	switch opened := !beginsWith(before, m.menus); {
	case opened && !passes && !at.window.Menu:
		s.menuPath = menuPath{m}
	case s.menuPath != nil && len(m.menus) > 0 && (opened || passes || at.element.Opens):
		s.menuPath = append(slices.Clip(s.menuPath), m)
	}
}

// followChord does the same for a key, and returns the menus that are now open.
func (s *Set) followChord(ctx context.Context, m menuMove, before []screen.Window) []screen.Window {
	key, bare := keyOf(m.chord)
	activates := bare && (key == "enter" || key == "space")
	opens := isMenuChord(m.chord) || activates && m.from != nil && m.from.spots[0].element.Opens
	var limit time.Duration
	if opens || len(before) > 0 && (activates || isCharacter(key)) {
		limit = guessTime
	}
	m.menus = s.awaitOpening(ctx, limit, before)
	opened := !beginsWith(before, m.menus)
	switch {
	case len(m.menus) == 0:
		s.menuPath = nil
	case len(before) == 0 && opens:
		s.menuPath = menuPath{m}
	case s.menuPath == nil:
	case opened && activates:
		m.chord = tool.Chord{"right"} // opens the same submenu, and can choose nothing
		fallthrough
	case opened && bare && isCharacter(key), bare && (key == "escape" || slices.Contains(cursorKeys, key)):
		s.menuPath = append(slices.Clip(s.menuPath), m)
	}
	return m.menus
}
