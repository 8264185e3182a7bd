// Package toolarg reads and words the arguments that the desktop and the
// browser tools have in common.
package toolarg

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"strings"
	"unicode"

	"chaperone/agent/tool"
)

// Point returns the point of the surface that a pixel of the screenshot shows.
func Point(layout *tool.Frame, x, y int) (image.Point, error) {
	p := image.Pt(x, y)
	if !layout.Contains(p) {
		return image.Point{}, fmt.Errorf("%s is outside the screenshot; x must be from 0 to %d and y from 0 to %d",
			Spell(p), layout.Size.X-1, layout.Size.Y-1)
	}
	return layout.ToSurface(p), nil
}

// Region returns the part of the surface that a zoom shows.
func Region(layout *tool.Frame, region [4]int) (image.Rectangle, error) {
	box := image.Rectangle{Min: image.Pt(region[0], region[1]), Max: image.Pt(region[2], region[3])}
	if box.Empty() || !box.In(image.Rectangle{Max: layout.Size}) {
		return image.Rectangle{}, fmt.Errorf("the region %v is not part of the screenshot; give [x0, y0, x1, y1] "+
			"with 0 ≤ x0 < x1 ≤ %d and 0 ≤ y0 < y1 ≤ %d", region, layout.Size.X, layout.Size.Y)
	}
	return Rescale(box, layout.Size, layout.Area.Size()).Add(layout.Area.Min), nil
}

// Rescale maps corners, which lie between pixels, whereas a Frame maps their centres.
func Rescale(box image.Rectangle, from, to image.Point) image.Rectangle {
	corner := func(p image.Point) image.Point { return image.Pt(p.X*to.X/from.X, p.Y*to.Y/from.Y) }
	return image.Rectangle{Min: corner(box.Min), Max: corner(box.Max)}
}

// Detail returns the part of the surface that a Target's Detail has to show.
func Detail(t tool.Target) image.Rectangle {
	return Rescale(t.Surroundings(), t.Frame.Size, t.Frame.Area.Size()).Add(t.Frame.Area.Min)
}

// Modifiers reads the keys to hold with the mouse. There may be none.
func Modifiers(text string) (tool.Chord, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	chord, err := tool.ParseChord(text)
	if err != nil || !tool.IsModifier(chord[len(chord)-1]) {
		return nil, fmt.Errorf("cannot hold %.60q with the mouse; modifiers are ctrl, alt, shift and super, joined by +", text)
	}
	return chord, nil
}

// Typeable returns text with one newline for each line ending. Its error quotes
// nothing, since the text may hold a secret.
func Typeable(text string) (string, error) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
		return "", errors.New("the text holds a control character other than newline and tab; " +
			"press keys such as Escape or BackSpace with the key tool")
	}
	return text, nil
}

// Chords returns the key that types each character of a text.
func Chords(text string) (chords []tool.Chord) {
	names := map[rune]string{'\n': "enter", '\t': "tab", ' ': "space"}
	for _, r := range text {
		chords = append(chords, tool.Chord{cmp.Or(names[r], string(unicode.ToLower(r)))})
	}
	return chords
}

// Spell writes a point as "412, 230".
func Spell(p image.Point) string { return fmt.Sprintf("%d, %d", p.X, p.Y) }

// Count words a number of things, as in "1 notch" and "3 notches".
func Count[N int | float64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
