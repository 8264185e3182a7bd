package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"chaperone/internal/plain"
	"chaperone/ui/internal/kit"
)

// shownLines bounds the activity, so that a long run costs no more to draw.
const shownLines = 100

// An activity lists what was said and done, newest last.
type activity struct {
	scroll *kit.Scroll
	list   *fyne.Container
	told   int
	draft  *kit.Text
	typing fyne.CanvasObject
}

func newActivity() *activity {
	a := &activity{list: kit.Column(6), draft: kit.Wrapped("", kit.Small)}
	a.typing = activityRow("Agent", a.draft)
	a.scroll = kit.NewScroll(kit.Column(6, a.list, a.typing))
	a.scroll.Follow = true
	return a
}

func activityRow(who string, text *kit.Text) fyne.CanvasObject {
	return kit.TallRow(4, kit.Sized(52, 0, kit.Label(who, kit.Caption)), kit.Grow(1, text))
}

func (a *activity) update(s *story) {
	const longest = 4000
	rows := a.list.Objects
	for _, l := range s.lines[max(a.told, len(s.lines)-shownLines):] {
		rows = append(rows, activityRow(l.who, kit.Wrapped(plain.Clip(l.text, longest), kit.Small)))
	}
	a.told = len(s.lines)
	kit.Fill(a.list, slices.Delete(rows, 0, max(0, len(rows)-shownLines))...)

	a.draft.Set(plain.Clip(s.draft, longest))
	if s.draft == "" {
		a.typing.Hide()
	} else if !a.typing.Visible() {
		a.typing.Show()
	}
}
