package ui

import (
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/internal/config"
	"chaperone/ui/internal/kit"
)

func aboutKeys(model config.Model) string {
	if host := model.UnknownHost(); host != "" {
		return "For a task of your own you need an API key for " + host + ", which your settings name as the model's address. The key is sent there."
	}
	preset := model.Preset()
	return "For a task of your own you need an API key: a long password that lets Chaperone use " + preset.Title + "'s AI models. " +
		"You make one at " + tool.SiteOf(preset.KeyPage) + ". " + preset.Advice
}

// keyCard greets a first start: it offers the demo, and takes an API key.
func keyCard(s *shell, model config.Model, demo func(), done func(outcome fyne.CanvasObject)) fyne.CanvasObject {
	key := keyField("Paste your API key")
	var save *kit.Button
	save = kit.NewButton("Save key", kit.Plain, func() {
		text := strings.TrimSpace(key.Text)
		if text == "" {
			s.main.Canvas().Focus(key)
			return
		}
		save.Disable()
		go func() {
			err := s.app.SetKey(model, text)
			s.do(func() {
				if err != nil {
					done(notice(keyNotSaved(err), kit.Amber, kit.AmberFill))
				} else {
					done(notice("The key is saved in your system's keyring.", kit.Green, kit.GreenFill))
				}
			})
		}()
	})
	key.OnSubmitted = func(string) { save.Tapped(nil) }
	getKey := kit.NewButton("Get a key", kit.Link, func() { openPage(model.Preset().KeyPage) })
	kit.Show(getKey, model.UnknownHost() == "" && model.Preset().KeyPage != "")
	return kit.Card(kit.Blue, kit.Column(10,
		kit.Row(10,
			kit.Grow(1, kit.Column(1, kit.Label("New here?", kit.Strong), kit.Wrapped("The demo takes a minute, and needs no key and no network.", kit.Body))),
			kit.NewButton("Try the demo", kit.Primary, demo)),
		kit.Wrapped(aboutKeys(model), kit.Font{Size: 13, Color: kit.Muted}),
		kit.Row(10, kit.Grow(1, key), save, getKey,
			kit.NewButton("Use another provider", kit.Link, func() { s.showSettings(modelPage) }))))
}

func keyField(placeholder string) *kit.Field {
	field := kit.NewField(placeholder)
	field.Password = true
	return field
}

func keyNotSaved(err error) string {
	return "Chaperone uses this key until you close it. " + card.Sentence(err.Error())
}
