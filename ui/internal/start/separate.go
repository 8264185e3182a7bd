package start

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"

	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/plain"
	"chaperone/ui/internal/kit"
)

// A sharedView lists, on the start screen, the folders that the separate desktop may open.
type sharedView struct {
	*view
	list *fyne.Container
	path *kit.Field
}

func (v *view) sharedFolders() fyne.CanvasObject {
	s := &sharedView{view: v, list: kit.Column(2), path: kit.NewField("Another folder, such as ~/Documents/Budget")}
	add := func() {
		if folder := strings.TrimSpace(s.path.Text); folder != "" {
			s.change(func() error { return v.App.ShareFolder(folder) })
		} else {
			v.Focus(s.path)
		}
	}
	s.path.OnSubmitted = func(string) { add() }
	s.change(func() error { return nil })
	return kit.Box(kit.Inset, kit.Column(6,
		v.sharingAbout, s.list,
		kit.Row(8, kit.Grow(1, s.path), kit.NewButton("Share", kit.Plain, add), kit.NewButton("Choose…", kit.Plain, s.choose))))
}

func (s *sharedView) choose() {
	picker := dialog.NewFolderOpen(func(folder fyne.ListableURI, _ error) {
		if folder != nil {
			s.change(func() error { return s.App.ShareFolder(folder.Path()) })
		}
	}, s.Main)
	picker.SetConfirmText("Share")
	picker.SetView(dialog.ListView) // The grid breaks long names in mid-word.
	picker.Show()
	picker.Resize(s.Main.Canvas().Size().SubtractWidthHeight(kit.U(200), kit.U(120)))
}

// change saves in the background, and then lists the folders as the settings have them.
func (s *sharedView) change(save func() error) {
	s.Serial.Add(func() {
		err := save()
		settings, _ := s.App.Settings() // The start screen reports a mistake in them.
		shared, _ := s.App.SharedFolders(settings)
		s.Do(func() {
			if err != nil {
				s.report(err)
				return
			}
			s.show(shared, settings.Computer.SharedDirs)
		})
	})
}

func (s *sharedView) show(shared, named []string) {
	if s.path.Text != "" {
		s.path.SetText("")
		s.report(nil)
	}
	kit.Fill(s.list)
	for _, folder := range shared {
		if !slices.Contains(named, folder) {
			s.list.Add(kit.Row(8, kit.Grow(1, kit.Wrapped(plain.Line(folder), kit.Small)), kit.Label("The browser's downloads", kit.Caption)))
		}
	}
	for _, folder := range named {
		text := plain.Line(folder)
		if !slices.Contains(shared, folder) {
			text += " (missing, or cannot be shared)"
		}
		s.list.Add(kit.Row(8, kit.Grow(1, kit.Wrapped(text, kit.Small)), kit.NewButton("Stop sharing", kit.Link, func() {
			s.Focus(s.path)
			s.change(func() error { return s.App.UnshareFolder(folder) })
		})))
	}
	kit.Relayout(s.root)
}

func (v *view) checkSandbox() {
	why := app.CheckSandbox(v.Context)
	v.Do(func() {
		v.noSandbox = why
		v.shown.describeSandbox() // The user may have left this view and come back to another.
	})
}

func (v *view) describeSandbox() {
	v.virtualAbout.Set("It works unasked in a sandbox, with only the folders that you share.")
	v.sharingAbout.Set("Of your files, it can read and change only those in these folders:")
	if v.noSandbox != nil {
		v.virtualAbout.Set("It has no full sandbox on this computer, so you approve each action.")
		v.sharingAbout.Set("With no full sandbox, it may reach all your files, and not only these folders. " + card.Sentence(v.noSandbox.Error()))
	}
	kit.Relayout(v.root)
}
