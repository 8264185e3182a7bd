package ui

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"

	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/history"
	"chaperone/internal/plain"
	"chaperone/ui/internal/kit"
)

// A historyView lists the past runs. It reads a record only once its row is in view.
type historyView struct {
	*shell
	runs      history.Runs
	ids       []string
	summaries map[string]history.Summary

	root       fyne.CanvasObject
	list       *rowList
	query      *kit.Field
	count      *kit.Text
	space      *kit.Text
	offer      *fyne.Container
	stopSearch context.CancelFunc
}

func (s *shell) showHistory() {
	s.endTalk()
	runs, err := app.Runs()
	if err != nil {
		s.showStart(err)
		return
	}
	s.newHistory(runs).show()
}

func (s *shell) newHistory(runs history.Runs) *historyView {
	v := &historyView{shell: s, runs: runs, query: kit.NewField("Search tasks, answers, steps and addresses"), count: kit.Wrapped("", kit.Quiet), stopSearch: func() {}}
	v.space, v.offer = kit.Label("", kit.Quiet), kit.Layers()
	v.list = newRowList(func() int { return len(v.ids) }, v.row)
	v.list.OnSelected = func(i int) {
		v.list.UnselectAll()
		v.review(v.runs, v.ids[i], v.show)
	}
	v.query.OnChanged = func(text string) {
		if text == " " { // from the press that opened this screen
			v.query.SetText("")
		}
		v.search()
	}
	v.query.OnSubmitted = func(string) { v.main.Canvas().Focus(v.list) }
	v.root = kit.Column(0,
		bar(kit.NewButton("Back", kit.Plain, func() { v.stopSearch(); v.showStart(nil) }), kit.Label("History", kit.Title)),
		kit.Grow(1, kit.Centered(860, kit.Pad(16, 16, kit.Column(8, v.offer, v.query, kit.Row(8, kit.Grow(1, v.count), v.space),
			kit.Grow(1, kit.Box(kit.Style{Fill: kit.Paper, Stroke: kit.Edge, Radius: 10, PadX: 4, PadY: 4}, v.list)))))))
	return v
}

func (v *historyView) show() {
	v.summaries = map[string]history.Summary{}
	v.shell.show(v.root, nil)
	v.main.Canvas().Focus(v.query)
	v.search()
	v.measure()
}

func (v *historyView) row(i int) row {
	s, known := v.summaries[v.ids[i]]
	if !known {
		var exists bool
		if s, exists = v.runs.Summary(v.ids[i]); !exists {
			s.Task, s.Outcome = "A deleted run, whose folder still holds files of yours", ""
		}
		v.summaries[s.ID] = s
	}
	return row{plain.Line(plain.Clip(s.Task, 200)), history.When(s.Began) + " · " + plain.Line(s.Agent), s.Outcome}
}

func (v *historyView) search() {
	v.stopSearch()
	query := v.query.Text
	if query == "" {
		v.found(v.runs.IDs())
		return
	}
	ctx, stop := context.WithCancel(v.ctx)
	v.stopSearch = stop
	v.count.Set("Searching…")
	go func() {
		ids, err := v.runs.Search(ctx, query)
		v.do(func() {
			if ctx.Err() == nil {
				v.found(ids, err)
			}
		})
	}()
}

func (v *historyView) found(ids []string, err error) {
	switch v.ids = ids; {
	case err != nil:
		v.count.Set(card.Sentence(err.Error()))
	case len(ids) == 0 && v.query.Text == "":
		v.count.Set("There has been no run yet.")
	case len(ids) == 1:
		v.count.Set("1 run")
	default:
		v.count.Set(fmt.Sprintf("%d runs", len(ids)))
	}
	kit.Relayout(v.root)
	v.list.Refresh()
	v.list.moveTo(0)
}
