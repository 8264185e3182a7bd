package run

import (
	"fmt"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"chaperone/ui/internal/kit"
)

func TestActivityShowsTheLastLinesAndAnOfferThatStands(t *testing.T) {
	test.NewTempApp(t).Settings().SetTheme(kit.Theme{Zoom: 1})
	a, s := newActivity(), &transcript{}
	s.offer("Site", "kept", &offer{label: "Allow"})
	want := []string{"Site", "kept"}
	for n := range 350 {
		who, text := fmt.Sprint(n%3), fmt.Sprint("line ", n)
		if s.say(who, text); n%7 == 6 {
			a.update(s)
		}
		if n >= 350-shownLines {
			want = append(want, who, text)
		}
	}
	var texts func(fyne.CanvasObject) []string
	texts = func(o fyne.CanvasObject) (all []string) {
		switch o := o.(type) {
		case *kit.Text:
			return []string{o.AccessibilityLabel()}
		case *fyne.Container:
			for _, inner := range o.Objects {
				all = append(all, texts(inner)...)
			}
		}
		return all
	}
	if got := texts(a.list); !slices.Equal(got, want) {
		t.Errorf("it shows %q, want %q", got, want)
	}
}
