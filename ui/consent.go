package ui

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent/tool"
	"chaperone/ui/internal/kit"
)

// showConsent shows the terms and a preview of what the agent would see.
func (j *job) showConsent(q *question) {
	s, session := j.shell, j.talk.session
	clauses := kit.Column(10)
	for _, clause := range q.request.Terms.Clauses {
		clauses.Add(kit.Column(1, kit.Wrapped(clause.Heading, kit.Strong), kit.Wrapped(clause.Detail, kit.Quiet)))
	}

	// Another choice makes other terms, so it starts the task anew.
	monitor, buttons := kit.Layers(), kit.Row(10, kit.Grow(1), q.no)
	if !j.talk.begun {
		options := session.Options
		if len(session.Monitors) > 1 {
			kit.Fill(monitor, j.monitorChoice())
		}
		buttons.Add(kit.NewButton("Use a separate desktop", kit.Plain, func() {
			options.Desktop = tool.Virtual
			s.startTalk(options, j.task)
		}))
	}
	buttons.Add(q.yes)

	preview := newShot(nil, nil)
	preview.tallest = 0.2 // it takes what room is left, and never pushes the terms out of view
	page := kit.NewScroll(kit.Column(10,
		kit.Column(4, kit.Wrapped(q.request.Terms.Title, kit.Title), kit.Clipped("Task: "+j.task, kit.Quiet, 2)),
		kit.Card(kit.Edge, clauses),
		kit.Row(10, monitor, kit.Grow(1, kit.Wrapped("Preview only. Nothing has been sent or saved.", kit.Caption))),
		kit.Grow(1, preview)))
	s.show(kit.Centered(740, kit.Pad(26, 20, kit.Column(14, kit.Grow(1, page), q.settling(buttons)))), func() *kit.Scroll { return page })

	run := j.run
	go func() {
		if frame, err := run.View(s.ctx); err == nil {
			p := newPicture(frame)
			j.do(func() { preview.set(p, nil) })
		}
	}()
}

func (j *job) monitorChoice() fyne.CanvasObject {
	session := j.talk.session
	var names []string
	for i, area := range session.Monitors {
		names = append(names, fmt.Sprintf("Display %d · %d × %d", i+1, area.Dx(), area.Dy()))
	}
	choice := widget.NewSelect(names, nil)
	choice.SetSelectedIndex(session.Settings.Computer.Display - 1)
	choice.OnChanged = func(string) {
		options := session.Options
		options.Display = choice.SelectedIndex() + 1
		j.shell.startTalk(options, j.task)
	}
	return kit.Sized(220, 0, choice)
}
