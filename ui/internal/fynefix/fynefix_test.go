package fynefix

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
)

func TestWaitingWorkTakesOnePostAndKeepsItsOrder(t *testing.T) {
	var posts []func()
	var ran []int
	do := Batched(func(f func()) { posts = append(posts, f) })
	do(func() {
		ran = append(ran, 1)
		do(func() { ran = append(ran, 3) })
	})
	do(func() { ran = append(ran, 2) })
	for i := 0; i < len(posts); i++ {
		posts[i]()
	}
	if len(posts) != 2 || !slices.Equal(ran, []int{1, 2, 3}) {
		t.Errorf("%d posts ran %v", len(posts), ran)
	}
}

func TestFyneHasNoEventLeftToPostAtTheEnd(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	a := fyneapp.NewWithID("test")
	dropStopEvent(a)
	if life, ok := a.Lifecycle().(interface{ OnStopped() func() }); !ok || life.OnStopped() != nil {
		t.Error("Fyne still has an event to post, or tells of it in another way")
	}
}

func TestSpaceAfterAnArrowIsNoMissingCharacter(t *testing.T) {
	dropSymbolFont()
	test.NewTempApp(t).Settings().SetTheme(theme.DefaultTheme())
	width := func(text string) float32 { return fyne.MeasureText(text, 20, fyne.TextStyle{}).Width }
	if gap := width("← Back") - width("←Back"); gap <= 0 || gap > 14 {
		t.Errorf("the space is %v wide in text of size 20", gap)
	}
}
