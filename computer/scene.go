package computer

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/internal/toolarg"
)

// readLimit bounds the questions to an application that keeps answering. The
// driver gives up much sooner on one that is silent.
const readLimit = 1500 * time.Millisecond

// A spot is one place that input touches.
type spot struct {
	window  screen.Window
	element screen.Element
	// unread says that the application did not tell what is there.
	// With restart, it would once it is started again.
	unread, restart bool
	around          surroundings
}

// A scene is what a plan would touch at one moment.
type scene struct {
	stack screen.Stack
	// spots has the focus, or what lies under each end of the path.
	spots []spot
	// private is what the private areas cover.
	private []image.Rectangle
	// menu is the open menu that keys would go to, if any.
	menu       screen.Window
	keyEffects keyEffects
	// deletesText is that of a tool.Target.
	deletesText bool

	pastes bool
	clip   screen.Clip
}

// ends returns the first point of a plan's path and, for a drag, the last.
func (p plan) ends() []image.Point {
	if path := p.path(); len(path) > 1 {
		return []image.Point{path[0], path[len(path)-1]}
	}
	return p.path()
}

// measure finds what a plan would touch, and fails if it may not touch that.
func (s *Set) measure(ctx context.Context, p plan, layout *tool.Frame) (*scene, error) {
	seen, err := s.findWindows(p, layout)
	if err != nil {
		return nil, err
	}
	return seen, s.findElements(ctx, p, seen)
}

func (s *Set) findWindows(p plan, layout *tool.Frame) (*scene, error) {
	stack, err := s.driver.Windows()
	if err != nil {
		return nil, err
	}
	seen := &scene{stack: stack}
	if len(p.path()) == 0 {
		focus, err := s.driver.Focus()
		seen.spots = []spot{{window: focus}}
		s.notePrivate(seen)
		return seen, err
	}
	if at, blocked := stack.Blocks(p.path()); blocked {
		return nil, fmt.Errorf("at %s %w; work around the black rectangle, or ask the user to move that window",
			toolarg.Spell(layout.FromSurface(at)), screen.ErrGuarded)
	}
	if at, private := s.privateOn(p.path(), stack); private {
		return nil, fmt.Errorf("%s is in a black rectangle: %w", toolarg.Spell(layout.FromSurface(at)), screen.ErrPrivate)
	}
	for _, end := range p.ends() {
		w := stack.At(end)
		blocks := func(dialog screen.Window) bool { return dialog.Modal && dialog.Parent == w.ID && end.In(w.Content) }
		if slices.ContainsFunc(stack, blocks) && p.target.Gesture != tool.Move {
			return nil, fmt.Errorf("that window takes no input while it has a dialog open; finish or close the dialog first (%slist_windows shows it)", prefix)
		}
		seen.spots = append(seen.spots, spot{window: w})
	}
	s.notePrivate(seen)
	return seen, nil
}

func (s *Set) findElements(ctx context.Context, p plan, seen *scene) error {
	reading, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	for i, end := range p.ends() {
		at := &seen.spots[i]
		element, err := s.driver.ElementAt(reading, at.window, end)
		at.element, at.unread, at.restart = element, err != nil, errors.Is(err, screen.ErrNeedsRestart)
	}
	if !p.usesPointer() {
		if p.entry == nil {
			s.findFocus(reading, seen)
		}
		seen.keyEffects = s.keyEffectsOf(reading, p, seen)
		if err := seen.refusePrivateKeys(); err != nil {
			return err
		}
		seen.deletesText = s.deletesText(ctx, p, seen)
	}
	s.findContext(ctx, p, seen)
	return errors.Join(s.findPaste(ctx, p, seen), ctx.Err())
}

// findFocus finds the element that keys go to. An open menu takes them, though
// its window never has the focus.
func (s *Set) findFocus(ctx context.Context, seen *scene) {
	at, menus := &seen.spots[0], seen.stack.Menus()
	for _, menu := range slices.Backward(menus) {
		item, err := s.driver.FocusIn(ctx, menu)
		if at.unread = err != nil; item.ID != "" {
			at.element, seen.menu = item, menu
			return
		} else if at.unread {
			break
		}
	}
	// A list that came up by itself holds suggestions, and leaves the keys to its field.
	if n := len(menus); n > 0 && (!menus[n-1].List || s.menuPath.leadsTo(menus)) {
		seen.menu = menus[n-1]
		return
	}
	element, err := s.driver.FocusIn(ctx, at.window)
	at.element, at.unread, at.restart = element, err != nil, errors.Is(err, screen.ErrNeedsRestart)
}

// inMenu reports whether the input goes to an open menu.
func (seen *scene) inMenu() bool { return seen.menu.Menu || seen.spots[0].window.Menu }

// shell reports whether the input may become a command.
func (seen *scene) shell() bool {
	return slices.ContainsFunc(seen.spots, func(at spot) bool {
		return at.window.Shell || at.element.Role == screen.RoleTerminal
	})
}

func (seen *scene) password() bool { return seen.spots[0].element.Password || seen.keyEffects.password }
