package native_test

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"chaperone/agent/tool"
	"chaperone/computer/screen"
	"chaperone/computer/screen/native"
	"chaperone/internal/testkit/xtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func startDesktop(t *testing.T) *xtest.Desktop {
	d := xtest.Start(t, 800, 600)
	t.Setenv("DISPLAY", d.Display)
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("XDG_SESSION_TYPE", "x11")
	return d
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const (
	approve = "ctrl+super+F9"
	stop    = "ctrl+super+F12"
	// marker is pressed last, to know that everything before it has been seen.
	marker    = "ctrl+super+F7"
	keysymF9  = 0xffc6
	allChords = marker + " " + approve + " " + stop + " ctrl+shift+super+F12"
)

type watcher struct {
	native.Keys
	t    *testing.T
	user *xtest.User

	mu    sync.Mutex
	fired []int
}

func watch(t *testing.T, d *xtest.Desktop) *watcher {
	chords, err := tool.ParseChords(allChords)
	must(t, err)
	w := &watcher{t: t, user: d.User()}
	w.Keys, err = native.WatchKeys(chords, func(i int) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.fired = append(w.fired, i)
	})
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

func (w *watcher) seen(index int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Contains(w.fired, index)
}

// expect checks which chords have fired since it was last called.
func (w *watcher) expect(want ...int) {
	w.t.Helper()
	w.user.Press(marker)
	xtest.Eventually(w.t, "the marker", func() bool { return w.seen(0) })
	w.mu.Lock()
	defer w.mu.Unlock()
	if got := w.fired[:len(w.fired)-1]; !slices.Equal(got, want) {
		w.t.Errorf("fired %v, want %v", got, want)
	}
	w.fired = nil
}

func countF9(app *xtest.Probe) int {
	return len(slices.DeleteFunc(app.Events(xtest.KeyDown), func(e xtest.Event) bool { return e.Keysym != keysymF9 }))
}

func TestChordFiresWithAnyLocksOrExtraModifiersAndReachesNoApplication(t *testing.T) {
	d := startDesktop(t)
	app := d.Probe(xtest.ProbeOptions{})
	w := watch(t, d)
	w.user.Press(approve + " ctrl+shift+super+F9 CapsLock " + approve + " NumLock " + approve + " " + stop)
	w.expect(1, 1, 1, 1, 2)
	if n := countF9(app); n != 0 {
		t.Errorf("the application got the chord %d times", n)
	}
	w.user.Press("F9 ctrl+F9 super+F9 ctrl+super+F10")
	w.expect()
	w.user.Press("ctrl+shift+super+F12")
	w.expect(3)
}

func TestHeldChordFiresOnce(t *testing.T) {
	d := startDesktop(t)
	// The repeats can be counted only where they are not grabbed.
	app := d.Probe(xtest.ProbeOptions{})
	rival := watch(t, d)
	w := watch(t, d)
	release := w.user.Hold("ctrl+super")
	releaseKey := w.user.Hold("F9")
	rival.Close()
	xtest.Eventually(t, "the key to repeat", func() bool { return countF9(app) > 3 })
	if w.Owns(1) {
		t.Error("took over a chord in the middle of the press that its last owner saw")
	}
	late := watch(t, d)
	seen := countF9(app)
	xtest.Eventually(t, "more repeats", func() bool { return countF9(app) > seen+1 })
	releaseKey()
	release()
	w.expect(1)
	xtest.Eventually(t, "the marker", func() bool { return late.seen(0) })
	if late.seen(1) {
		t.Error("a key that was already down counted as pressed")
	}
}

func TestChordFiresWhileAMenuHoldsTheKeyboard(t *testing.T) {
	d := startDesktop(t)
	editor := d.Mousepad(filepath.Join(t.TempDir(), "notes.txt"))
	w := watch(t, d)
	w.user.Click(editor.Area.Min.Add(image.Pt(20, 12)))
	xtest.Eventually(t, "the File menu", d.MenuOpen)
	w.user.Press(approve + " " + stop)
	w.expect(1, 2)
	if !d.MenuOpen() {
		t.Error("the chords closed the menu")
	}
}

func TestOurOwnInputNeverFiresButTheUsersStopGetsThroughIt(t *testing.T) {
	d := startDesktop(t)
	d.Probe(xtest.ProbeOptions{})
	w := watch(t, d)
	driver, err := native.Open(screen.Options{})
	must(t, err)
	defer driver.Close()
	chords, err := tool.ParseChords(approve + " " + stop)
	must(t, err)
	_, err = driver.Press(t.Context(), chords, 0)
	must(t, err)
	w.expect()

	ctx, cancel := context.WithCancel(t.Context())
	var holding sync.WaitGroup
	holding.Go(func() { _, _ = driver.Press(ctx, []tool.Chord{{"ctrl"}}, xtest.Timeout) })
	xtest.Eventually(t, "the agent to hold Ctrl", func() bool { return len(d.Held()) > 0 })
	w.user.Press(stop)
	cancel()
	holding.Wait()
	w.expect(2)
}

func TestOnlyOneWatcherOwnsAChordAndTheNextTakesOver(t *testing.T) {
	d := startDesktop(t)
	first, second := watch(t, d), watch(t, d)
	if got := fmt.Sprint(first.Owns(1), second.Owns(1)); got != "true false" {
		t.Errorf("owners: %s", got)
	}
	second.user.Press(stop)
	second.expect(2)
	first.Close()
	xtest.Eventually(t, "the second to own the chord", func() bool { return second.Owns(1) })
}

func TestChordOfModifiersAloneIsRefused(t *testing.T) {
	if _, err := native.WatchKeys([]tool.Chord{{"ctrl", "super"}}, func(int) {}); err == nil {
		t.Error("no error")
	}
}
