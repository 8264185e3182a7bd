package computer

import (
	"context"
	"encoding/json"
	"image"
	"maps"
	"slices"
	"sync"

	"chaperone/computer/screen"
)

// secrets knows where secrets have been. It may be used from any goroutine.
type secrets struct {
	mu       sync.Mutex
	scrubber func(string) string
	// windows are those that have shown a secret.
	windows map[uint64]secretPlaces
	// notes, if set, keeps the same on the windows, for later runs and other processes.
	notes screen.Annotator
}

// secretPlaces says where in a window a secret has been.
type secretPlaces struct {
	// Whole is set if the window did not say where.
	Whole bool `json:"whole,omitempty"`
	// Fields are the elements' IDs. Each is blank until it is empty, since a
	// secret that lacks a letter is no longer recognised.
	Fields []string `json:"fields,omitempty"`
}

// keepOn takes up the notes that earlier runs have left on a driver's windows.
func (c *secrets) keepOn(driver screen.Driver) {
	c.windows = map[uint64]secretPlaces{}
	notes, ok := driver.(screen.Annotator)
	if !ok {
		return
	}
	c.notes = notes
	for window, note := range notes.Notes() {
		var places secretPlaces
		if json.Unmarshal([]byte(note), &places) != nil {
			places.Whole = true
		}
		c.windows[window] = places
	}
}

// inherit serves the window systems that keep no notes.
func (c *secrets) inherit(earlier *secrets) {
	earlier.mu.Lock()
	defer earlier.mu.Unlock()
	if c.notes == nil {
		maps.Copy(c.windows, earlier.windows)
	}
}

// HideSecrets implements [tool.SecretHider].
func (s *Set) HideSecrets(scrub func(string) string) {
	s.secrets.mu.Lock()
	defer s.secrets.mu.Unlock()
	s.secrets.scrubber = scrub
}

func (c *secrets) scrub(text string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.scrubber == nil {
		return text
	}
	return c.scrubber(text)
}

func (c *secrets) holdsOne(text string) bool { return c.scrub(text) != text }

// enter notes that a secret is about to be typed at a spot.
func (c *secrets) enter(at spot) {
	if at.element.TakesText() || at.element.Role == screen.RoleCell {
		c.note(at.window, at.element.ID)
	} else {
		c.note(at.window, "")
	}
}

// note marks a field of a window or, given none, the whole window.
func (c *secrets) note(w screen.Window, field string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	places := c.windows[w.ID]
	switch {
	case places.Whole || slices.Contains(places.Fields, field):
		return
	case field == "":
		places.Whole = true
	default:
		places.Fields = append(slices.Clip(places.Fields), field)
	}
	c.windows[w.ID] = places
	if c.notes != nil {
		note, _ := json.Marshal(places)
		c.notes.SetNote(w.ID, string(note))
	}
}

// recall says whether a window has shown a secret, and whether all of it is to be blank.
func (c *secrets) recall(w screen.Window) (known, whole bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	places, known := c.windows[w.ID]
	return known, places.Whole
}

func (c *secrets) fills(w screen.Window) bool {
	_, whole := c.recall(w)
	return whole
}

func (c *secrets) wasIn(w screen.Window, field string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Contains(c.windows[w.ID].Fields, field)
}

func (c *secrets) exist() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.scrubber != nil || len(c.windows) > 0
}

// captureBlanked returns a picture of an area, and the same with every secret blanked.
func (s *Set) captureBlanked(ctx context.Context, area image.Rectangle) (picture, shown *image.RGBA, err error) {
	// A secret can move or go just after the picture, as it can come just before.
	before, err := s.findSecrets(ctx, area, false)
	if err != nil {
		return nil, nil, err
	}
	if picture, err = s.capture(ctx, area); err != nil {
		return nil, nil, err
	}
	after, err := s.findSecrets(ctx, area, true)
	if err != nil || len(before)+len(after) == 0 {
		return picture, picture, err
	}
	shown = &image.RGBA{Pix: slices.Clone(picture.Pix), Stride: picture.Stride, Rect: picture.Rect}
	blacken(shown, slices.Concat(before, after))
	return picture, shown, nil
}

// findSecrets returns the places that show a secret, in the windows that are
// known to have shown one or in all.
func (s *Set) findSecrets(ctx context.Context, area image.Rectangle, everywhere bool) ([]image.Rectangle, error) {
	if !s.secrets.exist() {
		return nil, nil
	}
	stack, err := s.driver.Windows()
	if err != nil {
		return nil, err
	}
	found := make([][]image.Rectangle, len(stack))
	var all sync.WaitGroup
	for i, w := range stack {
		known, _ := s.secrets.recall(w)
		if (known || everywhere) && w.Owner == screen.Application && len(uncovered(w.Area.Intersect(area), stack[:i])) > 0 {
			all.Go(func() {
				for _, box := range s.secretsIn(ctx, w) {
					found[i] = append(found[i], uncovered(box, stack[:i])...)
				}
			})
		}
	}
	all.Wait()
	return slices.Concat(found...), ctx.Err()
}

func (s *Set) secretsIn(ctx context.Context, w screen.Window) (boxes []image.Rectangle) {
	known, whole := s.secrets.recall(w)
	if whole {
		return []image.Rectangle{w.Area}
	}
	ctx, cancel := context.WithTimeout(ctx, readLimit)
	defer cancel()
	texts, err := s.driver.TextsIn(ctx, w)
	if err != nil && known {
		return []image.Rectangle{w.Area}
	}
	if s.secrets.holdsOne(w.Title) {
		boxes = append(boxes, s.titlePlace(w))
	}
	for _, t := range texts {
		if s.secrets.holdsOne(t.Name) || s.secrets.holdsOne(t.Value) {
			s.secrets.note(w, t.ID)
			known, boxes = true, append(boxes, t.Box)
		} else if t.Value != "" && s.secrets.wasIn(w, t.ID) {
			boxes = append(boxes, t.Box)
		}
	}
	for _, t := range texts {
		if t.Partial && known {
			boxes = append(boxes, t.Box)
		}
	}
	return boxes
}

// uncovered returns the parts of a box that no ordinary window or menu hides.
// Any other window may be one that can be seen through.
func uncovered(box image.Rectangle, above screen.Stack) []image.Rectangle {
	parts := []image.Rectangle{box}
	for _, w := range above {
		if w.Owner == screen.Own || w.Invisible || w.Popup && !w.Menu {
			continue
		}
		for _, cover := range w.Input {
			parts = screen.Without(parts, cover)
		}
	}
	return slices.DeleteFunc(parts, image.Rectangle.Empty)
}
