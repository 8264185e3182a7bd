package ui

import (
	"chaperone/internal/app"
	"chaperone/internal/card"
	"chaperone/internal/history"
	"chaperone/ui/internal/kit"
)

// Once the runs take more than muchSpace, the window offers to clear all but the newest keptSpace.
const muchSpace, keptSpace = 2e9, 1e9

func clearable(stored history.Stored) history.Stored {
	if stored.Bytes() <= muchSpace {
		return nil
	}
	return stored.Beyond(keptSpace)
}

// checkSpace applies the user's limits on past runs, and tells of a history that has grown large.
func (v *startView) checkSpace() {
	notes := v.app.ApplyRetention()
	var stored history.Stored
	if runs, err := app.Runs(); err == nil {
		stored, _ = runs.Stored() // History reports it
	}
	v.do(func() {
		for _, note := range notes {
			v.findings.Add(notice(note, kit.Amber, kit.AmberFill))
		}
		if len(clearable(stored)) > 0 {
			v.findings.Add(kit.Row(8, kit.Grow(1, notice("Past runs take "+history.Size(stored.Bytes())+" of your disk.", kit.Amber, kit.AmberFill)),
				kit.NewButton("Clear old runs…", kit.Link, v.showHistory)))
		}
		kit.Relayout(v.root)
	})
}

// measure finds the space that the runs take, in the background.
func (v *historyView) measure() {
	go func() {
		stored, _ := v.runs.Stored() // the list reports it
		v.do(func() { v.showSpace(stored) })
	}()
}

func (v *historyView) showSpace(stored history.Stored) {
	v.space.Set("")
	if len(stored) > 0 {
		v.space.Set(card.Capital(history.Size(stored.Bytes())) + " on your disk")
	}
	kit.Fill(v.offer)
	if old := clearable(stored); len(old) > 0 {
		kit.Fill(v.offer, kit.Box(kit.Style{Fill: kit.Paper, Stroke: kit.Blue, Radius: 10, PadX: 14, PadY: 8}, kit.Row(8,
			kit.Grow(1, kit.Wrapped("To free space, you can delete the oldest for good: "+old.String()+". Files that they downloaded stay.", kit.Body)),
			kit.NewButton("Delete old runs", kit.Danger, func() { v.clear(old) }))))
	}
	kit.Relayout(v.root)
}

func (v *historyView) clear(old history.Stored) {
	kit.Fill(v.offer, kit.Wrapped("Deleting…", kit.Quiet))
	kit.Relayout(v.root)
	v.main.Canvas().Focus(v.query)
	v.background(func() {
		deleted, err := v.runs.DeleteAll(old)
		left, _ := v.runs.Stored()
		v.do(func() {
			v.showSpace(left)
			kit.Fill(v.offer, notice("Deleted "+deleted.String()+".", kit.Green, kit.GreenFill))
			if err != nil {
				kit.Fill(v.offer, notice(card.Sentence(err.Error()), kit.Red, kit.RedFill))
			}
			v.search()
		})
	})
}
