package computer_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"chaperone/computer"
	"chaperone/computer/screen"
	"chaperone/internal/testkit/xtest"
)

func TestTypingShowsItsTextAndWarnsOfEnterAndTab(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	s := r.inspect("type", text("Hi, you!\r\n\tok"))
	equal(t, "action", s.Action, "Type 'Hi, you!¶‹tab›ok'")
	equal(t, "text", s.Text, "Hi, you!\n\tok")
	equal(t, "box", s.Box, app.Frame)
	equal(t, "keys for the policy", fmt.Sprint(s.Keys), "[Enter Tab]")
	if len(s.Warnings) != 2 || !strings.Contains(s.Warnings[0], "presses Enter") {
		t.Errorf("warnings: %q", s.Warnings)
	}
	equal(t, "result", s.act().AuditLine(), "Typed 'Hi, you!¶‹tab›ok' in Note Pad.")
	equal(t, "typed", app.Text(), "Hi, you!\n\tok")
}

func TestOnlyTheWindowGetsTheRevealedText(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	s := r.inspect("type", text("{{secret:pin}}"))
	_, err := r.set.Act(t.Context(), s.call, s.Target, func(string) (string, error) { return "", errors.New("not for this window") })
	errorSays(t, err, "not for this window")
	result, err := r.set.Act(t.Context(), s.call, s.Target, func(string) (string, error) { return "4711", nil })
	must(t, err)
	equal(t, "typed", app.Text(), "4711")
	equal(t, "result", result.AuditLine(), "Typed '{{secret:pin}}' in Note Pad.")
}

func TestKeysArriveInOrderWithTheirModifiers(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	s := r.inspect("key", `{"text":"ctrl+s Page_Down ctrl+plus F24 ř","repeat":2}`)
	equal(t, "keys for the policy", fmt.Sprint(s.Keys), "[Ctrl+S PageDown Ctrl++ F24 Ř]")
	equal(t, "result", s.act().AuditLine(), "Pressed Ctrl+S, then PageDown, then Ctrl++, then F24, then Ř 2 times in Note Pad.")
	var got string
	for _, e := range app.Events(xtest.KeyDown) {
		if e.Keysym < 0xffe1 || e.Keysym > 0xffee { // not a modifier
			got += fmt.Sprintf("%s:%x ", e.Modifiers, e.Keysym)
		}
	}
	equal(t, "presses", got, strings.Repeat("ctrl:73 :ff56 ctrl+shift:2b :ffd5 :1000159 ", 2))
	r.nothingHeld()
}

func TestHeldKeyGoesUpAtTheEndOrAtStop(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	equal(t, "result", r.do("hold_key", `{"text":"shift","duration":0.05}`).AuditLine(), "Held Shift for 0.05 seconds in Note Pad.")
	equal(t, "events", len(app.Events(xtest.KeyDown, xtest.KeyUp)), 2)

	ctx, stop := context.WithCancel(t.Context())
	wait := r.inspect("hold_key", `{"text":"shift+a","duration":100}`).begin(ctx)
	xtest.Eventually(t, "both keys to go down", func() bool { return len(r.Held()) == 2 })
	stop()
	if err := wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the cancellation", err)
	}
	r.nothingHeld()
}

func TestStopEndsTypingAndPutsTheKeyboardBack(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	r.User().Press("CapsLock")
	before := r.keyboardState()
	long := []rune(strings.Repeat("Abcd日", 1000))
	ctx, stop := context.WithCancel(t.Context())
	wait := r.inspect("type", text(string(long))).begin(ctx)
	xtest.Eventually(t, "100 characters", func() bool { return len(app.Text()) >= 100 })
	stop()
	err := wait()

	typed := []rune(app.Text())
	errorSays(t, err, fmt.Sprintf("after %d of 5000 characters", len(typed)))
	equal(t, "typed", string(typed), string(long[:len(typed)]))
	r.nothingHeld()
	equal(t, "the keyboard is as it was", r.keyboardState() == before, true)
}

// keyboardState describes the keymap, the locks and the layout in use.
func (r *rig) keyboardState() string {
	keymap, err := r.Conn.Keymap()
	must(r.t, err)
	pointer, err := xproto.QueryPointer(r.Conn.X, r.Conn.Root).Reply()
	must(r.t, err)
	return fmt.Sprint(pointer.Mask, keymap)
}

// save presses Ctrl+S and waits until the file holds the text.
func (r *rig) save(path, want string) {
	r.t.Helper()
	r.do("key", text("ctrl+s"))
	var got []byte
	xtest.Eventually(r.t, "the file to be saved", func() bool {
		got, _ = os.ReadFile(path)
		return len(got) >= len(want)/2
	})
	equal(r.t, "the file", string(got), want)
}

func mousepadRig(t *testing.T, layout ...string) (r *rig, path string) {
	d := xtest.Start(t, 640, 480)
	// The first key from XTEST makes its keymap the one in force.
	d.User().Press("shift")
	d.Run("setxkbmap", layout...)
	path = filepath.Join(t.TempDir(), "notes.txt")
	d.Mousepad(path)
	return openHost(t, d, computer.Options{}), path
}

