package computer

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/draw"
	"slices"

	"chaperone/computer/screen"
)

// Private is what the agent may neither see nor touch. It is black in every
// frame, and refuses input.
type Private struct {
	// Areas are in the surface's coordinates. What they cover of a window stays
	// private when that moves, and all of it when it changes its size. The windows
	// are taken to be where the last View showed them, if there was one.
	Areas []image.Rectangle
	// Apps are window classes or application names, in any case.
	Apps []string
}

// Protect replaces what is private. It may be called at any time, from any goroutine.
func (s *Set) Protect(p Private) {
	areas := make([]image.Rectangle, len(p.Areas))
	for i, area := range p.Areas {
		areas[i] = area.Canon()
	}
	var stack screen.Stack
	if len(areas) > 0 {
		stack, _ = s.driver.Windows() // a display that fails this gives no frames either
	}
	s.private.set(areas, stack, s.scale())
	// The driver goes by a window's class, and the user may give the name that a card shows.
	s.private.setApps(p.Apps)
	names := slices.Clone(p.Apps)
	for _, app := range s.installed() {
		if s.private.hides(app.Name) {
			names = append(names, app.Class, app.ID, app.BareProgram())
		}
	}
	s.driver.Hide(names)
}

// notePrivate finds what is private on the scene's screen, and in the windows
// that the input goes to even where they are covered.
func (s *Set) notePrivate(seen *scene) {
	seen.private = s.private.on(seen.stack)
	for _, at := range seen.spots {
		seen.private = append(seen.private, s.private.of(at.window)...)
	}
}

// isPrivate reports whether any part of a box is in a private area.
func (seen *scene) isPrivate(box image.Rectangle) bool {
	return slices.ContainsFunc(seen.private, box.Overlaps)
}

// capture returns a picture with all that is private black. It may show a secret.
func (s *Set) capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	var before screen.Stack
	var err error
	if s.private.exist() {
		if before, err = s.driver.Windows(); err != nil {
			return nil, err
		}
	}
	picture, err := s.driver.Capture(ctx, area)
	if err != nil || !s.private.exist() {
		return picture, err
	}
	after, err := s.driver.Windows()
	if err != nil {
		return nil, err
	}
	blacken(picture, s.private.between(before, after))
	return picture, nil
}

func blacken(picture *image.RGBA, boxes []image.Rectangle) {
	for _, box := range boxes {
		draw.Draw(picture, box, image.Black, image.Point{}, draw.Src)
	}
}

// privateOn returns the first point of a path that is private.
func (s *Set) privateOn(path []image.Point, stack screen.Stack) (image.Point, bool) {
	areas := s.private.on(stack)
	for _, p := range screen.Trace(path) {
		if slices.ContainsFunc(areas, p.In) || stack.At(p).Private {
			return p, true
		}
	}
	return image.Point{}, false
}

// refusePrivateKeys fails if keys could work something private. Where the
// application does not say what has the focus, that is anything in its window.
func (seen *scene) refusePrivateKeys() error {
	at := seen.spots[0]
	if at.window.Private || seen.menu.Private || seen.isPrivate(cmp.Or(at.element.Box, seen.menu.Area, at.window.Area)) {
		return fmt.Errorf("the keyboard focus may lie in a black rectangle: %w; click where the keys should go first", screen.ErrPrivate)
	}
	if seen.isPrivate(seen.keyEffects.presses.Box) {
		return fmt.Errorf("the keys would press a control in a black rectangle: %w", screen.ErrPrivate)
	}
	return nil
}

// titleBar returns the decoration above a window's inside.
func titleBar(w screen.Window) image.Rectangle {
	bar := w.Area
	if !w.Unplaced {
		bar.Max.Y = w.Content.Min.Y
	}
	return bar
}
