package wayland

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode"

	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// Type implements [screen.Driver]. ASCII is sent as keys. What the keyboard's layout may
// lack goes by the desktop's input method or, where an application has none, by its number.
func (d *gnomeDriver) Type(ctx context.Context, into screen.Window, text string) (typed int, err error) {
	latin := true
	for _, r := range text {
		if err := d.allowKey(ctx, &into); err != nil {
			return typed, err
		}
		switch beyond := r > unicode.MaxASCII; {
		case (beyond || !latin && unicode.IsPrint(r)) && d.enterByInputMethod(ctx, into, r):
		case beyond && latin && d.takesCodePoints(ctx, into):
			err = d.enterCodePoint(ctx, r)
		default:
			if err = d.enterByKey(ctx, r); errors.Is(err, errNoSuchKey) && d.enterByInputMethod(ctx, into, r) {
				latin, err = latin && beyond, nil
			}
		}
		if errors.Is(err, errNoSuchKey) {
			return typed, errBeyondASCII
		} else if err != nil {
			return typed, err
		}
		typed++
	}
	return typed, nil
}

func (d *gnomeDriver) enterByKey(ctx context.Context, r rune) error {
	if capsLock := d.last.Load().CapsLock; capsLock && unicode.IsLower(r) {
		r = unicode.ToUpper(r)
	} else if capsLock {
		r = unicode.ToLower(r)
	}
	if err := d.tap(ctx, xconn.RuneKeysym(r)); err != nil {
		return err
	}
	return d.confirmKey(ctx)
}

// enterByInputMethod reports whether the focused field has one, and got the character.
func (d *gnomeDriver) enterByInputMethod(ctx context.Context, into screen.Window, r rune) bool {
	d.Drain(ctx) // Earlier keys go another way, and may move the focus.
	if d.allowKey(ctx, &into) != nil || !d.last.Load().TakesText {
		return false
	}
	_, err := d.ask(d.lasts, request{Op: "enter", Text: string(r)})
	return err == nil
}

// Clip implements [screen.Driver].
func (d *gnomeDriver) Clip(ctx context.Context, which screen.Selection) screen.Clip {
	ask := request{Op: "clip", Primary: which == screen.Primary}
	first, err := d.ask(ctx, ask)
	switch {
	case err == nil && len(first.Clip.Types) == 0:
		return screen.Clip{}
	case d.HidesClass(first.Clip.Classes...) || slices.Contains(first.Clip.Types, passwordHint):
		return screen.Clip{Private: true, Mark: "private"}
	}
	ask.WithText = true
	read, err := d.ask(ctx, ask)
	if err != nil || read.Clip.Text == nil || read.Clip.Serial != first.Clip.Serial {
		return screen.Clip{Opaque: true, Mark: fmt.Sprint(first.Clip.Serial)}
	}
	return clipOf(*read.Clip.Text)
}