func TestAnyTextArrivesExactlyOnAGermanLayoutWithCapsLock(t *testing.T) {
	t.Parallel()
	r, path := mousepadRig(t, "de")
	r.User().Press("CapsLock")
	before := r.keyboardState()
	want := "Čeněk Řezáč 😀👍🏽 Grüße, yz ẞ @{[|]}~€ ^`´\nsecond line "
	for i := range 200 {
		want += string(rune(0x4e00 + 37*i))
	}
	r.do("type", text(want))
	r.save(path, want)
	equal(t, "the keyboard is as it was", r.keyboardState() == before, true)
}

func TestTextArrivesWhileASecondLayoutIsActive(t *testing.T) {
	t.Parallel()
	r, path := mousepadRig(t, "-layout", "us,ru", "-option", "grp:alt_shift_toggle")
	r.User().Press("alt+shift")
	before := r.keyboardState()
	r.User().Type("f")
	r.do("type", text(" Hello, Привет"))
	r.User().Type("f")
	r.save(path, "а Hello, Привета")
	equal(t, "the keyboard is as it was", r.keyboardState() == before, true)
}

func TestBorrowedKeysKeepTheirMeaningUntilAStalledApplicationHasReadThem(t *testing.T) {
	t.Parallel()
	r, path := mousepadRig(t, "us")
	pid := r.Conn.Number(r.Focused().ID, "_NET_WM_PID")
	s := r.inspect("type", text("日本")) // They share a key. For a further one the driver would wait.
	r.Run("sh", "-c", fmt.Sprint("kill -STOP ", pid))
	wait := s.begin(t.Context())
	borrowed := func() bool {
		keymap, err := r.Conn.Keymap()
		must(t, err)
		return len(keymap.Keys("本")) > 0
	}
	xtest.Eventually(t, "the last character to be on a key", borrowed)
	if screen.Poll(t.Context(), time.Second, func() bool { return !borrowed() }) {
		t.Error("the key was given back before the application had read it")
	}
	r.Run("sh", "-c", fmt.Sprint("kill -CONT ", pid))
	must(t, wait())
	r.save(path, "日本")
}

func TestTextArrivesInAnApplicationThatAnswersNoPings(t *testing.T) {
	t.Parallel()
	d := xtest.Start(t, 640, 480)
	path := filepath.Join(t.TempDir(), "line")
	d.Launch("env", "LC_ALL=C.UTF-8", "xterm", "-T", "Reader", "-e", "sh", "-c", `head -n 1 > "$0"`, path)
	d.Activate(d.Await("Reader"))
	const want = "Grüße 日本語, and more than sixteen keys\n"
	openHost(t, d, computer.Options{}).do("type", text(want))
	xtest.Eventually(t, "the line", func() bool {
		got, _ := os.ReadFile(path)
		return string(got) == want
	})
}

func TestActionWaitsUntilTheUsersKeysAndButtonsAreUp(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	user := r.User()
	user.Move(image.Pt(100, 100))
	for _, hold := range []func() func(){
		func() func() { return user.Hold("ctrl") },
		func() func() { return user.HoldButton(1) },
	} {
		release := hold()
		s := r.inspect("type", text("abc"))
		app.Reset()
		wait := s.begin(t.Context())
		if screen.Poll(t.Context(), 300*time.Millisecond, func() bool {
			return slices.ContainsFunc(app.Events(), func(e xtest.Event) bool { return e.Keysym == 'a' })
		}) {
			t.Error("typed while the user held something down")
		}
		release()
		must(t, wait())
		equal(t, "typed", app.Text(), "abc")
	}
}

func TestTypingEndsWhenAnotherApplicationTakesTheFocus(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	other := r.Probe(xtest.ProbeOptions{Title: "Other", Area: panelArea})
	r.Activate(app.Window)
	wait := r.inspect("type", text(strings.Repeat("a", 10_000))).begin(t.Context())
	xtest.Eventually(t, "typing to begin", func() bool { return app.Text() != "" })
	r.Activate(other.Window)
	errorSays(t, wait(), "focus moved")
	untouched(t, other)
}

func TestNothingIsSentIfTheTargetChanged(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	click, typing := r.inspect("left_click", at(underPanel)), r.inspect("type", text("a"))
	other := r.Probe(xtest.ProbeOptions{Title: "Other", Area: panelArea})
	click.refused("another window is under the pointer")
	typing.refused("another window has the keyboard focus")
	untouched(t, other)

	click = r.inspect("left_click", at(underPanel))
	other.Close()
	click.refused("another window is under the pointer")

	click = r.inspect("left_click", at(underPanel))
	r.Place(app.Window, appArea.Add(image.Pt(9, 9)))
	click.refused("has moved")

	click = r.inspect("left_click", at(underPanel))
	r.Run("xrandr", "--setmonitor", "*small", "600/160x400/100+0+0", "screen")
	click.refused("monitor")
	untouched(t, app)
}

func TestNoKeyIsPressedTwiceWithOneTimeStamp(t *testing.T) {
	t.Parallel()
	r, app := newRig(t)
	r.inspect("type", `{"text":"`+strings.Repeat("o", 200)+`"}`).act()
	presses := app.Events(xtest.KeyDown)
	equal(t, "presses", len(presses), 200)
	for i := 1; i < len(presses); i++ {
		if presses[i].Time == presses[i-1].Time {
			t.Fatalf("presses %d and %d share a time stamp", i-1, i)
		}
	}
}
