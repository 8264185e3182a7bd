package settings

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"chaperone/agent/tool"
	"chaperone/consent"
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/doctor"
	"chaperone/internal/mcpsetup"
	"chaperone/ui/internal/kit"
)

func formatDuration(d time.Duration) string {
	switch {
	case d == 0:
		return "0"
	case d%time.Minute == 0:
		return fmt.Sprintf("%d min", d/time.Minute)
	}
	return fmt.Sprintf("%g s", d.Seconds())
}

func formatNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func (v *view) addApprovalsPage() {
	f, s := &v.form, v.saved
	v.add(ApprovalsPage,
		heading("Approvals", "You choose where the agent may click, type and scroll without asking. Even there, you are asked before anything "+
			"that looks like saving over, sending or deleting, and before a page sends a change to its site."),
		sideBySide(
			labelled("It may work without asking", "You allow a place on any card, or several at once with a plan.",
				f.menu("approval.ask", "It may work without asking", s.Approval.Ask, option{"every", "Only where I allow it"}, option{"risky", "Everywhere"})),
			f.line("approval.timeout", "Stop if I do not answer for", "Such as 90 s or 10 min. 0 waits for ever.", formatDuration(s.Approval.Timeout))),
		heading("Limits", "At a limit the agent pauses, and you choose whether it goes on. 0 is no limit."),
		sideBySide(
			f.line("limits.max_steps", "Steps", "", strconv.Itoa(s.Limits.MaxSteps)),
			f.line("limits.max_cost", "Cost in US dollars", "An unknown price is estimated high.", formatNumber(s.Limits.MaxCost))),
		f.text("instructions", "Standing instructions", "The agent gets these with every task.", s.Instructions))
}

func (v *view) addSitesPage() {
	f, s := &v.form, v.saved.Browser
	v.add("Sites",
		heading("Sites", "Give one a line, such as example.com, which includes its subdomains. You can paste an address."),
		f.list("browser.allowed_urls", "Only these sites", "If this is empty, all sites can open, and new ones ask.", s.AllowedURLs),
		f.list("browser.blocked_urls", "Never these sites", "No page and no request reaches them.", s.BlockedURLs),
		f.list("browser.allow_private", "Addresses on this computer or your network", "These are refused unless listed, as in localhost:3000.", s.AllowPrivate),
		labelled("The agent's browser", "Your everyday Chrome has your sign-ins. The start screen then shows how to let Chaperone in.",
			f.menu("browser.mode", "The agent's browser", s.Mode,
				option{"launch", "One of its own"}, option{"mine", "My everyday Chrome"}, option{"connect", "A Chrome that I start with a command"})))
}

func (v *view) addKeysPage() {
	f, keys := &v.form, v.saved.Keys
	key := func(name, label string, chord tool.Chord) fyne.CanvasObject {
		return f.line("keys."+name, label, "", chord.String())
	}
	var refused []string
	for _, chord := range v.saved.Computer.RefusedKeys {
		refused = append(refused, chord.String())
	}
	field := f.newField(strings.Join(refused, ", "))
	f.addList("computer.refused_keys", "Keys that the agent may never press", field)
	v.add("Keyboard",
		heading("Your keys", "They work whichever window has the focus; under Wayland, only while the agent is on your screen. Each is Ctrl, Alt or Super with one other key."),
		sideBySide(key("approve", "Approve", keys.Approve), key("decline", "Decline", keys.Decline)),
		sideBySide(key("take_over", "Take over", keys.TakeOver), key("stop", "Stop", keys.Stop)),
		sideBySide(key("panel", "Go to the panel", keys.Panel), kit.Layers()),
		labelled("Keys that the agent may never press", "A guard against slips: a menu reaches the same commands.", field))
}

func (v *view) addRecordPage() {
	about := "Each run's steps and screenshots are kept on this computer, where only you can read them."
	if site := tool.SiteOf(v.saved.Record.URL); site != "" {
		about += " The settings file also has each step posted to " + site + "."
	}
	v.add("Records",
		heading("Records", about),
		sideBySide(v.form.line("record.keep_days", "Days to keep them", "0 keeps them until you delete them.", strconv.Itoa(v.saved.Record.KeepDays)),
			v.form.line("record.max_megabytes", "Megabytes for them all", "Past this the oldest are deleted. 0 is no limit.", strconv.Itoa(v.saved.Record.MaxMegabytes))))
}

