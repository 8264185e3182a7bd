// Package history is the screen that lists past runs and steps through one.
package history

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

// A Screen is the history screen, with what it is handed.
type Screen struct {
	*kit.Window
	App       *app.App
	Back      func(problem error)
	StartTask func(options app.Options, task string)
	// EndTask closes the session of a run that is reviewed from its own end.
	EndTask func()
}

// A listView lists the past runs. It reads a record only once its row is in view.
type listView struct {
	*Screen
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

// Show shows the list of runs.
func (s *Screen) Show() {
	s.EndTask()
	runs, err := app.Runs()
	if err != nil {
		s.Back(err)
		return
	}
	s.newList(runs).show()
}

func (s *Screen) newList(runs history.Runs) *listView {
	v := &listView{Screen: s, runs: runs, query: kit.NewField("Search tasks, answers, steps and addresses"), count: kit.Wrapped("", kit.Quiet), stopSearch: func() {}}
	v.space, v.offer = kit.Label("", kit.Quiet), kit.Layers()
	v.list = newRowList(func() int { return len(v.ids) }, v.row)
	v.list.OnSelected = func(i int) {
		v.list.UnselectAll()
		v.Review(v.runs.Dir(v.ids[i]), v.show)
	}
	v.query.OnChanged = func(text string) {
		if text == " " { // It comes from the press that opened this screen.
			v.query.SetText("")
		}
		v.search()
	}
	v.query.OnSubmitted = func(string) { v.Focus(v.list) }
	v.root = kit.Column(0,
		kit.TopBar(kit.NewButton("Back", kit.Plain, func() { v.stopSearch(); v.Back(nil) }), kit.Label("History", kit.Title)),
		kit.Grow(1, kit.Centered(860, kit.Pad(16, 16, kit.Column(8, v.offer, v.query, kit.Row(8, kit.Grow(1, v.count), v.space),
			kit.Grow(1, kit.Box(kit.ListFrame, v.list)))))))
	return v
}

func (v *listView) show() {
	v.summaries = map[string]history.Summary{}
	v.SetScreen(v.root, nil)
	v.Focus(v.query)
	v.search()
	v.measure()
}

func (v *listView) row(i int) row {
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

func (v *listView) search() {
	v.stopSearch()
	query := v.query.Text
	if query == "" {
		v.found(v.runs.IDs())
		return
	}
	ctx, stop := context.WithCancel(v.Context)
	v.stopSearch = stop
	v.count.Set("Searching…")
	go func() {
		ids, err := v.runs.Search(ctx, query)
		v.Do(func() {
			if ctx.Err() == nil {
				v.found(ids, err)
			}
		})
	}()
}

func (v *listView) found(ids []string, err error) {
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

// measure finds the space that the runs take, in the background.
func (v *listView) measure() {
	go func() {
		stored, _ := v.runs.Stored() // The list reports it.
		v.Do(func() { v.showSpace(stored) })
	}()
}

func (v *listView) showSpace(stored history.Stored) {
	v.space.Set("")
	if len(stored) > 0 {
		v.space.Set(card.Capital(history.Size(stored.Bytes())) + " on your disk")
	}
	kit.Fill(v.offer)
	if old := stored.Clearable(); len(old) > 0 {
		kit.Fill(v.offer, kit.Box(kit.Prompt, kit.Row(8,
			kit.Grow(1, kit.Wrapped("To free space, you can delete the oldest for good: "+old.String()+". Files that they downloaded stay.", kit.Body)),
			kit.NewButton("Delete old runs", kit.Danger, func() { v.clear(old) }))))
	}
	kit.Relayout(v.root)
}

func (v *listView) clear(old history.Stored) {
	kit.Refill(v.root, v.offer, kit.Wrapped("Deleting…", kit.Quiet))
	v.Focus(v.query)
	v.Work.Go(func() {
		deleted, err := v.runs.DeleteAll(old)
		left, _ := v.runs.Stored()
		v.Do(func() {
			v.showSpace(left)
			kit.Fill(v.offer, kit.Notice("Deleted "+deleted.String()+".", kit.Green))
			if err != nil {
				kit.Fill(v.offer, kit.Notice(card.Sentence(err.Error()), kit.Red))
			}
			v.search()
		})
	})
}
