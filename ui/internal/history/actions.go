package history

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/history"
	"chaperone/ui/internal/kit"
)

func (v *reviewView) actions() fyne.CanvasObject {
	row := kit.Row(8, kit.NewButton("Export…", kit.Plain, v.offerExports))
	row.Add(kit.NewButton("Replay", kit.Plain, func() {
		if options, task, err := app.ReplayOf(v.run, app.Options{Confirm: app.InWindow}); err != nil {
			v.offer(card.Sentence(err.Error()))
		} else {
			v.StartTask(options, task)
		}
	}))
	row.Add(kit.NewButton("Save as a task…", kit.Plain, v.offerTask))
	row.Add(kit.NewButton("Files…", kit.Plain, v.offerFiles))
	row.Add(kit.NewButton("Delete…", kit.Danger, v.offerDelete))
	return row
}

// offer puts a sentence and its buttons above the steps.
func (v *reviewView) offer(text string, buttons ...*kit.Button) {
	row := kit.Row(8, kit.Grow(1, kit.Wrapped(text, kit.Body)))
	dismiss := kit.NewButton("Close", kit.Link, v.dismiss)
	for _, button := range append(buttons, dismiss) {
		row.Add(button)
	}
	kit.Refill(v.root, v.message, kit.Box(kit.Prompt, row))
	v.Focus(dismiss)
}

func (v *reviewView) offerTask() {
	if _, err := v.run.AsTask(); err != nil {
		v.offer(card.Sentence(err.Error()))
		return
	}
	name, problem := kit.NewField("A name, such as Monthly totals"), kit.Layers()
	name.OnSubmitted = func(text string) {
		if path, err := app.SaveTask(v.run, text); err != nil {
			kit.Refill(v.root, problem, kit.Wrapped(card.Sentence(err.Error()), kit.Font{Color: kit.Red}))
		} else {
			v.offer("Saved. It is under “Tasks” on the start screen, and stays when this run is deleted.", v.opener("Open the file", path))
		}
	}
	kit.Refill(v.root, v.message, kit.Box(kit.Prompt, kit.Column(6, kit.Row(8, kit.Label("Save as a task", kit.Body), kit.Grow(1, name),
		kit.NewButton("Save", kit.Primary, func() { name.OnSubmitted(name.Text) }), kit.NewButton("Close", kit.Link, v.dismiss)), problem)))
	v.Focus(name)
}

func (v *reviewView) dismiss() {
	kit.Refill(v.root, v.message)
	v.Focus(v.list)
}

func (v *reviewView) offerExports() {
	export := func(label string, format history.Format) *kit.Button {
		return kit.NewButton(label, kit.Plain, func() {
			ctx, stop := context.WithCancel(v.Context)
			progress := kit.Wrapped("Exporting…", kit.Body)
			waiting := kit.Box(kit.Prompt, kit.Row(8, kit.Grow(1, progress), kit.NewButton("Stop", kit.Plain, stop)))
			kit.Refill(v.root, v.message, waiting)
			v.Focus(v.list)
			run := *v.run
			run.Progress = func(percent int) error {
				v.Do(func() { progress.Set(fmt.Sprintf("Exporting… %d%%", percent)) })
				return ctx.Err()
			}
			v.Work.Go(func() {
				defer stop()
				path, err := v.App.Export(&run, format)
				v.Do(func() {
					switch {
					case errors.Is(err, context.Canceled):
						v.offer("The export was stopped.")
					case err != nil:
						v.offer(card.Sentence(err.Error()))
					case len(v.message.Objects) == 0 || v.message.Objects[0] == waiting: // A later question stays.
						v.offer("Saved as "+path, v.opener("Open", path), v.opener("Show the folder", filepath.Dir(path)))
					}
				})
			})
		})
	}
	v.offer("An export can hold whatever the agent saw, so look before you share it.",
		export("Report (HTML)", history.HTML), export("Animated GIF", history.GIF), export("Audit lines", history.Text), export("JSON", history.JSON))
}

func (v *reviewView) opener(label, path string) *kit.Button {
	return kit.NewButton(label, kit.Plain, func() { _ = app.OpenFile(path) })
}

// offerFiles opens only folders: a download may be a program.
func (v *reviewView) offerFiles() {
	var folders []string
	for _, step := range v.run.Steps {
		if step.Result != nil {
			for _, file := range step.Result.Files {
				folders = append(folders, filepath.Dir(file))
			}
		}
	}
	buttons := []*kit.Button{v.opener("Show the record", v.run.Dir)}
	if i := slices.IndexFunc(folders, app.IsFolder); i >= 0 {
		buttons = append(buttons, v.opener("Show what it saved", folders[i]))
	}
	v.offer("The record is in "+v.run.Dir, buttons...)
}

func (v *reviewView) offerDelete() {
	v.offer("Delete this run's steps and screenshots for good? Files that it downloaded stay.", kit.NewButton("Delete the run", kit.Danger, func() {
		v.Work.Go(func() {
			err := v.runs.Delete(v.run.ID)
			v.Do(func() {
				if err != nil {
					v.offer(card.Sentence(err.Error()))
					return
				}
				v.Show()
			})
		})
	}))
}
