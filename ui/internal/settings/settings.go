// Package settings is the screen that edits the settings, grants and secrets.
package settings

import (
	"errors"
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/config"
	"chaperone/ui/internal/kit"
)

// A Screen is the settings screen, with what it is handed.
type Screen struct {
	*kit.Window
	App *app.App
	// Back leaves with nothing saved, and Saved after saving. Each is told what went wrong, if anything did.
	Back  func(problem error)
	Saved func(warning string)
	// ShowSelfTest is nil during a run.
	ShowSelfTest func()
}

// A view is one showing of the [Screen]. Its pages share one Save.
type view struct {
	*Screen
	path  string
	saved config.Settings
	form  form

	root          fyne.CanvasObject
	tabs, problem *fyne.Container
	slot          *fyne.Container
	shown         *settingsPage
	save          *kit.Button
	// key is the API key that was entered, if any.
	key *kit.Field
	// unadded is the value of a secret that is being written.
	unadded *kit.Field
}

type settingsPage struct {
	name   string
	scroll *kit.Scroll
	// open, if set, is called when the page is first shown.
	open func()
}

// These are the pages that other screens lead to.
const (
	ModelPage     = "Model"
	ApprovalsPage = "Approvals and limits"
	CheckPage     = "Check-up"
)

// Show opens the named page, once the file has been read.
func (s *Screen) Show(page string) {
	go func() {
		path, _ := s.App.SettingsPath() // Settings fails likewise.
		saved, err := s.App.Settings()
		s.Do(func() {
			if err != nil {
				s.Back(err)
				return
			}
			(&view{Screen: s, path: path, saved: saved}).show(page)
		})
	}()
}

func (v *view) show(first string) {
	v.tabs, v.problem, v.slot = kit.Column(4), kit.Layers(), kit.Layers()
	v.addModelPage()
	v.addApprovalsPage()
	v.addSitesPage()
	v.addGrantsPage()
	v.addSecretsPage()
	v.addKeysPage()
	v.addRecordPage()
	v.addClientsPage()
	v.addCheckPage()
	v.form.submit = v.submit

	v.save = kit.NewButton("Save", kit.Primary, v.submit)
	v.root = kit.Column(0,
		kit.TopBar(kit.Label("Settings", kit.Title)),
		kit.Grow(1, kit.Centered(960, kit.Pad(16, 16, kit.TallRow(20,
			kit.Sized(170, 0, v.tabs),
			kit.Grow(1, kit.Column(10, kit.Grow(1, v.slot), v.problem,
				kit.Row(10, kit.Grow(1), kit.NewButton("Cancel", kit.Plain, func() { v.Back(nil) }), kit.Sized(110, 0, v.save)))))))))
	v.SetScreen(v.root, func() *kit.Scroll { return v.shown.scroll })
	for _, page := range v.form.pages {
		if page.name == first {
			v.showPage(page)
		}
	}
}

// add makes a page of the fields that the form has been given since the last.
func (v *view) add(name string, rows ...fyne.CanvasObject) *settingsPage {
	page := &settingsPage{name: name, scroll: kit.NewScroll(kit.Column(0, kit.Card(kit.Edge, kit.Column(14, rows...))))}
	v.form.pages = append(v.form.pages, page)
	return page
}

func (v *view) showPage(page *settingsPage) {
	var focus *kit.Button
	kit.Fill(v.tabs)
	for _, p := range v.form.pages {
		style, font := kit.Style{Radius: 7, PadX: 12, PadY: 8}, kit.Body
		if p == page {
			style.Fill, font = kit.BlueFill, kit.Strong
		}
		tab := kit.Tappable(p.name, kit.Box(style, kit.Label(p.name, font)), func() { v.showPage(p) })
		if v.tabs.Objects = append(v.tabs.Objects, tab); p == page {
			focus = tab
		}
	}
	v.shown = page
	kit.Fill(v.slot, page.scroll)
	if open := page.open; open != nil {
		page.open = nil
		open()
	}
	v.relayout()
	page.scroll.Refresh() // The zoom or the theme may have changed while it was away.
	v.Focus(focus)
}

func (v *view) relayout() { kit.Relayout(v.root) }

// report shows what went wrong, and goes to the field that it is about.
func (v *view) report(err error) {
	kit.Fill(v.problem)
	if err != nil {
		text, at := v.form.explain(err)
		kit.Fill(v.problem, kit.Notice(card.Sentence(text), kit.Red))
		if at != nil {
			v.showPage(v.form.pages[at.page])
			v.Focus(at.focus)
		}
	}
	v.relayout()
}

func (v *view) submit() {
	if v.save.Disabled() {
		return
	}
	if v.unadded.Text != "" {
		v.report(errors.New("a secret has not been added yet; press “Add the secret” on its page, or empty its value"))
		return
	}
	v.save.Disable()
	changes, key := v.form.changes(), strings.TrimSpace(v.key.Text)
	go func() {
		var warning string
		settings, err := config.Preview(v.path, changes...)
		if err == nil && len(changes) > 0 {
			err = config.Save(v.path, changes...)
		}
		if err == nil && key != "" {
			if err := v.App.SetKey(settings.Model, key); err != nil {
				warning = card.KeyNotSaved(err)
			}
		}
		v.Do(func() {
			if v.save.Enable(); err != nil {
				v.report(err)
				return
			}
			v.Saved(warning)
		})
	}()
}

func heading(title, about string) fyne.CanvasObject {
	return kit.Column(2, kit.Label(title, kit.Font{Size: 16, Bold: true}), kit.Wrapped(about, kit.Font{Size: 13, Color: kit.Muted}))
}
