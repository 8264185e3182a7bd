package run

import (
	"errors"
	"image"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"chaperone/agent/tool"
	"chaperone/computer/host"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/picture"
)

// toggleTakeOver is what the take-over key does.
func (ctl *controller) toggleTakeOver() {
	if ctl.run != nil {
		ctl.input.Add(ctl.run.ToggleTakeOver) // It must come after what the user has typed.
	}
}

func (ctl *controller) takeOverOrHandBack() {
	if ctl.status.TakenOver {
		ctl.input.Add(ctl.run.Resume)
	} else if ctl.run != nil {
		ctl.run.TakeOver()
	}
}

func (ctl *controller) forwardInput(input tool.Input) {
	run := ctl.run
	add := ctl.input.Add
	if input.Kind == tool.PointerMove {
		add = ctl.input.AddLatest
	}
	add(func() {
		// The live view shows what came of any other failure.
		if err := run.ForwardInput(ctl.screen.Context, input); errors.Is(err, tool.ErrWantsFile) {
			ctl.do(func() {
				ctl.chooseFile("", func(path string) {
					if path != "" {
						ctl.forwardInput(tool.Input{Kind: tool.FilesInput, Files: []string{path}})
					}
				})
			})
		}
	})
}

func (v *view) takeOverCard() cardParts {
	ctl := v.ctl
	how := "Use your screen as you always do."
	if ctl.status.TakesInput {
		how = "Click and type in the picture."
	} else if ctl.run.Surface() != tool.Host {
		how = "The picture takes no input just now."
	}
	c := cardParts{edge: kit.Blue, body: []fyne.CanvasObject{
		kit.Wrapped("You have the controls", kit.Title),
		kit.Wrapped(how+" Until you hand back, the agent sees nothing, nothing is recorded and no time runs.", kit.Body),
	}}
	if v.narrow && ctl.status.TakesInput {
		c.body = append(c.body, v.pictureArea)
	}
	if agentAsks := ctl.transcript.agentAsks; agentAsks != "" {
		c.body = append(c.body, v.fact(card.Fact{Kind: card.Claim, Label: "The agent asked", Text: agentAsks}))
	}
	if ctl.run.CanSignIn() {
		c.foot = append(c.foot, v.signIn())
	}

	// It stands where Take over stood, so it too lets a double click pass.
	back := kit.NewButton("Hand back", kit.Primary, ctl.takeOverOrHandBack)
	back.Hint = host.KeyName(ctl.session.Settings().Keys.TakeOver)
	back.Disable()
	c.foot = append(c.foot, ctl.whenSettled(back, back.Enable))
	return c
}

func (v *view) signIn() fyne.CanvasObject {
	const offer = "If a site refuses this browser, open the same profile in an ordinary window."
	ctl, run, about := v.ctl, v.ctl.run, kit.Wrapped(offer, kit.Caption)
	var open *kit.Button
	tell := func(text string, enabled bool) {
		about.Set(text)
		open.SetEnabled(enabled)
		kit.Relayout(v.root)
	}
	open = kit.NewButton("Sign in yourself", kit.Plain, func() {
		tell("Sign in in the window that opens. Then close it, and hand back.", false)
		go func() {
			text := offer
			if err := run.SignIn(); err != nil {
				text = card.Sentence(err.Error())
			}
			ctl.do(func() { tell(text, true) })
		}()
	})
	return kit.Column(6, about, open)
}

// An inputForwarder lies over the live view during a take-over, and turns the user's
// mouse and keys into input for the surface.
type inputForwarder struct {
	kit.Focusable
	screenshot *picture.View
	send       func(tool.Input)
	// own are the chords that work Chaperone, which stay with the window.
	own []tool.Chord

	at      image.Point
	pressed []string
	// scrolled is the part of a notch that a touchpad has scrolled so far.
	scrolled fyne.Delta
}

func newInputForwarder(s *picture.View, own []tool.Chord, send func(tool.Input)) *inputForwarder {
	f := &inputForwarder{screenshot: s, own: own, send: send}
	f.ExtendBaseWidget(f)
	return f
}

var (
	buttonNames = map[desktop.MouseButton]string{
		desktop.MouseButtonPrimary: "left", desktop.MouseButtonSecondary: "right", desktop.MouseButtonTertiary: "middle",
	}
	// unprinted are the keys that bring no character.
	unprinted = strings.Fields("enter tab escape backspace delete insert home end pageup pagedown left right up down " +
		"f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12")
)

