package likeness

import (
	"image"
	"image/draw"
	"testing"
)

func TestOnlyOneThinUprightStrokeCountsAsACaret(t *testing.T) {
	for name, c := range map[string]struct {
		drawn []image.Rectangle
		same  bool
	}{
		"nothing":      {nil, true},
		"a caret":      {[]image.Rectangle{image.Rect(20, 20, 22, 38)}, true},
		"a letter":     {[]image.Rectangle{image.Rect(20, 20, 27, 32)}, false},
		"a caret gone": {[]image.Rectangle{image.Rect(20, 20, 21, 38), image.Rect(40, 20, 41, 38)}, false},
		"a border":     {[]image.Rectangle{image.Rect(20, 10, 21, 90)}, false},
	} {
		area := image.Rect(10, 10, 100, 100)
		before, after := image.NewRGBA(area), image.NewRGBA(area)
		for _, r := range c.drawn {
			draw.Draw(after, r, image.White, image.Point{}, draw.Src)
		}
		if got := SameButForCaret(before, after, 1); got != c.same {
			t.Errorf("%s: %v", name, got)
		}
	}
}
