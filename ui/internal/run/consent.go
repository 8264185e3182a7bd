package run

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent/tool"
	"chaperone/computer/screen/native"
	"chaperone/internal/app"
	"chaperone/ui/internal/kit"
	"chaperone/ui/internal/picture"
)

// showConsent shows the terms and, for the screen, a preview of what the agent would see.
func (ctl *controller) showConsent(q *question) {
	s, session := ctl.screen, ctl.session

	// Another choice makes other terms, so it starts the task anew.
	monitor, buttons := kit.Layers(), kit.Row(10, kit.Grow(1), q.no)
	if ctl.onHost() && !ctl.begun && !session.Options.Serve {
		options := session.Options
		if len(session.Monitors) > 1 {
			kit.Fill(monitor, ctl.monitorChoice())
		}
		if app.HasVirtual {
			buttons.Add(kit.NewButton("Use a separate desktop", kit.Plain, func() {
				options.Desktop = tool.Virtual
				s.StartTask(options, ctl.task)
			}))
		}
	}
	buttons.Add(q.yes)

	var layout cardLayout
	content := kit.Column(10,
		kit.Column(4, kit.Wrapped(q.card.Title, kit.Title), kit.Clipped("Task: "+ctl.task, kit.Quiet, 2)),
		kit.Card(kit.Edge, kit.Column(10, layout.facts(q.card.Facts)...)))
	if guide, _ := app.GuideToChrome(session.Settings().Browser); session.BrowserSurface() == tool.UserBrowser {
		content.Add(kit.Row(8, kit.CopyButton("Copy", guide.Copy), kit.Grow(1, kit.Clipped(guide.Copy, kit.Code, 1))))
	}
	if ctl.onHost() {
		preview, load := ctl.preview()
		caption := "Preview only: nothing has been sent or saved. Drag over it to hide an area from the agent."
		if native.IsWayland() { // There a picture opens the desktop's own dialog.
			kit.Fill(monitor, kit.NewButton("Show a preview", kit.Plain, load))
			caption = "Your desktop may ask too: allow remote interaction there. Drag over the preview to hide an area from the agent."
		} else {
			load()
		}
		content.Add(kit.Row(10, monitor, kit.Grow(1, kit.Wrapped(caption, kit.Caption))))
		content.Add(kit.Grow(1, preview))
		q.prepare = func() func() {
			run, areas := ctl.run, slices.Clone(ctl.private)
			return func() { run.Protect(areas) }
		}
	}
	page := kit.NewScroll(content)
	layout.root = page
	column := kit.Column(14, kit.Grow(1, page))
	if ctl.onHost() && session.Helper != native.HelperReady {
		column.Add(ctl.helperOffer(q))
	}
	column.Add(ctl.whenSettled(buttons, q.settle))
	s.SetScreen(kit.Centered(740, kit.Pad(26, 20, column)), func() *kit.Scroll { return page })
}

func (ctl *controller) preview() (_ fyne.CanvasObject, load func()) {
	preview, run := picture.NewView(nil, nil), ctl.run
	preview.Tallest = 0.2 // It takes what room is left, and never pushes the terms out of view.
	areas := picture.NewAreaEditor(preview, &ctl.private)
	look := func() {
		if frame, err := run.View(ctl.screen.Context); err == nil {
			p := picture.New(frame)
			ctl.do(func() {
				preview.Set(p, nil)
				areas.Refresh()
			})
		}
	}
	return kit.Layers(preview, areas), func() { go look() }
}

func (ctl *controller) monitorChoice() fyne.CanvasObject {
	session := ctl.session
	var names []string
	for i, area := range session.Monitors {
		names = append(names, fmt.Sprintf("Display %d · %d × %d", i+1, area.Dx(), area.Dy()))
	}
	choice := widget.NewSelect(names, nil)
	choice.SetSelectedIndex(session.Settings().Computer.Display - 1)
	choice.OnChanged = func(string) {
		options := session.Options
		options.Display = choice.SelectedIndex() + 1
		ctl.screen.StartTask(options, ctl.task)
	}
	return kit.Sized(220, 0, choice)
}
