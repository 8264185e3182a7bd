package ui

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"chaperone/agent/tool"
	"chaperone/internal/card"
	"chaperone/internal/doctor"
	"chaperone/ui/internal/kit"
)

func spellDuration(d time.Duration) string {
	switch {
	case d == 0:
		return "0"
	case d%time.Minute == 0:
		return fmt.Sprintf("%d min", d/time.Minute)
	}
	return fmt.Sprintf("%g s", d.Seconds())
}

func spellNumber(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func (v *settingsView) addApprovalsPage() {
	f, s := &v.form, v.saved
	v.add("Approvals and limits",
		heading("Approvals", "What looks risky, such as buying, sending or deleting, always asks."),
		abreast(
			labelled("Ask me before", "Which actions look risky is a guess, made from their words.",
				f.menu("approval.ask", "Ask me before", s.Approval.Ask, option{"every", "Every action"}, option{"risky", "Only risky or unnamed actions"})),
			f.line("approval.timeout", "Stop if I do not answer for", "Such as 90 s or 10 min. 0 waits for ever.", spellDuration(s.Approval.Timeout))),
		heading("Limits", "At a limit the agent pauses, and you choose whether it goes on. 0 is no limit."),
		abreast(
			f.line("limits.max_steps", "Steps", "", strconv.Itoa(s.Limits.MaxSteps)),
			f.line("limits.max_cost", "Cost in US dollars", "An unknown price is estimated high.", spellNumber(s.Limits.MaxCost))),
		f.text("instructions", "Standing instructions", "The agent gets these with every task.", s.Instructions))
}

func (v *settingsView) addSitesPage() {
	f, s := &v.form, v.saved.Browser
	v.add("Sites",
		heading("Sites", "Give one a line, such as example.com, which includes its subdomains. You can paste an address."),
		f.list("browser.allowed_urls", "Only these sites", "If this is empty, all sites can open, and new ones ask.", s.AllowedURLs),
		f.list("browser.blocked_urls", "Never these sites", "No page and no request reaches them.", s.BlockedURLs),
		f.list("browser.allow_private", "Addresses on this computer or your network", "These are refused unless listed, as in localhost:3000.", s.AllowPrivate))
}

func (v *settingsView) addKeysPage() {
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
		heading("Your keys", "They work whichever window has the focus. Each is Ctrl, Alt or Super with one other key."),
		abreast(key("approve", "Approve", keys.Approve), key("decline", "Decline", keys.Decline)),
		abreast(key("take_over", "Take over", keys.TakeOver), key("stop", "Stop", keys.Stop)),
		abreast(key("panel", "Go to the panel", keys.Panel), kit.Layers()),
		labelled("Keys that the agent may never press", "A guard against slips: a menu reaches the same commands.", field))
}

func (v *settingsView) addRecordPage() {
	about := "Each run's steps and screenshots are kept on this computer, where only you can read them."
	if site := tool.SiteOf(v.saved.Record.URL); site != "" {
		about += " The settings file also has each step posted to " + site + "."
	}
	v.add("Records",
		heading("Records", about),
		abreast(v.form.line("record.keep_days", "Days to keep them", "0 keeps them until you delete them.", strconv.Itoa(v.saved.Record.KeepDays)),
			v.form.line("record.max_megabytes", "Megabytes for them all", "Past this the oldest are deleted. 0 is no limit.", strconv.Itoa(v.saved.Record.MaxMegabytes))))
}

func (v *settingsView) addCheckPage() {
	list := kit.Column(8)
	var again *kit.Button
	check := func(online bool) {
		again.Disable()
		kit.Fill(list)
		v.background(func() {
			doctor.Run(v.ctx, v.app, online, func(f doctor.Finding) {
				v.do(func() {
					list.Objects = append(list.Objects, findingRow(f))
					v.relayout()
				})
			})
			v.do(again.Enable)
		})
	}
	again = kit.NewButton("Check again, and ask the model", kit.Plain, func() { check(true) })
	v.add(checkPage, heading("Check-up", "What a task needs, with the settings as they were last saved."), list, kit.Row(0, again)).open = func() { check(false) }
}

func findingRow(f doctor.Finding) fyne.CanvasObject {
	pill := map[doctor.Health]fyne.CanvasObject{
		doctor.Good:    kit.Pill("OK", kit.Green, kit.GreenFill),
		doctor.Limited: kit.Pill("Warning", kit.Amber, kit.AmberFill),
		doctor.Broken:  kit.Pill("Problem", kit.Red, kit.RedFill),
	}[f.Health]
	return kit.Row(10, kit.Sized(78, 0, kit.Row(0, pill)), kit.Sized(140, 0, kit.Wrapped(f.Name, kit.Font{Size: 13, Bold: true})),
		kit.Grow(1, kit.Wrapped(card.Capital(f.Text), kit.Font{Size: 13})))
}
