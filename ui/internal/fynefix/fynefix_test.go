package fynefix

import (
	"slices"
	"testing"

	fyneapp "fyne.io/fyne/v2/app"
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
