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

// Type implements [screen.Driver]. The helper tells whether a key has arrived, so any
// layout will do, and it can enter what the layout lacks through the input method.
func (d *gnomeDriver) Type(ctx context.Context, into screen.Window, text string) (typed int, err error) {
	defer d.xwayland.EndEntry()
	if err := d.allowKey(ctx, &into); err != nil {
		return 0, err
	}
	if capsLock := xconn.Keysyms("capslock")[0]; d.last.Load().CapsLock && d.tap(ctx, capsLock) == nil {
		defer func() { _ = d.tap(d.lasts, capsLock) }() // It fails only once the sharing has ended.
	}
	latin := true
	for _, r := range text {
		if err := d.allowKey(ctx, &into); err != nil {
			return typed, err
		}
		tried := r <= unicode.MaxASCII && (latin || !unicode.IsPrint(r))
		if err = errNoSuchKey; tried {
			err = d.enterByKey(ctx, r)
			latin = latin && !errors.Is(err, errNoSuchKey)
		}
		if errors.Is(err, errNoSuchKey) {
			err = d.enterWithoutKey(ctx, into, r)
		}
		if errors.Is(err, errNoSuchKey) && !tried {
			err = d.enterByKey(ctx, r)
		}
		if errors.Is(err, errNoSuchKey) {
			return typed, errBeyondLayout
		} else if err != nil {
			return typed, err
		}
		typed++
	}
	return typed, nil
}

func (d *gnomeDriver) enterByKey(ctx context.Context, r rune) error {
	if err := d.tap(ctx, xconn.RuneKeysym(r)); err != nil {
		return err
	}
	return d.confirmKey(ctx)
}

// enterWithoutKey returns errNoSuchKey if the focused field takes nothing but keys.
func (d *gnomeDriver) enterWithoutKey(ctx context.Context, into screen.Window, r rune) error {
	d.Drain(ctx) // Earlier keys go another way, and may move the focus.
	if err := d.allowKey(ctx, &into); err != nil {
		return err
	}
	if d.last.Load().TakesText {
		_, err := d.ask(d.lasts, request{Op: "enter", Text: string(r)})
		return err
	}
	if enter := d.wayBeyondLayout(ctx, into); enter != nil {
		return enter(ctx, r)
	}
	return errNoSuchKey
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
	return screen.ClipOf(*read.Clip.Text)
}
