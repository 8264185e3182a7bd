package quartz

import (
	"cmp"
	"context"
	"errors"
	"image"
	"slices"
	"time"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
)

const (
	sessionTap    = 1 // Events posted here leave the hardware's state to the user.
	hardwareState = 1

	clickCountField, repeatField, keyCodeField, userDataField = 1, 8, 9, 42
	// ours marks the agent's events, which never count as the user's.
	ours = 0x43484150

	pointerMoved = 5

	eventInterval = 4 * time.Millisecond
	// asideLimit is how long the window server may take to let clicks through an Own window.
	asideLimit = 500 * time.Millisecond
)

// A button is the kinds of its events, and its number.
type button struct{ down, up, dragged, number uint32 }

var (
	buttons = map[screen.Button]button{screen.Left: {1, 2, 6, 0}, screen.Right: {3, 4, 7, 1}, screen.Middle: {25, 26, 27, 2}}
	notches = map[screen.Button]image.Point{screen.WheelUp: {Y: 3}, screen.WheelDown: {Y: -3}, screen.WheelLeft: {X: 3}, screen.WheelRight: {X: -3}}
)

func post(event ref, flags uint64, mark int64) {
	if event != 0 {
		api.CGEventSetFlags(event, flags)
		api.CGEventSetIntegerValueField(event, userDataField, mark)
		api.CGEventPost(sessionTap, event)
		release(event)
	}
}

func awaitUser(ctx context.Context) error {
	const capsLock = 57
	return screen.AwaitUser(ctx, func() bool {
		for code := range uint16(128) {
			if code != capsLock && api.CGEventSourceKeyState(hardwareState, code) || code < 3 && api.CGEventSourceButtonState(hardwareState, uint32(code)) {
				return false
			}
		}
		return true
	})
}

// Prepare implements [screen.Driver].
func (d *Driver) Prepare(ctx context.Context) error {
	if err := awaitUser(ctx); err != nil {
		return err
	}
	stack, err := d.Windows()
	if w, direct := focusIn(stack, focusedProcess(stack)); w.ID != 0 && !direct {
		raise(w)
		screen.Poll(ctx, time.Second, func() bool {
			now, _ := d.Windows() // The input that follows reports a failure.
			return focusedProcess(now) == w.PID
		})
	}
	return err
}

// awaitKeys returns once the user holds nothing, if keys may then go to the wanted window.
func (d *Driver) awaitKeys(ctx context.Context, want screen.Window) error {
	if err := awaitUser(ctx); err != nil {
		return err
	}
	stack, err := d.Windows()
	if err == nil {
		err = refuseKeys(stack, focusedProcess(stack), want)
	}
	return cmp.Or(ctx.Err(), err)
}

// hold presses a keystroke, and returns what releases it. Its keys carry the text, if there is any.
func (d *Driver) hold(k keystroke, text []uint16, mark int64) (releaseKeys func()) {
	var flags uint64
	send := func(code uint16, down bool, text []uint16) {
		event := api.CGEventCreateKeyboardEvent(d.source, code, down)
		if event != 0 && len(text) > 0 {
			api.CGEventKeyboardSetUnicodeString(event, uint64(len(text)), &text[0])
		}
		if down {
			post(event, flags|ownFlags(code), mark)
		} else {
			post(event, flags, mark)
		}
	}
	for _, m := range k.held {
		flags |= m.flag
		send(m.code, true, nil)
	}
	for _, code := range k.codes {
		send(code, true, text)
	}
	return func() {
		for _, code := range slices.Backward(k.codes) {
			send(code, false, text)
		}
		for _, m := range slices.Backward(k.held) {
			flags &^= m.flag
			send(m.code, false, nil)
		}
	}
}

// PressAsUser implements [screen.UserKeyboard].
func (d *Driver) PressAsUser(chord tool.Chord) error {
	l, err := currentKeyboard()
	if err != nil {
		return err
	}
	k, err := l.keystroke(chord)
	if err == nil {
		d.hold(k, nil, 0)()
	}
	return err
}

// keystrokes fails if any of the chords cannot be pressed.
func (l layout) keystrokes(chords []tool.Chord) (strokes []keystroke, err error) {
	strokes = make([]keystroke, len(chords))
	for i, chord := range chords {
		if strokes[i], err = l.keystroke(chord); err != nil {
			return nil, err
		}
	}
	return strokes, nil
}

// Press implements [screen.Driver].
func (d *Driver) Press(ctx context.Context, chords []tool.Chord, length time.Duration) (int, error) {
	l, err := currentKeyboard()
	if err != nil {
		return 0, err
	}
	strokes, err := l.keystrokes(chords)
	if err != nil {
		return 0, err
	}
	for i, k := range strokes {
		if err := d.awaitKeys(ctx, screen.Window{}); err != nil {
			return i, err
		}
		releaseKeys := d.hold(k, nil, ours)
		err := screen.Sleep(ctx, max(length, eventInterval))
		releaseKeys()
		if err != nil {
			return i + 1, err
		}
	}
	return len(strokes), nil
}

