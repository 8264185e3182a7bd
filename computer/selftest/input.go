package selftest

import (
	"context"
	"fmt"
	"image"
	"strings"
	"unicode/utf8"

	"chaperone/computer/screen"
)

const (
	// aimSlack is how far off a click may land, in logical pixels. Each change of scale rounds once.
	aimSlack = 2

	// asciiText has what needs Shift or AltGr on common layouts, and otherText what no layout has all of.
	asciiText = `Quiz 1+2=3, "y" @{~}\`
	otherText = "é ß ж 日本 😀"
)

// stroke is a click that the driver refuses unless the test window is there.
func (r *trial) stroke(at image.Point) screen.Stroke {
	return screen.Stroke{Path: []image.Point{at}, Button: screen.Left, Clicks: 1, On: &r.target.Window}
}

// click returns where in the test window a click arrived.
func (r *trial) click(ctx context.Context, at image.Point) (image.Point, error) {
	r.window.forget()
	err := r.Driver.Prepare(ctx)
	if err == nil {
		err = r.Driver.Point(ctx, r.stroke(at))
	}
	if err != nil {
		return at, inputFailed("a click", err)
	}
	r.window.await(ctx, ButtonUp)
	downs := r.window.received(ButtonDown)
	if len(downs) != 1 {
		return at, Failure(fmt.Sprintf("the test window received %d clicks for one that was sent", len(downs)), nil)
	}
	return downs[0].At, nil
}

// checkAim clicks where a picture shows each square, as an agent would.
func (r *trial) checkAim(ctx context.Context) (string, error) {
	worst := 0
	for i, corner := range Corners {
		if err := r.look(ctx); err != nil {
			return "", err
		}
		arrived, err := r.click(ctx, centre(r.target.corners[i]))
		if err != nil {
			return "", err
		}
		if worst = max(worst, apart(arrived, centre(corner))); worst > aimSlack {
			return "", Failure(fmt.Sprintf("a click at the %s corner landed %d pixels off", cornerNames[i], worst), nil)
		}
	}
	return fmt.Sprintf("a click at each corner landed on its mark, %d pixels off at most", worst), nil
}

// focus gives the test window the keyboard by a click.
func (r *trial) focus(ctx context.Context) error {
	if err := r.look(ctx); err != nil {
		return err
	}
	_, err := r.click(ctx, centre(r.target.corners[0]))
	return err
}

// enter types, and compares what was sent with what arrived. If the driver refused a part, that is its second error.
func (r *trial) enter(ctx context.Context, text string) (wrong, refusal error) {
	r.window.forget()
	sent, into := 0, r.target.Window
	if refusal = r.Driver.Prepare(ctx); refusal == nil && into.Unplaced {
		into, refusal = r.Driver.Focus()
	}
	if refusal == nil {
		sent, refusal = r.Driver.Type(ctx, into, text)
	}
	if refusal == nil {
		sent = utf8.RuneCountInString(text)
	}
	want := string([]rune(text)[:sent])
	screen.Poll(ctx, answerLimit, func() bool { got := r.window.typed(); return got == want || !strings.HasPrefix(want, got) })
	r.Driver.Drain(ctx)
	// What arrived may hold keys of the user's, so the report does not quote it.
	if got := r.window.typed(); got != want {
		for i, r := range want {
			if !strings.HasPrefix(got, want[:i]+string(r)) {
				return Failure(fmt.Sprintf("the character %q did not arrive as it was sent", r), nil), refusal
			}
		}
		return Failure("more characters arrived than were sent", nil), refusal
	}
	return nil, refusal
}

func (r *trial) checkTyping(ctx context.Context) (string, error) {
	if err := r.focus(ctx); err != nil {
		return "", err
	}
	if wrong, refusal := r.enter(ctx, asciiText); wrong != nil {
		return "", wrong
	} else if refusal != nil {
		return "", inputFailed("text", refusal)
	}
	if wrong, refusal := r.enter(ctx, otherText); wrong != nil {
		return "", wrong
	} else if refusal != nil {
		return "", Unchecked("ASCII arrived as it was sent, but other characters are refused here", refusal)
	}
	return "ASCII, accents, Cyrillic, Japanese and an emoji arrived as they were sent", nil
}
