package ui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent/tool"
	"chaperone/internal/app"
	"chaperone/ui/internal/kit"
)

// showConsent shows the terms and, for the screen, a preview of what the agent would see.
func (j *job) showConsent(q *question) {
	s, session := j.shell, j.talk.session

	// Another choice makes other terms, so it starts the task anew.
	monitor, buttons := kit.Layers(), kit.Row(10, kit.Grow(1), q.no)
	if j.onHost() && !j.talk.begun && !session.Options.Serve {
		options := session.Options
		if len(session.Monitors) > 1 {
			kit.Fill(monitor, j.monitorChoice())
		}
		if app.HasVirtual {
			buttons.Add(kit.NewButton("Use a separate desktop", kit.Plain, func() {
				options.Desktop = tool.Virtual
				s.startTalk(options, j.task)
			}))
		}
	}
	buttons.Add(q.yes)

	var layout cardLayout
	sheet := kit.Column(10,
		kit.Column(4, kit.Wrapped(q.card.Title, kit.Title), kit.Clipped("Task: "+j.task, kit.Quiet, 2)),
		kit.Card(kit.Edge, kit.Column(10, layout.facts(q.card.Facts)...)))
	if session.BrowserSurface() == tool.UserBrowser {
		sheet.Add(kit.Row(0, s.copyButton("Copy the command", app.ConnectCommand(session.Settings.Browser))))
	}
	if j.onHost() {
		preview, load := j.preview()
		caption := "Preview only: nothing has been sent or saved. Drag over it to hide an area from the agent."
		if app.IsWayland() { // where a picture takes the desktop's own dialog
			kit.Fill(monitor, kit.NewButton("Show a preview", kit.Plain, load))
			caption = "Your desktop will ask too: allow remote interaction there. Drag over the preview to hide an area from the agent."
		} else {
			load()
		}
		sheet.Add(kit.Row(10, monitor, kit.Grow(1, kit.Wrapped(caption, kit.Caption))))
		sheet.Add(kit.Grow(1, preview))
		q.prepare = func() func() {
			run, areas := j.run, slices.Clone(j.talk.private)
			return func() { run.Protect(areas) }
		}
	}
	page := kit.NewScroll(sheet)
	layout.root = page
	s.show(kit.Centered(740, kit.Pad(26, 20, kit.Column(14, kit.Grow(1, page), q.settling(buttons)))), func() *kit.Scroll { return page })
}

func (j *job) preview() (_ fyne.CanvasObject, load func()) {
	preview, run := newShot(nil, nil), j.run
	preview.tallest = 0.2 // it takes what room is left, and never pushes the terms out of view
	curtain := newCurtain(preview, &j.talk.private)
	look := func() {
		if frame, err := run.View(j.shell.ctx); err == nil {
			p := newPicture(frame)
			j.do(func() {
				preview.set(p, nil)
				curtain.Refresh()
			})
		}
	}
	return kit.Layers(preview, curtain), func() { go look() }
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
