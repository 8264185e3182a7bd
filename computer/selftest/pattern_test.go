package selftest

import (
	"image"
	"image/color"
	"testing"

	"golang.org/x/image/draw"
)

func TestCornersAreFoundAtAnyScaleBesideALookalike(t *testing.T) {
	scene, window := Scene{Turn: 1}, image.NewRGBA(image.Rectangle{Max: WindowSize})
	fill := func(picture *image.RGBA, area image.Rectangle, c color.RGBA) {
		// A wide-gamut display gives paler colours.
		c.R, c.G, c.B = max(c.R, 110), max(c.G, 50), max(c.B, 70)
		draw.Draw(picture, area, image.NewUniform(c), image.Point{}, draw.Src)
	}
	fill(window, window.Rect, white)
	for i, corner := range Corners {
		fill(window, corner, scene.Colour(i))
	}
	for _, percent := range []int{100, 125, 150, 175, 200} {
		picture, origin := image.NewRGBA(image.Rect(-200, -100, 1500, 1000)), image.Pt(-31, 17)
		fill(picture, image.Rect(-190, -90, -120, -20), scene.Colour(0))
		draw.ApproxBiLinear.Scale(picture, image.Rectangle{origin, origin.Add(WindowSize.Mul(percent).Div(100))}, window, window.Rect, draw.Src, nil)
		found, ok := findCorners(picture, scene)
		for i, corner := range Corners {
			if want := origin.Add(centre(corner).Mul(percent).Div(100)); !ok || apart(centre(found[i]), want) > 1 {
				t.Errorf("at %d%% corner %d is at %v, want %v", percent, i, found[i], want)
			}
		}
		if _, ok := findCorners(picture, Scene{}); ok {
			t.Errorf("at %d%% a stale picture counts", percent)
		}
	}
}