func (v *view) addCheckPage() {
	list := kit.Column(8)
	var again *kit.Button
	check := func(online bool) {
		again.Disable()
		kit.Fill(list)
		v.Work.Go(func() {
			doctor.Run(v.Context, v.App, online, func(f doctor.Finding) {
				v.Do(func() {
					list.Objects = append(list.Objects, findingRow(f))
					v.relayout()
				})
			})
			v.Do(again.Enable)
		})
	}
	again = kit.NewButton("Check again, and ask the model", kit.Plain, func() { check(true) })
	buttons := kit.Row(10, again)
	if v.ShowSelfTest != nil {
		buttons.Add(kit.NewButton("Test it on my screen…", kit.Plain, v.ShowSelfTest))
	}
	v.add(CheckPage, heading("Check-up", "What a task needs, with the settings as they were last saved."), list, buttons).open = func() { check(false) }
}

func findingRow(f doctor.Finding) fyne.CanvasObject {
	pill := map[doctor.Health]fyne.CanvasObject{
		doctor.Good:    kit.Pill("OK", kit.Green),
		doctor.Limited: kit.Pill("Warning", kit.Amber),
		doctor.Broken:  kit.Pill("Problem", kit.Red),
	}[f.Health]
	return kit.Row(10, kit.Sized(78, 0, kit.Row(0, pill)), kit.Sized(140, 0, kit.Wrapped(f.Name, kit.Font{Size: 13, Bold: true})),
		kit.Grow(1, kit.Wrapped(card.Capital(f.Text), kit.Font{Size: 13})))
}

// addClientsPage shows what to give an MCP client, so that it starts Chaperone.
func (v *view) addClientsPage() {
	places := []string{"browser", "browser,host", "browser,virtual"}
	place := widget.NewSelect([]string{"A browser", "A browser and my screen", "A browser and a separate desktop"}, nil)
	if !app.HasVirtual {
		place.Options = place.Options[:2]
	}
	client, lines := widget.NewSelect(nil, nil), kit.Layers()
	for _, setup := range mcpsetup.For("--on", places[0]) {
		client.Options = append(client.Options, setup.Client)
	}
	place.Selected, client.Selected = place.Options[0], client.Options[0]
	show := func(string) {
		setup := mcpsetup.For("--on", places[place.SelectedIndex()])[client.SelectedIndex()]
		kit.Fill(lines, kit.Column(4,
			kit.Row(8, kit.Grow(1, kit.Wrapped(setup.Where, kit.Body)), kit.CopyButton("Copy", setup.Text)),
			kit.Box(kit.Inset, kit.Wrapped(setup.Text, kit.Code))))
		v.relayout()
	}
	place.OnChanged, client.OnChanged = show, show
	v.add("Other agents",
		heading("Supervise an agent that you already have", consent.OutsideNote),
		sideBySide(labelled("Agent", "", client), labelled("It may use", "", place)), lines).open = func() { show("") }
}

// Grants and secrets are not in the settings file, so a change counts at once.

// A listing shows stored items, each with a button that removes it.
type listing struct {
	view  *view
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
		l.view.Do(func() {
			kit.Fill(l.rows)
			for _, item := range items {
				l.rows.Add(kit.Box(kit.Inset, kit.Row(8,
					kit.Grow(1, kit.Column(0, kit.Wrapped(item.name, kit.Strong), kit.Wrapped(item.about, kit.Caption))),
					kit.NewButton(item.button, kit.Plain, func() { l.after(item.remove, l.view.report) }))))
			}
			if err != nil {
				kit.Fill(l.rows, kit.Notice(card.Sentence(err.Error()), kit.Red))
			} else if len(items) == 0 {
				kit.Fill(l.rows, kit.Wrapped(l.empty, kit.Quiet))
			}
			then(failure)
		})
	}()
}

func (l *listing) open() { l.after(func() error { return nil }, l.view.report) }

func (v *view) addGrantsPage() {
	l := &listing{view: v, rows: kit.Column(6), empty: "Nothing is always allowed.", load: func() (items []listed, err error) {
		grants, file, err := app.Grants()
		for _, g := range grants {
			items = append(items, listed{card.Capital(g.Scope()), "Runs without asking, unless it looks risky.", "Revoke", func() error { return file.Revoke(g) }})
		}
		return items, err
	}}
	v.add("Always allowed", heading("Always allowed", "You add to this from a card. Revoking counts at once, in running tasks too."), l.rows).open = l.open
}

func (v *view) addSecretsPage() {
	l := &listing{view: v, rows: kit.Column(6), empty: "There are no secrets.", load: func() (items []listed, err error) {
		secrets, err := app.Secrets()
		for _, s := range secrets {
			items = append(items, listed{s.Name, "Typed only in " + s.Places(), "Delete", func() error { return app.DeleteSecret(s.Name) }})
		}
		return items, err
	}}
	name, value := kit.NewField("shop-password"), kit.NewPassword("")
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
		sideBySide(labelled("Name", "", name), labelled("Value", "", value)),
		sideBySide(labelled("Sites where it may be typed", "", sites), labelled("Or applications", "", apps)),
		kit.Row(0, add)).open = l.open
}
