package start

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent/tool"
	"chaperone/internal/app"
	"chaperone/ui/internal/kit"
)

// showScreen shows the start screen with no bubblewrap or any other program to
// be found. What it posts to the main goroutine waits in the channel.
func showScreen(t *testing.T) (*Screen, chan func()) {
	for _, name := range []string{"PATH", "HOME", "CHAPERONE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	t.Setenv("DISPLAY", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("ANTHROPIC_API_KEY", "unused") // With it, no keyring is asked.
	a := test.NewTempApp(t)
	a.Settings().SetTheme(kit.Theme{Zoom: 1})
	posted := make(chan func(), 16)
	s := &Screen{App: &app.App{}, Window: &kit.Window{Main: a.NewWindow(""), Context: t.Context(), Do: func(f func()) { posted <- f }}}
	s.firstChecks.Do(func() {})
	s.Main.Resize(fyne.NewSize(1200, 740))
	s.Show(nil)
	(<-posted)()
	t.Cleanup(s.Serial.Wait)
	return s, posted
}

func shownText(s *Screen) (all string) {
	for _, o := range test.LaidOutObjects(s.Main.Content()) {
		if text, ok := o.(*kit.Text); ok {
			all += text.AccessibilityLabel() + "\n"
		}
	}
	return all
}

func TestNoSandboxIsPromisedWhereThereIsNone(t *testing.T) {
	if !app.HasVirtual {
		t.Skip("this system has no separate desktop")
	}
	s, posted := showScreen(t)
	s.shown.choose(tool.Virtual)
	for s.noSandbox == nil {
		(<-posted)()
	}
	for _, when := range []string{"at once", "on the next showing"} {
		text := shownText(s)
		if strings.Contains(text, "unasked") || strings.Contains(text, "only those") || !strings.Contains(text, "you approve each action") ||
			!strings.Contains(text, "may reach all your files") || !strings.Contains(text, s.noSandbox.Error()[1:]) {
			t.Errorf("%s it says:\n%s", when, text)
		}
		s.Show(nil)
	}
}

func TestFolderChooserGivesEachNameALine(t *testing.T) {
	s, _ := showScreen(t)
	if err := os.Mkdir(filepath.Join(os.Getenv("HOME"), "Documents"), 0o700); err != nil {
		t.Fatal(err)
	}
	(&sharedView{view: s.shown}).choose()
	for _, o := range test.LaidOutObjects(s.Main.Canvas().Overlays().Top()) {
		if label, ok := o.(*widget.Label); ok && label.Text == "Documents" {
			if label.Size().Width < 300 {
				t.Errorf("the name has only %v", label.Size())
			}
			return
		}
	}
	t.Error("the folder is not listed")
}
