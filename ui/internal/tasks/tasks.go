// Package tasks is the screen that lists the saved tasks, and asks for the values of one.
package tasks

import (
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/config"
	"chaperone/internal/plain"
	"chaperone/ui/internal/kit"
)

// A Screen is the tasks screen, with what it is handed.
type Screen struct {
	*kit.Window
	Back      func(problem error)
	StartTask func(options app.Options, task string)
}

// Show shows the list.
func (s *Screen) Show() {
	var names []string
	folder, err := app.Tasks()
	if err == nil {
		names, err = folder.Names()
	}
	if err != nil {
		s.Back(err)
		return
	}
	content, back := kit.Column(8), kit.NewButton("Back", kit.Plain, func() { s.Back(nil) })
	first := back
	for _, name := range names {
		task, err := folder.Load(name)
		about := kit.Clipped(plain.Line(task.Title()), kit.Quiet, 2)
		if err != nil {
			about = kit.Clipped(plain.Line(err.Error()), kit.Font{Color: kit.Red}, 2)
		}
		row := kit.Tappable(name, kit.Card(kit.Edge, kit.Column(2, kit.Clipped(plain.Line(name), kit.Strong, 1), about)), func() { s.showOne(folder, name) })
		if content.Add(row); first == back {
			first = row
		}
	}
	content.Add(kit.Wrapped("When a run has gone well, press “Save as a task”, at its end or in History. A task does the same steps again, with no model.", kit.Quiet))
	if len(names) > 0 {
		content.Add(kit.Row(0, kit.NewButton("Show the folder of tasks", kit.Link, func() { _ = app.OpenFile(string(folder)) })))
	}
	s.show(back, "Saved tasks", content, first)
}

func (s *Screen) show(back *kit.Button, title string, content fyne.CanvasObject, focus fyne.Focusable) fyne.CanvasObject {
	page := kit.NewScroll(kit.Centered(760, kit.Pad(16, 16, kit.Column(0, content, kit.Grow(1)))))
	root := kit.Column(0, kit.TopBar(back, kit.Grow(1, kit.Clipped(plain.Line(title), kit.Title, 1))), kit.Grow(1, page))
	s.SetScreen(root, func() *kit.Scroll { return page })
	s.Focus(focus)
	return root
}

// showOne shows the form for a task's values.
func (s *Screen) showOne(folder config.Tasks, name string) {
	var root fyne.CanvasObject
	saved, err := app.LoadTask(name, nil)
	run := kit.NewButton("Run", kit.Primary, func() { s.StartTask(saved.Options(app.Options{Confirm: app.InWindow}), saved.Title()) })
	form := kit.Column(6, kit.Wrapped(plain.Clip(saved.Title(), 500), kit.Strong))
	if err != nil {
		saved.Values, run = nil, kit.NewButton("Read it again", kit.Primary, func() { s.showOne(folder, name) })
		form = kit.Column(0, kit.Notice(err.Error(), kit.Red))
	}
	var focus fyne.Focusable = run
	for i, value := range saved.Values {
		field := kit.NewField("")
		if strings.ContainsAny(value.Text, "\n\t") {
			field = kit.NewArea("", "")
		}
		field.SetText(value.Text)
		field.OnChanged = func(text string) { saved.Values[i].Text = text }
		field.OnSubmitted = func(string) { s.Focus(run) }
		form.Objects = append(form.Objects, kit.Wrapped(plain.Line(value.Key), kit.Quiet), field)
		if i == 0 {
			focus = field
		}
	}
	message := kit.Layers(kit.Wrapped("You see its steps and places first. Risky steps, and what a page would send, still ask.", kit.Caption))
	remove := kit.NewButton("Delete…", kit.Danger, func() {
		kit.Refill(root, message, kit.Box(kit.Prompt, kit.Row(8, kit.Grow(1, kit.Wrapped("Delete this task for good?", kit.Body)),
			kit.NewButton("Delete the task", kit.Danger, func() {
				if err := app.DeleteTask(name); err != nil {
					kit.Refill(root, message, kit.Notice(card.Sentence(err.Error()), kit.Red))
					return
				}
				s.Show()
			}))))
	})
	edit := kit.NewButton("Open the file", kit.Plain, func() { _ = app.OpenFile(folder.Path(name)) })
	root = s.show(kit.NewButton("Back", kit.Plain, s.Show), name,
		kit.Card(kit.Edge, kit.Column(12, form, message, kit.Row(10, edit, remove, kit.Grow(1), kit.Sized(110, 0, run)))), focus)
}
