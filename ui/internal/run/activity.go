package run

import (
	"slices"

	"fyne.io/fyne/v2"

	"chaperone/browser/guard"
	"chaperone/consent"
	"chaperone/internal/plain"
	"chaperone/ui/internal/kit"
)

// shownLines bounds the activity, so that a long run costs no more to draw.
const shownLines = 100

const longestLine = 4000

// An activity lists what was said and done, newest last.
type activity struct {
	scroll *kit.Scroll
	list   *fyne.Container
	told   int
	draft  *kit.Text
	typing fyne.CanvasObject
	// rows have an offer, and stay for as long as it stands.
	rows map[fyne.CanvasObject]*offer
	// simple are the other rows, oldest first. They are used again, as Fyne would
	// keep each for over a minute.
	simple []simpleRow
}

type simpleRow struct {
	root      fyne.CanvasObject
	who, text *kit.Text
}

func newActivity() *activity {
	a := &activity{list: kit.Column(6), draft: kit.Wrapped("", kit.Small), rows: map[fyne.CanvasObject]*offer{}}
	a.typing = activityRow(kit.Label("Agent", kit.Caption), a.draft)
	a.scroll = kit.NewScroll(kit.Column(6, a.list, a.typing))
	a.scroll.Follow = true
	return a
}

func activityRow(who, text fyne.CanvasObject) fyne.CanvasObject {
	return kit.TallRow(4, kit.Sized(52, 0, who), kit.Grow(1, text))
}

// simpleRow returns a row for a line, which may have to leave its place in the list.
func (a *activity) simpleRow(l line) fyne.CanvasObject {
	var row simpleRow
	if len(a.simple) < shownLines {
		row = simpleRow{who: kit.Label("", kit.Caption), text: kit.Wrapped("", kit.Small)}
		row.root = activityRow(row.who, row.text)
	} else {
		row, a.simple = a.simple[0], a.simple[1:]
	}
	row.who.Set(l.who)
	row.text.Set(plain.Clip(l.text, longestLine))
	a.simple = append(a.simple, row)
	return row.root
}

func (a *activity) offerRow(l line) fyne.CanvasObject {
	o := l.offer
	o.button = kit.NewButton(o.label, kit.Link, func() {
		o.gone = true
		o.button.Disable()
		o.take()
	})
	text := kit.Wrapped(plain.Clip(l.text, longestLine), kit.Small)
	row := activityRow(kit.Label(l.who, kit.Caption), kit.Column(0, text, kit.Row(0, o.button)))
	a.rows[row] = o
	return row
}

func (a *activity) update(s *transcript) {
	rows := a.list.Objects
	for i, l := range s.lines[a.told:] {
		if l.offer != nil && !l.offer.gone {
			rows = append(rows, a.offerRow(l))
		} else if a.told+i >= len(s.lines)-shownLines {
			row := a.simpleRow(l)
			rows = append(slices.DeleteFunc(rows, func(o fyne.CanvasObject) bool { return o == row }), row)
		}
	}
	for _, o := range a.rows {
		kit.Show(o.button, !o.gone)
	}
	a.told = len(s.lines)
	old := max(0, len(rows)-shownLines)
	kept := slices.DeleteFunc(slices.Clone(rows[:old]), func(row fyne.CanvasObject) bool { return a.rows[row] == nil || a.rows[row].gone })
	kit.Fill(a.list, append(kept, rows[old:]...)...)

	a.draft.Set(plain.Clip(s.draft, longestLine))
	kit.Show(a.typing, s.draft != "")
}

// instructionField passes on what the user adds. In the panel it pauses the
// agent meanwhile, whose next keys would take the focus in mid-word.
func (ctl *controller) instructionField() *kit.Field {
	field, paused := kit.NewField("Add an instruction"), false
	hold := func() {
		if ctl.panel != nil && ctl.run != nil && !ctl.status.Paused {
			paused = true
			ctl.run.Pause()
		}
	}
	field.OnPress = func() {
		hold()
		ctl.panel.takeFocus()
	}
	field.OnChanged = func(text string) {
		if q := ctl.question; q != nil {
			ctl.run.Extend(q.request.ID)
		} else if text != "" {
			hold()
		}
	}
	field.OnSubmitted = func(text string) {
		if ctl.run != nil && ctl.run.Tell(text) {
			field.SetText("")
		}
		ctl.panel.returnFocus()
		if paused && !ctl.status.TakenOver {
			ctl.run.Resume()
		}
		paused = false
	}
	return field
}

// listGrant adds a grant to the activity, where it can be revoked.
func (ctl *controller) listGrant(g consent.Grant) {
	run, transcript := ctl.run, &ctl.transcript
	transcript.offer("Rule", "Allowed: "+g.String()+".", &offer{label: "Revoke", lasting: g.Always, planned: g.Planned, take: func() {
		go func() {
			text := "Revoked: " + g.Scope() + "."
			if err := run.Grants.Revoke(g); err != nil {
				text = "The grant has ended for this run, but is still saved: " + err.Error()
			}
			ctl.tell("Rule", text)
		}()
	}})
}

// listPlanned lists the grants of a new plan, and withdraws the offers to revoke the last one's.
func (ctl *controller) listPlanned() {
	for _, l := range ctl.transcript.lines {
		if l.offer != nil && l.offer.planned {
			l.offer.gone = true
		}
	}
	for _, grant := range ctl.run.Grants.List() {
		if grant.Planned {
			ctl.listGrant(grant)
		}
	}
}

// Refused implements [app.Front].
func (ctl *controller) Refused(exception guard.Exception) {
	ctl.do(func() {
		if ctl.run == nil || ctl.ending != nil {
			return
		}
		run, transcript := ctl.run, &ctl.transcript
		allow := &offer{label: "Let it open for this run", site: exception.Site, take: func() { run.AllowSite(exception) }}
		why := map[bool]string{false: " is not on your list.", true: " is on this computer or your own network."}[exception.Private]
		transcript.offList = append(transcript.offList, line{"Site", exception.Site + why, allow})
		if ctl.status.TakenOver { // No result will tell of it.
			transcript.offerSites()
			ctl.update()
		}
	})
}

// tell adds a line to the activity, from any goroutine.
func (ctl *controller) tell(who, text string) {
	ctl.screen.Do(func() {
		ctl.transcript.say(who, text)
		if now := ctl.ctl; ctl.screen.conversation == ctl.conversation && now.view != nil {
			now.view.update()
		}
	})
}
