package start

import (
	"strings"

	"chaperone/agent/tool"
	"chaperone/internal/app"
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

// askForKey greets a first start: it offers the demo, and takes an API key.
func (v *view) askForKey(model config.Model) {
	v.needKey = true
	key := kit.NewPassword("Paste your API key")
	var save *kit.Button
	save = kit.NewButton("Save key", kit.Plain, func() {
		text := strings.TrimSpace(key.Text)
		if text == "" {
			v.Focus(key)
			return
		}
		save.Disable()
		go func() {
			err := v.App.SetKey(model, text)
			v.Do(func() {
				kit.Fill(v.account, kit.Notice("The key is saved in your system's keyring.", kit.Green))
				if v.needKey = false; err != nil {
					kit.Fill(v.account, kit.Notice(card.KeyNotSaved(err), kit.Amber))
				}
				v.report(nil)
				v.Focus(v.task)
			})
		}()
	})
	key.OnSubmitted = func(string) { save.Tapped(nil) }
	getKey := kit.NewButton("Get a key", kit.Link, func() { _ = app.Open(model.Preset().KeyPage) })
	kit.Show(getKey, model.UnknownHost() == "" && model.Preset().KeyPage != "")
	kit.Refill(v.root, v.account, kit.Card(kit.Blue, kit.Column(10,
		kit.Row(10,
			kit.Grow(1, kit.Column(1, kit.Label("New here?", kit.Strong), kit.Wrapped("The demo takes a minute, and needs no key and no network.", kit.Body))),
			kit.NewButton("Try the demo", kit.Primary, v.demo)),
		kit.Wrapped(aboutKeys(model), kit.Font{Size: 13, Color: kit.Muted}),
		kit.Row(10, kit.Grow(1, key), save, getKey,
			kit.NewButton("Use another provider", kit.Link, v.ShowSettings)))))
}
