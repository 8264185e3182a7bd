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
	// Areas are in the surface's coordinates.
	Areas []image.Rectangle
	// Apps are window classes or application names, in any case.
	Apps []string
}

// DefaultPrivateApps returns the names of the common password managers.
func DefaultPrivateApps() []string {
	return []string{
		"1Password", "Bitwarden", "Buttercup", "Dashlane", "Enpass", "KeePass", "KeePass2", "KeePassX", "KeePassXC",
		"Keeper Password Manager", "KeeWeb", "KWalletManager", "KWalletManager5", "LastPass", "NordPass",
		"Password Safe", "Proton Pass", "pwsafe", "QtPass", "Seahorse", "Secrets",
	}
}

// Protect replaces what is private. It may be called at any time, from any goroutine.
func (s *Set) Protect(p Private) {
	areas := make([]image.Rectangle, len(p.Areas))
	for i, area := range p.Areas {
		areas[i] = area.Canon()
	}
	s.private.Store(&areas)
	s.driver.Hide(p.Apps)
}

func (s *Set) privateAreas() []image.Rectangle {
	if areas := s.private.Load(); areas != nil {
		return *areas
	}
	return nil
}

// isPrivate reports whether any part of a box is in a private area.
func (s *Set) isPrivate(box image.Rectangle) bool {
	return slices.ContainsFunc(s.privateAreas(), box.Overlaps)
}

// capture returns a picture with all that is private black. It may show a secret.
func (s *Set) capture(ctx context.Context, area image.Rectangle) (*image.RGBA, error) {
	picture, err := s.driver.Capture(ctx, area)
	if err == nil {
		blacken(picture, s.privateAreas())
	}
	return picture, err
}

func blacken(picture *image.RGBA, boxes []image.Rectangle) {
	for _, box := range boxes {
		draw.Draw(picture, box, image.Black, image.Point{}, draw.Src)
	}
}

// privateOn returns the first point of a path that is private.
func (s *Set) privateOn(path []image.Point, stack screen.Stack) (image.Point, bool) {
	areas := s.privateAreas()
	for _, p := range screen.Trace(path) {
		if slices.ContainsFunc(areas, p.In) || stack.At(p).Private {
			return p, true
		}
	}
	return image.Point{}, false
}

// refusePrivateKeys fails if keys could work something private. Where the
// application does not say what has the focus, that is anything in its window.
func (s *Set) refusePrivateKeys(seen *scene) error {
	at := seen.spots[0]
	if at.window.Private || seen.menu.Private || s.isPrivate(cmp.Or(at.element.Box, seen.menu.Area, at.window.Area)) {
		return fmt.Errorf("the keyboard focus may lie in a black rectangle: %w; click where the keys should go first", screen.ErrPrivate)
	}
	if s.isPrivate(seen.reach.presses.Box) {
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
