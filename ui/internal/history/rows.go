package history

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent"
	"chaperone/internal/card"
	"chaperone/internal/history"
	"chaperone/ui/internal/kit"
)

// A row is one item of a rowList.
type row struct {
	title, about string
	outcome      agent.Fate
}

// A rowList makes only the rows that are in view, so its length costs nothing.
type rowList struct {
	widget.List
	// current is where the arrows have got to.
	current int
	// follows makes the arrows select, and not only highlight.
	follows bool
}

func newRowList(length func() int, rowAt func(int) row) *rowList {
	l := &rowList{}
	l.Length = length
	l.CreateItem = func() fyne.CanvasObject { return newRowView() }
	l.UpdateItem = func(i int, view fyne.CanvasObject) { view.(*rowView).set(rowAt(i)) }
	l.ExtendBaseWidget(l)
	return l
}

// TypedKey adds the keys that a long list needs.
func (l *rowList) TypedKey(e *fyne.KeyEvent) {
	const page = 10
	to, moves := map[fyne.KeyName]int{
		fyne.KeyUp: l.current - 1, fyne.KeyDown: l.current + 1, fyne.KeyHome: 0, fyne.KeyEnd: l.Length() - 1,
		fyne.KeyPageUp: l.current - page, fyne.KeyPageDown: l.current + page,
	}[e.Name]
	switch {
	case moves:
		l.moveTo(to)
	case l.Length() > 0 && (e.Name == fyne.KeySpace || e.Name == fyne.KeyReturn || e.Name == fyne.KeyEnter):
		l.Select(l.current)
	}
}

func (l *rowList) moveTo(i int) {
	l.current = max(min(i, l.Length()-1), 0)
	if l.Highlight(l.current); l.follows {
		l.Select(l.current)
	}
}

// TypedShortcut keeps the window's own keys working.
func (l *rowList) TypedShortcut(s fyne.Shortcut) { kit.PassShortcut(l, s) }

type rowView struct {
	widget.BaseWidget
	shown        row
	title, about *kit.Text
	pill, root   *fyne.Container
}

func newRowView() *rowView {
	v := &rowView{title: kit.Clipped("", kit.Body, 1), about: kit.Clipped("", kit.Caption, 1), pill: kit.Layers()}
	v.root = kit.Pad(10, 6, kit.Row(8, kit.Grow(1, kit.Column(0, v.title, v.about)), v.pill))
	v.ExtendBaseWidget(v)
	return v
}

func (v *rowView) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(v.root) }

func (v *rowView) set(r row) {
	if r == v.shown {
		return
	}
	if r.outcome != v.shown.outcome {
		kit.Fill(v.pill, outcomePill(r.outcome))
	}
	v.shown = r
	v.title.Set(r.title)
	v.about.Set(r.about)
	kit.Relayout(v.root)
}

func outcomePill(outcome agent.Fate) fyne.CanvasObject {
	ink := kit.Ink
	switch outcome {
	case "":
		return kit.Layers()
	case agent.Finished, history.Done:
		ink = kit.Green
	case agent.Failed, agent.Declined, history.Damaged:
		ink = kit.Red
	case history.Unknown, history.CutOff:
		ink = kit.Amber
	case history.Running:
		ink = kit.Blue
	}
	return kit.Pill(card.Capital(string(outcome)), ink)
}
