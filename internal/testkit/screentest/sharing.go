package screentest

import (
	"context"
	"errors"
	"image"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
)

func focusReturn(r *rig) {
	w := r.app()
	meant := r.focused()
	own := r.other(beside, screen.Own)
	if now := r.focused(); now.ID != meant.ID {
		r.Errorf("while our window has the focus, keys are meant for %+v", now)
	}
	if n, err := r.driver.Press(r.Context(), r.chords("a"), 0); n != 0 || err == nil {
		r.Errorf("while our window has the focus, %d keys were sent: %v", n, err)
	}
	r.must(r.driver.Prepare(r.Context()))
	_, err := r.driver.Type(r.Context(), meant, "back")
	r.must(err)
	r.expectText(w, "back")
	r.expectNoPresses(own)
}

func ownWindow(r *rig) {
	w, own := r.app(), r.other(inner, screen.Own)
	if got := r.at(own.centre()); got.Title != "Target" {
		r.Errorf("beneath our window there is %+v", got)
	}
	if got := r.colourAt(own.centre()); got == blue {
		r.Error("our window is in the picture")
	}
	r.must(r.click(own.centre()))
	if e := r.expect(w, ButtonDown, 1)[0]; e.At != own.centre() {
		r.Errorf("the window beneath got %+v", e)
	}
	r.expectNoPresses(own)
}

func ownWindowLeftOut(r *rig) {
	r.app()
	r.awaitColour(r.other(inner, screen.Own).centre(), orange)
}

func (r *rig) refuses(w Target, want error) {
	r.Helper()
	r.awaitColour(w.centre(), black)
	if err := r.click(w.centre()); !errors.Is(err, want) {
		r.Errorf("a click gave %v", err)
	}
	if n, err := r.driver.Press(r.Context(), r.chords("enter"), 0); n != 0 || !errors.Is(err, want) {
		r.Errorf("%d keys were sent: %v", n, err)
	}
	r.expectNoPresses(w)
}

func guardedWindow(r *rig) {
	w, guarded := r.app(), r.other(beside, screen.Guarded)
	r.refuses(guarded, screen.ErrGuarded)
	err := r.driver.Point(r.Context(), screen.Stroke{Path: []image.Point{w.centre(), guarded.centre()}, Button: screen.Left})
	if !errors.Is(err, screen.ErrGuarded) {
		r.Errorf("a drag onto the window gave %v", err)
	}
	r.expectNothingHeld(w)
}

func privateWindow(r *rig) {
	w := r.app()
	r.awaitColour(w.centre(), orange)
	r.driver.Hide([]string{w.App})
	if got := r.at(w.centre()); !got.Private || got.Title != "" || got.App != "" {
		r.Errorf("the window is %+v", got)
	}
	r.refuses(w, screen.ErrPrivate)
	r.driver.Hide(nil)
	r.awaitColour(w.centre(), orange)
}

func globalKeys(r *rig) {
	const first, last = "ctrl+shift+f9", "ctrl+shift+f5"
	w := r.app()
	var mu sync.Mutex
	var fired []int
	keys, err := native.WatchKeys(r.chords(first+" "+last), func(i int) {
		mu.Lock()
		defer mu.Unlock()
		fired = append(fired, i)
	})
	r.must(err)
	defer keys.Close()
	r.await("the keys to be ours", func() bool { return keys.Owns(0) && keys.Owns(1) })

	r.system.Hold(r.T, first)()
	r.driver.Drain(r.Context())
	if got := w.keys(); len(got) > 0 {
		r.Errorf("the application got %q", got)
	}
	r.press(first) // The agent's press does not count.
	r.system.Hold(r.T, "ctrl+f9")()
	r.system.Hold(r.T, last)()
	r.await("the last key", func() bool {
		mu.Lock()
		defer mu.Unlock()
		return slices.Contains(fired, 1)
	})
	if !slices.Equal(fired, []int{0, 1}) {
		r.Errorf("fired %v, want [0 1]", fired)
	}
}

func userWatch(r *rig) {
	w := r.app()
	var count atomic.Int32
	stop, err := native.WatchUser(func() { count.Add(1) })
	r.must(err)
	defer stop()
	r.must(r.click(w.point(150, 150)))
	r.press("a")
	r.system.Hold(r.T, "shift")()
	r.system.Hold(r.T, "b")()
	r.expectText(w, "ab")
	r.await("the user's key", func() bool { return count.Load() > 0 })
	if stop(); count.Load() != 1 {
		r.Errorf("one key of the user's counted %d times", count.Load())
	}
}

func waitsForUser(r *rig) {
	w := r.app()
	into := r.focused()
	release := sync.OnceFunc(r.system.Hold(r.T, "ctrl"))
	defer release()
	ctx, cancel := context.WithTimeout(r.Context(), 150*time.Millisecond)
	defer cancel()
	if n, err := r.driver.Type(ctx, into, "w"); n != 0 || err == nil {
		r.Errorf("while the user holds Ctrl, %d keys were sent: %v", n, err)
	}
	release()
	r.must(r.driver.Prepare(r.Context()))
	if got := w.keys(); len(got) > 0 {
		r.Errorf("the window got %q", got)
	}
}
