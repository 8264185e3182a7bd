package win32

import (
	"cmp"
	"context"
	"time"

	"github.com/lxn/win"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

const (
	eventInterval = 5 * time.Millisecond
	// The Notepad of Windows 11 puts later characters in place of earlier ones when they are under 20 ms apart.
	textInterval = 25 * time.Millisecond
	// Windows does not repeat a key that a program holds, so the driver does.
	repeatDelay, repeatInterval = 500 * time.Millisecond, 33 * time.Millisecond
)

// keysGoTo fails unless the window with the keyboard takes input, and is the given one, if any.
func (d *Driver) keysGoTo(ctx context.Context, want screen.Window) error {
	s, err := d.desktopState(ctx)
	if err = cmp.Or(err, s.refusal(s.front)); err != nil {
		return err
	}
	// Listing the windows took time, so the focus is checked once more.
	if now := win.GetForegroundWindow(); want.ID != 0 && s.front.ID != want.ID || uint64(now) != s.front.ID && now != win.GetDesktopWindow() {
		return screen.ErrFocusMoved
	}
	return nil
}

// readyForKey also waits for the application, or keys would pile up beyond the reach of Stop.
func (d *Driver) readyForKey(ctx context.Context, want screen.Window) error {
	if err := d.keysGoTo(ctx, want); err != nil {
		return err
	}
	if err := awaitApplication(ctx, win.GetForegroundWindow(), stallTimeout); err != nil {
		return err
	}
	if err := awaitUser(ctx); err != nil {
		return err
	}
	return d.keysGoTo(ctx, want)
}

// Type implements [screen.Driver].
func (d *Driver) Type(ctx context.Context, into screen.Window, text string) (sent int, err error) {
	for _, r := range text {
		if err := d.readyForKey(ctx, into); err != nil {
			return sent, err
		}
		if err := enter(r); err != nil {
			return sent, err
		}
		sent++
		_ = screen.Sleep(ctx, textInterval) // The next round reports a stop.
	}
	return sent, nil
}

// Press implements [screen.Driver].
func (d *Driver) Press(ctx context.Context, chords []tool.Chord, hold time.Duration) (int, error) {
	strokes, err := keystrokes(chords)
	if err != nil {
		return 0, err
	}
	for i, k := range strokes {
		if err := d.readyForKey(ctx, screen.Window{}); err != nil {
			return i, err
		}
		var h inputSender
		if err := h.hold(k.all()); err != nil {
			return i, cmp.Or(err, h.releaseAll())
		}
		if err := cmp.Or(d.keepDown(ctx, k, hold), h.releaseAll()); err != nil {
			return i + 1, err
		}
	}
	return len(strokes), nil
}

func keystrokes(chords []tool.Chord) (strokes []keystroke, err error) {
	strokes = make([]keystroke, len(chords))
	for i, chord := range chords {
		if strokes[i], err = layout(currentLayout).keystroke(chord); err != nil {
			return nil, err
		}
	}
	return strokes, nil
}

func (d *Driver) keepDown(ctx context.Context, k keystroke, length time.Duration) error {
	end := time.Now().Add(max(length, eventInterval))
	for pause := repeatDelay; ; pause = repeatInterval {
		if err := screen.Sleep(ctx, min(pause, time.Until(end))); err != nil || !time.Now().Before(end) {
			return err
		}
		if err := d.keysGoTo(ctx, screen.Window{}); err != nil {
			return err
		}
		if n := len(k.keys); n > 0 {
			if err := send(keyAt(k.keys[n-1], 0)); err != nil {
				return err
			}
		}
	}
}
