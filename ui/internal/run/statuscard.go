package run

import (
	"cmp"
	"errors"
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/history"
	"chaperone/ui/internal/kit"
)

// continueTask is the task that Continue and Retry give.
const continueTask = "Continue the task from where you stopped. Look first: things may have changed."

func (v *view) endCard(e ending) cardParts {
	ctl, s := v.ctl, v.ctl.screen
	c := cardParts{edge: kit.Edge}
	again := ""
	switch stop, stopped := errors.AsType[*agent.StopError](e.err); {
	case e.err == nil:
		c.body = []fyne.CanvasObject{
			kit.Row(0, kit.Label("Done", kit.Title), kit.Grow(1), kit.CopyButton("Copy", e.answer)),
			kit.Wrapped(cmp.Or(e.answer, "The agent finished without a word."), kit.Body),
		}
	case stopped:
		again = "Continue"
		c.body = []fyne.CanvasObject{
			kit.Label("Stopped", kit.Title),
			kit.Wrapped(card.Sentence(stop.Reason), kit.Body),
			kit.Wrapped("The agent can no longer see or do anything here.", kit.Quiet),
		}
	default:
		c.edge, again = kit.Red, "Retry"
		c.body = []fyne.CanvasObject{kit.Label("That did not work", kit.Title), kit.Notice(card.Sentence(e.err.Error()), kit.Red)}
	}

	c.body = append(c.body, ctl.transcript.change.view(), v.receipt(e.receipt))
	if ctl.transcript.saved {
		folder := ctl.session.Settings().Browser.FilesDir
		c.body = append(c.body, kit.Wrapped("Files were saved in "+folder, kit.Caption), kit.Row(0, kit.NewButton("Show files", kit.Plain, func() { _ = app.OpenFile(folder) })))
	}
	options := ctl.session.Options
	if !options.Serve && ctl.run != nil {
		c.body = append(c.body, kit.Row(0, kit.NewButton("Review or export this run", kit.Link, func() {
			s.Review(ctl.run.RecordDir(), func() { ctl.showIn(s.Main) })
		})))
	}
	if e.err == nil && !options.Demo && options.Saved == nil && ctl.run != nil {
		c.body = append(c.body, kit.Row(0, kit.NewButton("Save as a task", kit.Plain, func() {
			s.SaveAsTask(ctl.run.RecordDir(), func() { ctl.showIn(s.Main) })
		})))
	}
	if e.task.Misfit {
		c.foot = ctl.repairButtons(e.task)
		return c
	}
	if options.Serve {
		c.body = append(c.body, kit.Wrapped("At the agent's next call, you are asked whether to start again.", kit.Quiet))
		return c
	}
	if e.task.Repaired {
		c.foot = []fyne.CanvasObject{v.keepRepair(), kit.NewButton("New task", kit.Plain, s.newTask)}
		return c
	}
	if options.Demo || options.Replay != nil || options.Saved != nil {
		c.foot = []fyne.CanvasObject{kit.Row(10,
			kit.Grow(1, kit.NewButton("Run again", kit.Plain, func() { s.StartTask(options, ctl.task) })),
			kit.Grow(1, kit.NewButton("Try your own task", kit.Primary, s.newTask)))}
		return c
	}
	next := kit.NewField("Give it a follow-up task")
	next.OnSubmitted = func(text string) {
		if text = strings.TrimSpace(text); text != "" {
			s.StartRun(text)
		}
	}
	c.foot = []fyne.CanvasObject{kit.Row(8, kit.Grow(1, next), kit.NewButton("Send", kit.Plain, func() { next.OnSubmitted(next.Text) }))}
	if again != "" {
		c.foot = append(c.foot, kit.NewButton(again, kit.Primary, func() { s.StartRun(cmp.Or(strings.TrimSpace(next.Text), continueTask)) }))
	}
	return c
}

// receipt lists what the run changed. It is an empty slot if that is nothing.
func (v *view) receipt(receipt history.Receipt) fyne.CanvasObject {
	if len(receipt) == 0 {
		return kit.Layers()
	}
	parts := kit.Column(6)
	for _, part := range receipt {
		var items []fyne.CanvasObject
		for _, item := range part.Items[:min(len(part.Items), shownLines)] {
			items = append(items, kit.Clipped(item, kit.Font{Size: 13}, 3))
		}
		parts.Add(captioned(part.Heading, v.firstOf(4, items)))
	}
	return kit.Box(kit.Inset, parts)
}

// settingsLink is for a server's window, which has no start screen to reach them from.
func (v *view) settingsLink(look kit.Look) fyne.CanvasObject {
	if !v.ctl.session.Options.Serve {
		return kit.Layers()
	}
	return kit.NewButton("Settings", look, v.ctl.showSettings)
}

func (v *view) busyCard() fyne.CanvasObject {
	v.doing, v.body = kit.Clipped("", kit.Title, 2), v.activity.scroll
	if v.narrow {
		return kit.Column(8, v.doing, v.resume, v.ctl.transcript.change.view(), v.pictureArea, v.ctl.transcript.progress.view(false),
			kit.Grow(1, v.activity.scroll), v.instruction, kit.Row(0, v.settingsLink(kit.Link)))
	}
	return v.framed(kit.Edge, kit.Column(8, v.doing, v.ctl.transcript.change.view(), v.ctl.transcript.progress.view(false), kit.Wrapped(v.ctl.idleNote(), kit.Quiet)))
}

func (ctl *controller) idleNote() string {
	note := "When an action needs your approval, it appears here."
	options := ctl.session.Options
	if ctl.run != nil && ctl.run.Sandboxed && !options.Demo {
		note = "In the separate desktop's sandbox, actions run without asking. You can pause or stop at any time."
	}
	if options.Serve {
		note += "\n\n" + consent.OutsideNote
	}
	return note
}
