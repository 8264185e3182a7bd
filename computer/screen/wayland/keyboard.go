package wayland

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/jezek/xgb/xproto"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/xconn"
)

// holding keeps keys down while during runs.
func (d *sharing) holding(ctx context.Context, syms []xproto.Keysym, during func() error) error {
	if len(syms) == 0 {
		return during()
	}
	if err := d.awaitTurn(ctx); err != nil {
		return err
	}
	return d.down("NotifyKeyboardKeysym", int32(syms[0]), func() error { return d.holding(ctx, syms[1:], during) })
}

func (d *sharing) tap(ctx context.Context, syms ...xproto.Keysym) error {
	return d.holding(ctx, syms, func() error { return nil })
}

// Press implements [screen.Driver].
func (d *sharing) Press(ctx context.Context, chords []tool.Chord, hold time.Duration) (int, error) {
	for pressed, chord := range chords {
		if slices.ContainsFunc(watchers.chordsOf(d), chord.Equal) {
			continue // No application would get it, and KWin would take it for the user's.
		}
		err := d.aim.allowKey(ctx, nil)
		if err == nil {
			err = d.holding(ctx, xconn.ChordKeysyms(chord), func() error { return d.wait(ctx, hold) })
		}
		if err == nil && !tool.IsModifier(chord[len(chord)-1]) {
			err = d.aim.confirmKey(ctx)
		}
		if code, isLetter := latinKey(chord[len(chord)-1]); errors.Is(err, errNoSuchKey) && isLetter && isShortcut(chord) {
			// With no Latin layout, a person presses the key that has the letter on an American one.
			err = d.holding(ctx, xconn.ChordKeysyms(chord[:len(chord)-1]), func() error {
				return d.down("NotifyKeyboardKeycode", code, func() error { return d.wait(ctx, hold) })
			})
		}
		if err != nil {
			return pressed, err
		}
	}
	return len(chords), nil
}

func isShortcut(chord tool.Chord) bool {
	return slices.ContainsFunc(chord, func(name string) bool { return tool.IsModifier(name) && name != "shift" })
}

// latinKey returns the kernel's code for a letter.
func latinKey(name string) (code int32, ok bool) {
	for first, row := range map[int32]string{16: "qwertyuiop", 30: "asdfghjkl", 44: "zxcvbnm"} {
		if i := strings.Index(row, name); i >= 0 && len(name) == 1 {
			return first + int32(i), true
		}
	}
	return 0, false
}

func (d *sharing) wait(ctx context.Context, hold time.Duration) (err error) {
	for end := time.Now().Add(hold); err == nil && time.Now().Before(end); {
		err = d.awaitTurn(ctx)
	}
	return err
}

// Type implements [screen.Driver]. A desktop silently drops a character that the keyboard's
// layout lacks, so one beyond ASCII is sent only in a way that is known to work.
func (d *sharing) Type(ctx context.Context, into screen.Window, text string) (typed int, err error) {
	defer d.xwayland.EndEntry()
	if err := d.aim.allowKey(ctx, nil); err != nil {
		return 0, err
	}
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII && !d.xwayland.HasKeyFor(r) }) && d.wayBeyondLayout(ctx, into) == nil {
		return 0, errBeyondLayout
	}
	for _, r := range text {
		if err := d.aim.allowKey(ctx, &into); err != nil {
			return typed, err
		}
		if r <= unicode.MaxASCII || !d.xwayland.HasFocus() && d.xwayland.HasKeyFor(r) {
			err = d.tap(ctx, xconn.RuneKeysym(r))
		} else if enter := d.wayBeyondLayout(ctx, into); enter != nil {
			err = enter(ctx, r)
		} else {
			err = errBeyondLayout
		}
		if err != nil {
			return typed, err
		}
		typed++
	}
	return typed, nil
}

// wayBeyondLayout returns how the focused field takes any character, or nil.
func (d *sharing) wayBeyondLayout(ctx context.Context, into screen.Window) func(context.Context, rune) error {
	_ = screen.Sleep(ctx, hoverTime) // An earlier key may be moving the focus.
	switch {
	case d.xwayland.HasFocus():
		return d.enterOnXwayland
	case d.takesCodePoints(ctx, into):
		return d.enterCodePoint
	}
	return nil
}

func (d *sharing) enterOnXwayland(ctx context.Context, r rune) error {
	if err := d.awaitTurn(ctx); err != nil {
		return err
	}
	return d.xwayland.Enter(ctx, r, func(code int32, whileDown func() error) error {
		return d.down("NotifyKeyboardKeycode", code, whileDown)
	})
}

var errBeyondLayout = errors.New("under Wayland, this application takes no characters beyond those of the keyboard")

// takesCodePoints reports whether Ctrl+Shift+U begins a character's number.
// Anywhere else it is a shortcut, which nobody has approved.
func (d *sharing) takesCodePoints(ctx context.Context, w screen.Window) bool {
	focus, err := d.FocusIn(ctx, w)
	return err == nil && (focus.TakesText() || focus.Role == screen.RoleTerminal) && strings.EqualFold(d.Toolkit(ctx, w), "gtk")
}

// enterCodePoint finishes a character that it has begun, so that no digits are left over.
func (d *sharing) enterCodePoint(ctx context.Context, r rune) error {
	err := d.tap(ctx, xconn.ChordKeysyms(tool.Chord{"ctrl", "shift", "u"})...)
	for _, digit := range strconv.FormatInt(int64(r), 16) + " " {
		if err == nil {
			err = d.tap(context.WithoutCancel(ctx), xconn.RuneKeysym(digit))
		}
	}
	return err
}
