package ui

import (
	"errors"
	"net/url"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/config"
	"chaperone/ui/internal/kit"
)

// A settingsView is the settings screen. Its pages share one Save.
type settingsView struct {
	*shell
	path  string
	saved config.Settings
	form  form

	root          fyne.CanvasObject
	tabs, problem *fyne.Container
	slot          *fyne.Container
	pages         []*settingsPage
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

const modelPage, checkPage = "Model", "Check-up"

// showSettings opens the named page, once the file has been read.
func (s *shell) showSettings(page string) {
	go func() {
		path, _ := s.app.SettingsPath() // Settings fails likewise
		saved, err := s.app.Settings()
		s.do(func() {
			if err != nil {
				s.showStart(err)
				return
			}
			(&settingsView{shell: s, path: path, saved: saved}).show(page)
		})
	}()
}

func (v *settingsView) show(first string) {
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
		bar(kit.Label("Settings", kit.Title)),
		kit.Grow(1, kit.Centered(960, kit.Pad(16, 16, kit.TallRow(20,
			kit.Sized(170, 0, v.tabs),
			kit.Grow(1, kit.Column(10, kit.Grow(1, v.slot), v.problem,
				kit.Row(10, kit.Grow(1), kit.NewButton("Cancel", kit.Plain, func() { v.showStart(nil) }), kit.Sized(110, 0, v.save)))))))))
	v.shell.show(v.root, func() *kit.Scroll { return v.shown.scroll })
	for _, page := range v.pages {
		if page.name == first {
			v.turnTo(page)
		}
	}
}

// add makes a page of the fields that the form has been given since the last.
func (v *settingsView) add(name string, rows ...fyne.CanvasObject) *settingsPage {
	page := &settingsPage{name: name, scroll: kit.NewScroll(kit.Column(0, kit.Card(kit.Edge, kit.Column(14, rows...))))}
	v.pages = append(v.pages, page)
	v.form.assign(page)
	return page
}

func (v *settingsView) turnTo(page *settingsPage) {
	var focus *kit.Button
	kit.Fill(v.tabs)
	for _, p := range v.pages {
		style, font := kit.Style{Radius: 7, PadX: 12, PadY: 8}, kit.Body
		if p == page {
			style.Fill, font = kit.BlueFill, kit.Strong
		}
		tab := kit.Tappable(p.name, kit.Box(style, kit.Label(p.name, font)), func() { v.turnTo(p) })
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
	page.scroll.Refresh() // the zoom or the theme may have changed while it was away
	v.main.Canvas().Focus(focus)
}

func (v *settingsView) relayout() { kit.Relayout(v.root) }

// report shows what went wrong, and goes to the field that it is about.
func (v *settingsView) report(err error) {
	kit.Fill(v.problem)
	if err != nil {
		text, at := v.form.explain(err)
		kit.Fill(v.problem, notice(card.Sentence(text), kit.Red, kit.RedFill))
		if at != nil {
			v.turnTo(at.page)
			v.main.Canvas().Focus(at.focus)
		}
	}
	v.relayout()
}

func (v *settingsView) submit() {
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
		var unsaved error
		settings, err := config.Preview(v.path, changes...)
		if err == nil && len(changes) > 0 {
			err = config.Save(v.path, changes...)
		}
		if err == nil && key != "" {
			if err := v.app.SetKey(settings.Model, key); err != nil {
				unsaved = warning{errors.New(keyNotSaved(err))}
			}
		}
		v.do(func() {
			if v.save.Enable(); err != nil {
				v.report(err)
				return
			}
			v.draft.model = ""
			v.showStart(unsaved)
		})
	}()
}

// openPage opens an address of our own in the system's program for it.
func openPage(address string) {
	if page, err := url.Parse(address); err == nil {
		_ = app.Open(page)
	}
}

// openFile opens a file or folder in the system's own program for it.
func openFile(path string) {
	_ = app.Open(&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")})
}

func heading(title, about string) fyne.CanvasObject {
	return kit.Column(2, kit.Label(title, kit.Font{Size: 16, Bold: true}), kit.Wrapped(about, kit.Font{Size: 13, Color: kit.Muted}))
}
