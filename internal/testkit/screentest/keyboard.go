package screentest

import (
	"errors"
	"slices"
	"time"
	"unicode/utf8"

	"chaperone/computer/screen"
)

func (r *rig) types(text string) {
	w := r.app()
	if n, err := r.driver.Type(r.Context(), r.focused(), text); n != utf8.RuneCountInString(text) || err != nil {
		r.Fatalf("typed %d characters: %v", n, err)
	}
	r.expectText(w, text)
	r.expectNothingHeld(w)
}

func typeText(r *rig) { r.types("Hello, World!\tbookkeeper ~^`'\"\\ 100%\n") }

func typeUnicode(r *rig) { r.types("Grüße é € Ж 日本 🙂") }

func chords(r *rig) {
	w := r.app()
	r.press("ctrl+a ctrl+shift+b left f5 enter")
	want := []string{"ctrl+a", "ctrl+shift+b", "left", "f5", "enter"}
	if !r.soon(func() bool { return slices.Equal(w.keys(), want) }) {
		r.Errorf("the window got %q, want %q", w.keys(), want)
	}
	r.expectNothingHeld(w)
}

func holdKey(r *rig) {
	const hold = 150 * time.Millisecond
	w := r.app()
	began := time.Now()
	_, err := r.driver.Press(r.Context(), r.chords("shift+left"), hold)
	r.must(err)
	if took := time.Since(began); took < hold {
		r.Errorf("the keys were held for %v", took)
	}
	r.await("the keys", func() bool { return slices.Contains(w.keys(), "shift+left") })
	r.expectNothingHeld(w)
}

func focus(r *rig) {
	first := r.app()
	approved := r.focused()
	second := r.other(beside, screen.Application)
	if now := r.focused(); approved.Title != "Target" || now.Title != "Other" {
		r.Fatalf("the focus went from %+v to %+v", approved, now)
	}
	if n, err := r.driver.Type(r.Context(), approved, "no"); n != 0 || !errors.Is(err, screen.ErrFocusMoved) {
		r.Errorf("typing into a window without the focus sent %d: %v", n, err)
	}
	r.must(r.click(first.centre()))
	r.await("the click to move the focus", func() bool { return r.focused().ID == approved.ID })
	_, err := r.driver.Type(r.Context(), approved, "yes")
	r.must(err)
	r.expectText(first, "yes")
	r.expectNoPresses(second)
}