// locate notes where the pointer is, and reports whether that is on the picture.
func (f *inputForwarder) locate(p fyne.Position) bool {
	if f.screenshot.Picture == nil {
		return false
	}
	frame, pixel := f.screenshot.Picture.Frame, f.screenshot.Fit().Pixel(p)
	f.at = frame.ToSurface(picture.Clamp(pixel, frame.Size))
	return frame.Contains(pixel)
}

// MouseDown implements [desktop.Mouseable].
func (f *inputForwarder) MouseDown(e *desktop.MouseEvent) {
	if c := fyne.CurrentApp().Driver().CanvasForObject(f); c != nil {
		c.Focus(f)
	}
	if button := buttonNames[e.Button]; button != "" && f.locate(e.Position) {
		f.pressed = append(f.pressed, button)
		f.send(tool.Input{Kind: tool.PointerDown, At: f.at, Button: button, Keys: modifiersOf(e.Modifier)})
	}
}

// MouseUp implements [desktop.Mouseable].
func (f *inputForwarder) MouseUp(e *desktop.MouseEvent) {
	f.locate(e.Position)
	f.release()
}

func (f *inputForwarder) release() {
	for _, button := range f.pressed {
		f.send(tool.Input{Kind: tool.PointerUp, At: f.at, Button: button})
	}
	f.pressed = nil
}

// MouseMoved implements [desktop.Hoverable].
func (f *inputForwarder) MouseMoved(e *desktop.MouseEvent) { f.move(e.Position) }

// Dragged implements [fyne.Draggable], which keeps the pointer ours outside the picture.
func (f *inputForwarder) Dragged(e *fyne.DragEvent) { f.move(e.Position) }

func (f *inputForwarder) move(p fyne.Position) {
	if f.locate(p) || len(f.pressed) > 0 {
		f.send(tool.Input{Kind: tool.PointerMove, At: f.at})
	}
}

// DragEnd implements [fyne.Draggable].
func (f *inputForwarder) DragEnd() { f.release() }

// MouseIn implements [desktop.Hoverable].
func (*inputForwarder) MouseIn(*desktop.MouseEvent) {}

// MouseOut implements [desktop.Hoverable].
func (*inputForwarder) MouseOut() {}

// Scrolled implements [fyne.Scrollable].
func (f *inputForwarder) Scrolled(e *fyne.ScrollEvent) {
	const notch = 25 // Fyne scrolls this far for one.
	f.scrolled.DX, f.scrolled.DY = f.scrolled.DX-e.Scrolled.DX/notch, f.scrolled.DY-e.Scrolled.DY/notch
	notches := image.Pt(int(f.scrolled.DX), int(f.scrolled.DY))
	f.scrolled.DX, f.scrolled.DY = f.scrolled.DX-float32(notches.X), f.scrolled.DY-float32(notches.Y)
	if notches != (image.Point{}) && f.locate(e.Position) {
		f.send(tool.Input{Kind: tool.Wheel, At: f.at, Notches: notches})
	}
}

// AcceptsTab implements [fyne.Tabbable]. The take-over key is the way out.
func (*inputForwarder) AcceptsTab() bool { return true }

// TypedRune implements [fyne.Focusable].
func (f *inputForwarder) TypedRune(r rune) { f.send(tool.Input{Kind: tool.TextInput, Text: string(r)}) }

// TypedKey implements [fyne.Focusable].
func (f *inputForwarder) TypedKey(e *fyne.KeyEvent) {
	var held fyne.KeyModifier
	if f.Shift {
		held = fyne.KeyModifierShift
	}
	if chord := chordOf(held, e.Name); chord != nil && slices.Contains(unprinted, chord[len(chord)-1]) {
		f.send(tool.Input{Kind: tool.KeyInput, Keys: chord})
	}
}

// TypedShortcut implements [fyne.Shortcutable]. A paste types the user's own
// clipboard, which the surface does not share.
func (f *inputForwarder) TypedShortcut(s fyne.Shortcut) {
	if paste, ok := s.(*fyne.ShortcutPaste); ok {
		if text := strings.TrimRight(paste.Clipboard.Content(), "\r\n"); text != "" {
			f.send(tool.Input{Kind: tool.TextInput, Text: text})
		}
		return
	}
	keys, ok := s.(fyne.KeyboardShortcut)
	if !ok {
		return
	}
	if chord := chordOf(keys.Mod(), keys.Key()); slices.ContainsFunc(f.own, chord.Equal) {
		kit.PassShortcut(f, s)
	} else if chord != nil {
		f.send(tool.Input{Kind: tool.KeyInput, Keys: chord})
	}
}

// CreateRenderer implements [fyne.Widget].
func (f *inputForwarder) CreateRenderer() fyne.WidgetRenderer { return f.Renderer(f, kit.NoSize, nil) }
