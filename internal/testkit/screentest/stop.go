package screentest

import (
	"context"
	"errors"
	"image"
	"strings"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

// stop cancels input once the window has seen it begin.
func (r *rig) stop(w Target, begun func() bool, input func(context.Context) error) {
	r.Helper()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() { ended <- input(ctx) }()
	r.await("the input to begin", begun)
	cancel()
	select {
	case err := <-ended:
		if !errors.Is(err, context.Canceled) {
			r.Errorf("stopped input gave %v", err)
		}
	case <-time.After(timeout):
		r.Fatal("the input goes on")
	}
	r.expectNothingHeld(w)
}

func stopReleasesKeys(r *rig) {
	w, keys := r.app(), r.chords("ctrl+shift+left")
	r.stop(w, func() bool { return len(w.keys()) > 0 }, func(ctx context.Context) error {
		_, err := r.driver.Press(ctx, keys, time.Minute)
		return err
	})
}

func stopReleasesButton(r *rig) {
	w := r.app()
	var path []image.Point
	for range 200 {
		path = append(path, w.point(30, 30), w.point(200, 200))
	}
	r.stop(w, func() bool { return len(w.only(ButtonDown)) > 0 }, func(ctx context.Context) error {
		return r.driver.Point(ctx, screen.Stroke{Path: path, Button: screen.Left, Modifiers: tool.Chord{"shift"}})
	})
}

func stopEndsTyping(r *rig) {
	w, text := r.app(), strings.Repeat("Abc", 100_000)
	into := r.focused()
	var typed int
	r.stop(w, func() bool { return w.text() != "" }, func(ctx context.Context) (err error) {
		typed, err = r.driver.Type(ctx, into, text)
		return err
	})
	r.expectText(w, text[:typed])
}
