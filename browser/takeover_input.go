package browser

import (
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"time"
	"unicode/utf8"

	"chaperone/agent/tool"
	"chaperone/browser/guard"
	"chaperone/browser/internal/page"
	"chaperone/internal/toolarg"
)

// A press so soon after the last and so near it makes a double click.
const (
	doubleClickTime  = 500 * time.Millisecond
	doubleClickReach = 4
)

// An inputState is the state of the user's mouse and keyboard.
type inputState struct {
	// button is the button that is down. It stays with its tab, whatever comes to the front.
	button *page.HeldButton
	// pressed is the latest press, and count says how many it made in a row.
	pressed tool.Input
	when    time.Time
	count   int
	// typed says that there may be a password which has not been learnt.
	typed bool
}

func (h *inputState) press(ctx context.Context, tab *page.Tab, input tool.Input) (err error) {
	if !slices.Contains([]string{"left", "middle", "right"}, input.Button) {
		return fmt.Errorf("there is no mouse button %.20q", input.Button)
	}
	h.drop()
	near := image.Rectangle{h.pressed.At, h.pressed.At}.Inset(-doubleClickReach)
	if input.Button != h.pressed.Button || !input.At.In(near) || time.Since(h.when) > doubleClickTime {
		h.count = 0
	}
	h.pressed, h.when, h.count = input, time.Now(), h.count%3+1
	h.button, err = tab.HoldButton(ctx, page.PointOf(input.At), page.Button(input.Button), h.count, input.Keys)
	return err
}

func (h *inputState) release(ctx context.Context, input tool.Input) error {
	button := h.button
	if button == nil || input.Button != h.pressed.Button {
		return nil
	}
	h.button = nil
	return button.Release(ctx, page.PointOf(input.At))
}

func (h *inputState) drop() {
	if h.button != nil {
		h.button.Drop()
		h.button = nil
	}
}

// Send implements [tool.Controls].
func (l *takeOver) Send(ctx context.Context, input tool.Input) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := context.WithTimeout(page.Patiently(ctx), l.set.silenceLimit())
	defer cancel()
	tab, err := l.front(ctx)
	if err != nil {
		return err
	}
	if err := tab.Ready(ctx); err != nil {
		return err
	}
	mayOpenChooser := l.overlay == nil && l.browser.Headless() && (input.Kind == tool.PointerUp || input.Kind == tool.KeyInput || input.Text == " ")
	if mayOpenChooser {
		tab.InterceptChoosers(ctx)
	}
	if err := l.deliver(ctx, tab, input); !answered(err) {
		return err
	}
	switch {
	case l.overlay == nil && tab.TakeChooser(ctx, mayOpenChooser):
		return tool.ErrWantsFile
	case input.Kind == tool.PointerMove || input.Kind == tool.Wheel || l.inputState.button != nil:
	case l.overlay != nil && l.overlay.tab == tab:
		return l.takeReply(ctx)
	case input.Kind != tool.TextInput || input.Text == " ":
		return l.offerList(ctx)
	}
	return nil
}

func (l *takeOver) deliver(ctx context.Context, tab *page.Tab, input tool.Input) error {
	at := page.PointOf(input.At)
	switch input.Kind {
	case tool.PointerMove:
		if l.inputState.button != nil {
			return l.inputState.button.Move(ctx, at)
		}
		return tab.Move(ctx, at, input.Keys)
	case tool.PointerDown:
		l.learnPasswords(ctx)
		return l.inputState.press(ctx, tab, input)
	case tool.PointerUp:
		return l.inputState.release(ctx, input)
	case tool.Wheel:
		return tab.Wheel(ctx, at, page.PointOf(input.Notches.Mul(notch)))
	case tool.TextInput:
		return l.write(ctx, tab, input.Text)
	case tool.KeyInput:
		return l.press(ctx, tab, input.Keys)
	case tool.FilesInput:
		return tab.ChooseFiles(ctx, input.Files)
	}
	return fmt.Errorf("there is no input of the kind %.20q", input.Kind)
}

func (l *takeOver) write(ctx context.Context, tab *page.Tab, text string) error {
	text, err := toolarg.Typeable(text)
	if err != nil {
		return err
	}
	if utf8.RuneCountInString(text) > longRun {
		l.inputState.typed = true
		return tab.Insert(ctx, text)
	}
	for _, r := range text {
		if r == '\n' || r == '\t' {
			l.learnPasswords(ctx)
		} else {
			l.inputState.typed = true
		}
		if err := tab.Type(ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// press does itself what a window would, since the browser's own shortcuts reach only the page.
func (l *takeOver) press(ctx context.Context, tab *page.Tab, chord tool.Chord) error {
	if len(chord) == 0 {
		return errors.New("no key is named")
	}
	if has(chord, "enter", "tab") {
		l.learnPasswords(ctx)
	}
	if l.overlay == nil {
		switch chord.String() {
		case "Alt+Left", "Super+[":
			return l.revisit(ctx, -1)
		case "Alt+Right", "Super+]":
			return l.revisit(ctx, 1)
		case "F5", "Ctrl+R", "Super+R":
			return l.revisit(ctx, 0)
		case "Ctrl+Tab":
			tabs := slices.DeleteFunc(l.browser.Tabs(), func(t *page.Tab) bool { return !t.Info().Claimed && t != tab })
			if len(tabs) > 0 {
				l.switchTo(ctx, tabs[(slices.Index(tabs, tab)+1)%len(tabs)])
			}
			return nil
		case "Ctrl+W", "Super+W":
			if opener := tab.Info().Opener; opener != nil && !opener.Closed() {
				return tab.Close(ctx)
			}
			return nil
		}
	}
	return tab.Press(ctx, chord, 0)
}

func (l *takeOver) revisit(ctx context.Context, steps int) error {
	tab := l.tab
	visit, err := tab.History(ctx, steps)
	if err != nil {
		return err
	}
	// A page from the browser's memory makes no request for the guard to see.
	if u, err := guard.Parse(visit.URL); err == nil && !isBlankURL(visit.URL) {
		if err := l.set.options.Guard.CheckDocument(u); err != nil {
			return err
		}
	}
	switch {
	case steps != 0:
		return tab.Revisit(ctx, visit)
	case visit.Posted:
		return l.confirmResend(ctx, visit)
	}
	return tab.Reload(ctx)
}

// learnPasswords keeps what the user has typed into a password field out of later
// results. It is called before input that may send the form, and take the field away.
func (l *takeOver) learnPasswords(ctx context.Context) {
	if !l.inputState.typed {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, lookLimit)
	defer cancel()
	passwords, err := l.tab.Passwords(ctx)
	l.set.secrets.addPasswords(passwords...)
	l.inputState.typed = err != nil
}
