package ui

import (
	"strings"

	"fyne.io/fyne/v2"

	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/ui/internal/kit"
)

// Grants and secrets are not in the settings file, so a change counts at once.

// A listing shows stored items, each with a button that removes it.
type listing struct {
	view  *settingsView
	rows  *fyne.Container
	empty string
	load  func() ([]listed, error)
}

type listed struct {
	name, about, button string
	remove              func() error
}

// after does something off the main goroutine, and shows the items as they then are.
func (l *listing) after(change func() error, then func(error)) {
	go func() {
		failure := change()
		items, err := l.load()
		l.view.do(func() {
			kit.Fill(l.rows)
			for _, item := range items {
				l.rows.Add(kit.Box(inset, kit.Row(8,
					kit.Grow(1, kit.Column(0, kit.Wrapped(item.name, kit.Strong), kit.Wrapped(item.about, kit.Caption))),
					kit.NewButton(item.button, kit.Plain, func() { l.after(item.remove, l.view.report) }))))
			}
			if err != nil {
				kit.Fill(l.rows, notice(card.Sentence(err.Error()), kit.Red, kit.RedFill))
			} else if len(items) == 0 {
				kit.Fill(l.rows, kit.Wrapped(l.empty, kit.Quiet))
			}
			then(failure)
		})
	}()
}

func (l *listing) open() { l.after(func() error { return nil }, l.view.report) }

func (v *settingsView) addGrantsPage() {
	l := &listing{view: v, rows: kit.Column(6), empty: "Nothing is always allowed.", load: func() (items []listed, err error) {
		grants, file, err := app.Grants()
		for _, g := range grants {
			items = append(items, listed{card.Capital(g.Scope()), "Runs without asking, unless it looks risky.", "Revoke", func() error { return file.Revoke(g) }})
		}
		return items, err
	}}
	v.add("Always allowed", heading("Always allowed", "You add to this from a card. Revoking counts at once, in running tasks too."), l.rows).open = l.open
}

func (v *settingsView) addSecretsPage() {
	l := &listing{view: v, rows: kit.Column(6), empty: "There are no secrets.", load: func() (items []listed, err error) {
		secrets, err := app.Secrets()
		for _, s := range secrets {
			items = append(items, listed{s.Name, "Typed only in " + s.Places(), "Delete", func() error { return app.DeleteSecret(s.Name) }})
		}
		return items, err
	}}
	name, value := kit.NewField("shop-password"), keyField("")
	sites, apps := kit.NewField("shop.example.com"), kit.NewField("As named on a card")
	var add *kit.Button
	add = kit.NewButton("Add the secret", kit.Plain, func() {
		secret := consent.Secret{Name: name.Text, Value: value.Text, Sites: strings.Fields(strings.ReplaceAll(sites.Text, ",", " ")), Apps: strings.Split(apps.Text, ",")}
		add.Disable()
		l.after(func() error { return app.SaveSecret(secret) }, func(err error) {
			if add.Enable(); err == nil {
				for _, field := range []*kit.Field{name, value, sites, apps} {
					field.SetText("")
				}
			}
			v.report(err)
		})
	})
	for _, field := range []*kit.Field{name, value, sites, apps} {
		field.OnSubmitted = func(string) { add.Tapped(nil) }
	}
	v.unadded = value
	v.add("Secrets",
		heading("Secrets", "The agent can have a secret typed, with your approval, but never sees it. The value is kept in your system's keyring."),
		l.rows,
		abreast(labelled("Name", "", name), labelled("Value", "", value)),
		abreast(labelled("Sites where it may be typed", "", sites), labelled("Or applications", "", apps)),
		kit.Row(0, add)).open = l.open
}
