package start

import (
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent/model"
	"chaperone/agent/tool"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/config"
	"chaperone/ui/internal/kit"
)

func aboutKeys(m config.Model) string {
	if host := m.UnknownHost(); host != "" {
		return "For a task of your own you need an API key for " + host + ", which your settings name as the model's address. The key is sent there."
	}
	preset := m.Preset()
	return "For a task of your own you need an API key: a long password that lets Chaperone use " + preset.Title + "'s AI models. " +
		"You make one at " + tool.SiteOf(preset.KeyPage) + ". " + preset.Advice
}

// askForKey greets a first start: it offers the demo, and takes an API key.
func (v *view) askForKey(m config.Model) {
	v.needKey = true
	key := kit.NewPassword("Paste your API key")
	var save *kit.Button
	verdict, local := kit.Layers(), kit.Column(6)
	v.watchDemo.Hide() // This card has the demo's button.
	go v.offerLocalServers(local)
	save = kit.NewButton("Save key", kit.Plain, func() {
		text := strings.TrimSpace(key.Text)
		if text == "" {
			v.Focus(key)
			return
		}
		save.Disable()
		kit.Refill(v.root, verdict, kit.Wrapped("Trying the key…", kit.Caption))
		go v.tryKey(m, text, func(refusal error) {
			save.Enable()
			kit.Refill(v.root, verdict, kit.Notice(refusal.Error(), kit.Red))
			v.Focus(key)
		})
	})
	key.OnSubmitted = func(string) { save.Tapped(nil) }
	getKey := kit.NewButton("Get a key", kit.Link, func() { _ = app.Open(m.Preset().KeyPage) })
	kit.Show(getKey, m.UnknownHost() == "" && m.Preset().KeyPage != "")
	kit.Refill(v.root, v.account, kit.Card(kit.Blue, kit.Column(10,
		kit.Row(10,
			kit.Grow(1, kit.Column(1, kit.Label("New here?", kit.Strong), kit.Wrapped("The demo takes a minute, and needs no key and no network.", kit.Body))),
			kit.NewButton("Try the demo", kit.Primary, v.demo)),
		kit.Wrapped(aboutKeys(m), kit.Font{Size: 13, Color: kit.Muted}),
		kit.Row(10, kit.Grow(1, key), save, getKey,
			kit.NewButton("Use another provider", kit.Link, v.ShowSettings)),
		verdict, local)))
}

// tryKey saves a key unless its provider refuses it. Any other trouble, such as no credit, is told beside that.
func (v *view) tryKey(m config.Model, key string, refused func(error)) {
	trouble := v.App.TryModel(v.Context, m, key)
	if failure, ok := errors.AsType[*model.Error](trouble); ok && failure.Problem == model.BadKey {
		v.Do(func() { refused(failure) })
		return
	}
	unsaved := v.App.SetKey(m, key)
	v.Do(func() {
		notices := kit.Column(6)
		if trouble != nil {
			notices.Add(kit.Notice("The key is kept, but could not be used just now. "+trouble.Error(), kit.Amber))
		}
		if unsaved != nil {
			notices.Add(kit.Notice(card.KeyNotSaved(unsaved), kit.Amber))
		} else if trouble == nil {
			notices.Add(kit.Notice("The key works, and is saved in your system's keyring. Now write a task, and press Start.", kit.Green))
		}
		v.needKey = false
		v.watchDemo.Show()
		kit.Fill(v.account, notices)
		v.report(nil)
		v.Focus(v.task)
	})
}

// offerLocalServers lists the models of each server that runs on this computer.
func (v *view) offerLocalServers(list *fyne.Container) {
	for _, server := range app.LocalServers(v.Context) {
		v.Do(func() {
			names := widget.NewSelect(server.Names, nil)
			names.SetSelectedIndex(0)
			list.Add(kit.Row(10, kit.Grow(1, kit.Wrapped(server.Title+" is running on this computer, and needs no key.", kit.Body)),
				kit.Sized(230, 0, names), kit.NewButton("Use this model", kit.Plain, func() { go v.useLocal(server.Preset, names.Selected) })))
			kit.Relayout(v.root)
		})
	}
}

// useLocal makes a local model that of the settings, and says what its server tells of it.
func (v *view) useLocal(server config.Preset, name string) {
	v.Do(func() { kit.Refill(v.root, v.problem, kit.Notice("Loading "+name+"…", kit.Blue)) })
	warning, err := v.App.UseLocalModel(v.Context, server, name)
	v.Do(func() {
		if err != nil {
			v.report(err)
		} else {
			v.ShowSaved(warning)
		}
	})
}
