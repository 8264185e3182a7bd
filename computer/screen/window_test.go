package screen_test

import (
	"image"
	"slices"
	"testing"

	"chaperone/computer/screen"
)

func TestMonitorsArePrimaryFirstThenLeftToRight(t *testing.T) {
	left, middle, right := image.Rect(-1920, -200, 0, 880), image.Rect(0, 0, 1280, 800), image.Rect(1280, 0, 2560, 800)
	got := screen.SortMonitors([]image.Rectangle{right, middle, left, right}, middle)
	if want := []image.Rectangle{middle, left, right}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPathIsBlockedByEvenOnePixelOfAGuardedWindow(t *testing.T) {
	window := func(owner screen.Owner, area image.Rectangle) screen.Window {
		return screen.Window{ID: 1, Owner: owner, Area: area, Input: []image.Rectangle{area}}
	}
	path := []image.Point{{-90, 5}, {-10, 5}, {-10, 90}}
	sliver, everywhere := window(screen.Guarded, image.Rect(-20, 50, 0, 51)), image.Rect(-100, 0, 100, 100)

	if at, blocked := (screen.Stack{window(screen.Own, everywhere), sliver}).Blocks(path); !blocked || at != image.Pt(-10, 50) {
		t.Errorf("beneath our own window: blocked is %v at %v", blocked, at)
	}
	if _, blocked := (screen.Stack{window(screen.Application, everywhere), sliver}).Blocks(path); blocked {
		t.Error("blocked by a window that an application covers")
	}
}