// Type implements [screen.Driver]. Most applications read the text in an event, but a
// remote desktop or a virtual machine reads its key.
func (d *Driver) Type(ctx context.Context, into screen.Window, text string) (sent int, err error) {
	l, err := currentKeyboard()
	if err != nil {
		return 0, err
	}
	for _, r := range text {
		if err := d.awaitKeys(ctx, into); err != nil {
			return sent, err
		}
		k, units := l.text.typing(r)
		d.hold(k, units, ours)()
		sent++
		_ = screen.Sleep(ctx, eventInterval) // The next round reports a stop.
	}
	return sent, nil
}

// Point implements [screen.Driver].
func (d *Driver) Point(ctx context.Context, s screen.Stroke) error {
	l, err := currentKeyboard()
	if err != nil {
		return err
	}
	k, err := l.keystroke(s.Modifiers)
	if err != nil {
		return err
	}
	stack, err := d.mayPoint(ctx, s, s.On)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(stack, func(w screen.Window) bool { return w.Owner == screen.Own }) {
		defer func() {
			time.Sleep(10 * eventInterval) // The events are still on their way.
			_ = passThrough(false)
		}()
		if err := passThrough(true); err != nil {
			return err
		}
	}
	scale, b, at := currentDensity(), buttons[s.Button], s.Path[0]
	send := func(kind uint32, count int) {
		if event := api.CGEventCreateMouseEvent(d.source, kind, scale.centreOf(at), b.number); event != 0 {
			api.CGEventSetIntegerValueField(event, clickCountField, int64(count))
			post(event, k.flags(), ours)
		}
		_ = screen.Sleep(ctx, eventInterval) // The next event checks the context first.
	}
	send(pointerMoved, 0)
	defer d.hold(k, nil, ours)()
	if len(s.Path) > 1 {
		if err := d.mayPress(ctx, s, s.On); err != nil {
			return err
		}
		send(b.down, 1)
		defer func() { send(b.up, 1) }()
		_ = screen.Sleep(ctx, s.Pause()) // The loop reports a stop.
		trace := screen.Trace(s.Path)
		for i := 0; i < len(trace)+7 && ctx.Err() == nil; i += 8 {
			at = trace[min(i, len(trace)-1)]
			send(b.dragged, 1)
		}
		return ctx.Err()
	}
	for i, on := 0, s.On; i < s.Clicks && s.Button != 0; i, on = i+1, nil {
		if err := d.mayPress(ctx, s, on); err != nil {
			return err
		}
		if notch, wheel := notches[s.Button]; wheel {
			const lines = 1
			if event := api.CGEventCreateScrollWheelEvent2(d.source, lines, 2, int32(notch.Y), int32(notch.X), 0); event != 0 {
				api.CGEventSetLocation(event, scale.centreOf(at)) // Otherwise it goes wherever the user has moved the pointer.
				post(event, k.flags(), ours)
			}
			_ = screen.Sleep(ctx, eventInterval) // The next round reports a stop.
			continue
		}
		send(b.down, i+1)
		_ = screen.Sleep(ctx, s.Hold) // The button goes up after a stop too.
		send(b.up, i+1)
	}
	return ctx.Err()
}

// mayPress is mayPoint, and asks the system too where the press would go.
func (d *Driver) mayPress(ctx context.Context, s screen.Stroke, on *screen.Window) (err error) {
	screen.Poll(ctx, asideLimit, func() bool {
		var stack screen.Stack
		var receiver uint64
		if stack, err = d.mayPoint(ctx, s, on); err != nil {
			return true
		}
		if receiver, err = receiverAt(currentDensity().centreOf(s.Path[0])); err != nil {
			return true
		}
		err = refuseClick(stack, s.Path[0], receiver)
		return !errors.Is(err, screen.ErrGuarded)
	})
	return cmp.Or(ctx.Err(), err)
}

func (d *Driver) mayPoint(ctx context.Context, s screen.Stroke, on *screen.Window) (screen.Stack, error) {
	stack, err := d.Windows()
	under := stack.At(s.Path[0])
	switch _, blocked := stack.Blocks(s.Path); {
	case err != nil || ctx.Err() != nil:
		return nil, errors.Join(err, ctx.Err())
	case blocked:
		return nil, screen.ErrGuarded
	case slices.ContainsFunc(screen.Trace(s.Path), func(p image.Point) bool { return stack.At(p).Private }):
		return nil, screen.ErrPrivate
	case on != nil && (under.ID != on.ID || under.Area != on.Area):
		return nil, screen.ErrCovered
	}
	return stack, nil
}

// Drain implements [screen.Driver]. macOS does not say when an event has been read.
func (*Driver) Drain(ctx context.Context) { _ = screen.Sleep(ctx, 15*eventInterval) }
