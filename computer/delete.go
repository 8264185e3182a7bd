package computer

import (
	"bytes"
	"context"
	"image"
	"slices"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

const (
	// blinkTime covers two turns of a caret, wherever in its rhythm it is.
	blinkTime = 2 * time.Second
	blinkStep = 60 * time.Millisecond
)

// The largest and the smallest caret, in logical pixels.
const caretWidth, caretMinHeight, caretMaxHeight = 3, 8, 80

// deletesText reports whether a plan presses Delete, and each time in text or in
// a spreadsheet's cells. Anywhere else the key may delete a file.
func (s *Set) deletesText(ctx context.Context, p plan, seen *scene) bool {
	keys := p.chords
	for len(keys) > 0 && !slices.Contains(keys[len(keys)-1], "delete") {
		keys = keys[:len(keys)-1]
	}
	if len(keys) == 0 || seen.inMenu() {
		return false
	}
	at := seen.spots[0]
	stay := func(stays func(tool.Chord) bool) bool {
		return !slices.ContainsFunc(keys, func(chord tool.Chord) bool { return !stays(chord) })
	}
	switch e := at.element; {
	case e.InSheet, e.ID == "" && at.window.Editor:
		return stay(staysInDocument)
	case e.Multiline && e.TakesText(), e.Role == screen.RoleTerminal:
		return stay(staysInLines)
	case e.TakesText():
		return stay(staysInField)
	}
	return at.element.ID == "" && stay(staysInField) && s.caretBlinks(ctx, at.window)
}

// staysInField reports whether a chord leaves the focus in a field of one line.
// Down, Enter, Escape and Tab can all lead from there to a list of files.
func staysInField(chord tool.Chord) bool {
	key, bare := keyOf(chord)
	if slices.Contains([]string{"up", "down"}, key) {
		return false
	}
	return thisSystem.edits(chord) || bare && (isCharacter(key) || key == "space")
}

func staysInLines(chord tool.Chord) bool {
	key, bare := keyOf(chord)
	return staysInField(chord) || thisSystem.edits(chord) || bare && (key == "enter" || slices.Contains(cursorKeys, key))
}

func staysInDocument(chord tool.Chord) bool {
	key, bare := keyOf(chord)
	return staysInLines(chord) || bare && slices.Contains([]string{"tab", "escape", "f2"}, key)
}

// caretBlinks reports whether one thin upright bar comes and goes in a window.
// That shows the focus to be in text, where the application does not say so.
func (s *Set) caretBlinks(ctx context.Context, w screen.Window) bool {
	layout, err := s.layout()
	if err != nil || w.Unplaced || !w.Content.Overlaps(layout.Area) {
		return false
	}
	var before *image.RGBA
	var bar image.Rectangle
	return screen.PollEvery(ctx, blinkStep, blinkTime, func() (again bool) {
		var picture *image.RGBA
		if picture, err = s.capture(ctx, w.Content.Intersect(layout.Area)); err == nil && before != nil {
			if box := difference(before, picture); s.isCaret(box) {
				again, bar = box == bar, box
			}
		}
		before = picture
		return again || err != nil
	}) && err == nil
}

func (s *Set) isCaret(box image.Rectangle) bool {
	scale := s.scale()
	return box.Dx() <= caretWidth*scale && box.Dy() >= caretMinHeight*scale && box.Dy() <= caretMaxHeight*scale
}

// difference returns the box around all that differs in two pictures of one area.
func difference(a, b *image.RGBA) (box image.Rectangle) {
	area := a.Rect
	for y := area.Min.Y; y < area.Max.Y; y++ {
		rowA, rowB := a.Pix[a.PixOffset(area.Min.X, y):][:4*area.Dx()], b.Pix[b.PixOffset(area.Min.X, y):][:4*area.Dx()]
		if bytes.Equal(rowA, rowB) {
			continue
		}
		for i := range rowA {
			if x := area.Min.X + i/4; rowA[i] != rowB[i] {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}
