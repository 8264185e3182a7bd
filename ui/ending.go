package ui

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/agent"
	"chaperone/internal/card"
	"chaperone/internal/history"
	"chaperone/ui/internal/kit"
)

// carryOn is the task that Continue and Retry give.
const carryOn = "Continue the task from where you stopped. Look first: things may have changed."

func (v *runView) endCard(e ending) cardParts {
	j, s := v.job, v.job.shell
	c := cardParts{edge: kit.Edge}
	again := ""
	switch stop, stopped := errors.AsType[*agent.StopError](e.err); {
	case e.err == nil:
		c.body = []fyne.CanvasObject{
			kit.Row(0, kit.Label("Done", kit.Title), kit.Grow(1), s.copyButton("Copy", e.answer)),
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
		c.body = []fyne.CanvasObject{kit.Label("That did not work", kit.Title), notice(card.Sentence(e.err.Error()), kit.Red, kit.RedFill)}
	}

	c.body = append(c.body, j.talk.story.change.view())
	if j.talk.story.saved {
		folder := j.talk.session.Settings.Browser.FilesDir
		c.body = append(c.body, kit.Wrapped("Files were saved in "+folder, kit.Caption), kit.Row(0, kit.NewButton("Show files", kit.Plain, func() { openFile(folder) })))
	}
	options := j.talk.session.Options
	if !options.Serve && j.run != nil {
		c.body = append(c.body, kit.Row(0, kit.NewButton("Review or export this run", kit.Link, func() {
			dir := j.run.RecordDir()
			s.review(history.Runs(filepath.Dir(dir)), filepath.Base(dir), func() { j.showIn(s.main) })
		})))
	}
	if options.Serve {
		c.body = append(c.body, kit.Wrapped("At the agent's next call, you are asked whether to start again.", kit.Quiet))
		return c
	}
	if options.Demo || options.Replay != nil {
		c.foot = []fyne.CanvasObject{kit.Row(10,
			kit.Grow(1, kit.NewButton("Run again", kit.Plain, func() { s.startTalk(options, j.task) })),
			kit.Grow(1, kit.NewButton("Try your own task", kit.Primary, s.newTask)))}
		return c
	}
	next := kit.NewField("Give it a follow-up task")
	next.OnSubmitted = func(text string) {
		if text = strings.TrimSpace(text); text != "" {
			s.startJob(text)
		}
	}
	c.foot = []fyne.CanvasObject{kit.Row(8, kit.Grow(1, next), kit.NewButton("Send", kit.Plain, func() { next.OnSubmitted(next.Text) }))}
	if again != "" {
		c.foot = append(c.foot, kit.NewButton(again, kit.Primary, func() { s.startJob(cmp.Or(strings.TrimSpace(next.Text), carryOn)) }))
	}
	return c
}

func (s *shell) copyButton(label, text string) *kit.Button {
	return kit.NewButton(label, kit.Link, func() { s.fyne.Clipboard().SetContent(text) })
}

func (s *shell) newTask() {
	s.endTalk()
	s.draft.task = ""
	s.showStart(nil)
}
